#include "ui/widgets/row-layout.h"

enum {
  ROW = 100,
  VIEW = 450,
};

typedef struct {
  RowLayout layout;
  guint measured;
} List;

/* The header and the footer are empty. */
static int
measure (guint slot, void *data)
{
  List *list = data;
  list->measured++;
  return slot == 0 || slot == row_layout_footer (&list->layout) ? 0 : ROW;
}

static void
set_up (List *list, const void *rows)
{
  row_layout_init (&list->layout, measure, list);
  list->layout.view_height = VIEW;
  row_layout_update (&list->layout, GPOINTER_TO_UINT (rows), NULL);
  row_layout_cover (&list->layout);
}

static void
tear_down (List *list, const void *rows G_GNUC_UNUSED)
{
  row_layout_clear (&list->layout);
}

static void
scroll (List *list, int pixels)
{
  list->layout.offset += pixels;
  row_layout_cover (&list->layout);
}

static void
assert_view (const List *list, guint anchor, int offset)
{
  g_assert_cmpuint (list->layout.anchor, ==, anchor);
  g_assert_cmpint (list->layout.offset, ==, offset);
}

static void
test_scrolling_stops_at_the_ends (List *list, const void *rows G_GNUC_UNUSED)
{
  scroll (list, 250);
  assert_view (list, 3, 50);
  scroll (list, 5000);
  assert_view (list, 6, 50);
  scroll (list, -5000);
  assert_view (list, 1, 0);
}

static void
test_a_jump_measures_a_screenful (List *list, const void *rows G_GNUC_UNUSED)
{
  scroll (list, 50 * 1000 * 1000);
  g_assert_cmpuint (list->layout.anchor, >, 300000);
  g_assert_cmpuint (list->measured, <, 30);
}

static void
test_changes_above_move_nothing (List *list, const void *rows G_GNUC_UNUSED)
{
  scroll (list, 250);
  row_layout_update (&list->layout, 14, (guint[]){ ROW_GONE, 5, 6, 7, 8, 9, 10, 11, 12, 13 });
  row_layout_cover (&list->layout);
  assert_view (list, 7, 50);

  /* Upwards into rows whose guessed heights were wrong, it still moves by just what was asked. */
  scroll (list, -400);
  g_assert_cmpfloat (row_layout_top (&list->layout, 7), ==, 350);
}

static void
test_the_next_row_replaces_a_lost_anchor (List *list, const void *rows G_GNUC_UNUSED)
{
  scroll (list, 250);
  row_layout_update (&list->layout, 9, (guint[]){ 0, 1, ROW_GONE, 2, 3, 4, 5, 6, 7, 8 });
  assert_view (list, 3, 0);
}

static void
test_reveal (List *list, const void *rows G_GNUC_UNUSED)
{
  row_layout_reveal (&list->layout, 4);
  assert_view (list, 1, 0);
  row_layout_reveal (&list->layout, 5);
  row_layout_cover (&list->layout);
  assert_view (list, 1, 50);
}

static void
add (const char *path, guint rows, void (*test) (List *, const void *))
{
  g_test_add (path, List, GUINT_TO_POINTER (rows), set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add ("/row-layout/ends", 10, test_scrolling_stops_at_the_ends);
  add ("/row-layout/jump", 1000000, test_a_jump_measures_a_screenful);
  add ("/row-layout/changes-above", 10, test_changes_above_move_nothing);
  add ("/row-layout/lost-anchor", 10, test_the_next_row_replaces_a_lost_anchor);
  add ("/row-layout/reveal", 10, test_reveal);
  return g_test_run ();
}
