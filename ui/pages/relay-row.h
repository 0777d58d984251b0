/* One relay of roostd's status (docs/sync.md). */
#pragma once

#include <gtk/gtk.h>
#include <jansson.h>

#define ROOST_TYPE_RELAY_ROW (roost_relay_row_get_type ())
G_DECLARE_FINAL_TYPE (RoostRelayRow, roost_relay_row, ROOST, RELAY_ROW, GtkGrid)

void roost_relay_row_show (RoostRelayRow *self, const json_t *relay);

/* For an array of `json_t *`: those in use first, then those that fail, each by URL. */
int relay_row_compare (const void *a, const void *b);
