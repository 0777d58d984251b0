/* A scrolling column of any number of rows, of which only those near the view exist as widgets.
 *
 * GtkListView builds and measures 205 rows whatever is visible, which for notes costs more than the
 * rest of start-up. This list builds a screenful. It holds its place as a row and an offset into
 * it, so rows that come, go or change their height above the view move nothing in it.
 *
 * The header and the footer scroll with the rows and are built once. The footer also gets any
 * height that the rows leave free. The signal "moved" follows every change of what is in view. */
#pragma once

#include <gtk/gtk.h>

#include "ui/widgets/row-layout.h"

#define ROOST_TYPE_ROW_LIST (roost_row_list_get_type ())
G_DECLARE_FINAL_TYPE (RoostRowList, roost_row_list, ROOST, ROW_LIST, GtkWidget)

/* The rows from @first up to but not including @end. */
typedef struct {
  guint first, end;
  bool has_header, has_footer;
} RowView;

typedef GtkWidget *(*RowFactory) (guint index, void *data);
typedef void (*RowFunc) (GtkWidget *row, guint index, void *data);

void roost_row_list_set_factory (RoostRowList *self, RowFactory factory, void *data);
void roost_row_list_set_header (RoostRowList *self, GtkWidget *header);
void roost_row_list_set_footer (RoostRowList *self, GtkWidget *footer);

/* As row_layout_update(). */
void roost_row_list_update (RoostRowList *self, guint count, const guint *moves);

/* Forgets all rows and returns to the top. */
void roost_row_list_reset (RoostRowList *self, guint count);

RowView roost_row_list_get_view (RoostRowList *self);
void roost_row_list_scroll_to (RoostRowList *self, guint index, int offset);
void roost_row_list_scroll_to_top (RoostRowList *self);

/* Whether the user has scrolled within the last moment. A fling works in absolute pixels, so it
 * would jump if rows were put in above it. */
bool roost_row_list_is_scrolling (RoostRowList *self);

/* Focuses the row that last had the focus if that is still in view, or else the list itself. */
void roost_row_list_take_focus (RoostRowList *self);

/* Focuses the row @step (1 or -1) from the focused one, or else the first in view. */
void roost_row_list_move_focus (RoostRowList *self, int step);

/* For rows that are running text: from now on that call scrolls a few lines instead. */
void roost_row_list_step_by_lines (RoostRowList *self);

/* Calls @func for each row that exists as a widget. */
void roost_row_list_foreach (RoostRowList *self, RowFunc func, void *data);
