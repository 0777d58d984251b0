/* A dialog that lists facts under headings. All texts are plain. */
#pragma once

#include <adwaita.h>

#define ROOST_TYPE_FACTS_WINDOW (roost_facts_window_get_type ())
G_DECLARE_FINAL_TYPE (RoostFactsWindow, roost_facts_window, ROOST, FACTS_WINDOW, AdwWindow)

/* It belongs over the window of @origin, and is yet to be presented. */
RoostFactsWindow *roost_facts_window_new (GtkWidget *origin, const char *title);

/* What is added next goes under @heading. @remark may be NULL. */
void roost_facts_window_add_group (RoostFactsWindow *self, const char *heading, const char *remark);

/* @detail may be NULL. */
void roost_facts_window_add_fact (RoostFactsWindow *self, const char *fact, const char *detail);

/* @keys are accelerators with spaces between them, any of which does what @effect says. */
void roost_facts_window_add_shortcut (RoostFactsWindow *self, const char *effect, const char *keys);

/* Shows the start of @code, beside a button that copies all of it. */
void roost_facts_window_add_code (RoostFactsWindow *self, const char *code);
