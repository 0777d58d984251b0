/* What stands at the end of a list, or in place of its rows: empty, loading or failed. It takes the
 * place of AdwStatusPage, which scrolls by itself and so cannot be part of a list. Texts are plain.
 */
#pragma once

#include <adwaita.h>

#define ROOST_TYPE_PLACEHOLDER (roost_placeholder_get_type ())
G_DECLARE_FINAL_TYPE (RoostPlaceholder, roost_placeholder, ROOST, PLACEHOLDER, AdwBin)

/* What is NULL is left out. With a title it fills the page; without, it is a quiet last line. */
typedef struct {
  const char *icon;
  const char *title;
  const char *description;
  const char *button; /* its label; a click is the signal "clicked" */
  gboolean is_busy;   /* a spinner in place of the icon */
} Notice;

void roost_placeholder_show (RoostPlaceholder *self, Notice notice);
void roost_placeholder_show_error (RoostPlaceholder *self, const GError *error);
