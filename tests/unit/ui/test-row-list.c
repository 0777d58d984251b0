/* The row list in a real window. A warning from GTK fails a test, and a request for allocation that
 * GTK has lost draws one at the next paint. */
#include "ui/widgets/row-list.h"

enum {
  ROW_HEIGHT = 100,
  ROWS = 50,
  NESTING = 4,
};

typedef struct {
  GtkWidget *window;
  GtkWidget *neighbours[NESTING]; /* one beside each of the boxes around the list */
  RoostRowList *list;
  GtkAdjustment *adjustment;
} Scene;

/* GTK and Fontconfig keep much until the end, which LeakSanitizer would report. */
int __lsan_is_turned_off (void); /* NOLINT(bugprone-reserved-identifier,cert-dcl*) */

int
__lsan_is_turned_off (void) /* NOLINT(bugprone-reserved-identifier,cert-dcl*) */
{
  return 1;
}

static GtkWidget *
build_row (guint index G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
  return g_object_new (GTK_TYPE_BOX, "height-request", ROW_HEIGHT, NULL);
}

static void
draw_frames (Scene *scene, int count)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (scene->window);
  gint64 last = gdk_frame_clock_get_frame_counter (clock) + count;
  gdk_frame_clock_begin_updating (clock);
  while (gdk_frame_clock_get_frame_counter (clock) < last)
    g_main_context_iteration (NULL, TRUE);
  gdk_frame_clock_end_updating (clock);
}

static void
wait_for_page_size (Scene *scene)
{
  do
    draw_frames (scene, 2);
  while ((int) gtk_adjustment_get_page_size (scene->adjustment) !=
         gtk_widget_get_height (GTK_WIDGET (scene->list)));
}

static void
set_up (Scene *scene, const void *data G_GNUC_UNUSED)
{
  scene->list = g_object_new (ROOST_TYPE_ROW_LIST, NULL);
  roost_row_list_set_factory (scene->list, build_row, NULL);
  roost_row_list_update (scene->list, ROWS, NULL);
  GtkWidget *content = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", scene->list, "vexpand",
                                     TRUE, "hscrollbar-policy", GTK_POLICY_NEVER, NULL);
  scene->adjustment = gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (content));

  for (int i = 0; i < NESTING; i++) {
    GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
    scene->neighbours[i] = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
    gtk_box_append (GTK_BOX (box), scene->neighbours[i]);
    gtk_box_append (GTK_BOX (box), content);
    content = box;
  }
  scene->window = g_object_new (GTK_TYPE_WINDOW, "child", content, "default-width", 400,
                                "default-height", 450, NULL);
  gtk_window_present (GTK_WINDOW (scene->window));
  wait_for_page_size (scene);
}

static void
tear_down (Scene *scene, const void *data G_GNUC_UNUSED)
{
  gtk_window_destroy (GTK_WINDOW (scene->window));
}

/* A neighbour's request has GTK allocate some of the list's ancestors and pass through others. */
static void
test_growing_while_a_neighbour_changes (Scene *scene, const void *data G_GNUC_UNUSED)
{
  for (guint i = 0; i < NESTING; i++) {
    double upper = gtk_adjustment_get_upper (scene->adjustment);
    gtk_widget_queue_resize (scene->neighbours[i]);
    roost_row_list_update (scene->list, (i + 2) * ROWS, NULL);
    draw_frames (scene, 2);
    g_assert_cmpfloat (gtk_adjustment_get_upper (scene->adjustment), >, upper);
  }
}

static void
test_moving_while_a_neighbour_changes (Scene *scene, const void *data G_GNUC_UNUSED)
{
  for (int i = 0, offset = 0; i < NESTING; i++) {
    gtk_widget_queue_resize (scene->neighbours[i]);
    for (int step = 0; step < 2; step++) {
      roost_row_list_scroll_to (scene->list, 0, ++offset);
      draw_frames (scene, 2);
      g_assert_cmpfloat (gtk_adjustment_get_value (scene->adjustment), ==, offset);
    }
  }
}

static void
test_scrollbar_follows_the_allocation (Scene *scene, const void *data G_GNUC_UNUSED)
{
  double page_size = gtk_adjustment_get_page_size (scene->adjustment);
  gtk_widget_set_size_request (scene->neighbours[0], -1, ROW_HEIGHT);
  draw_frames (scene, 2);
  g_assert_cmpfloat (gtk_adjustment_get_page_size (scene->adjustment), ==, page_size - ROW_HEIGHT);
}

static GtkWidget *
build_square (guint index G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
  g_autoptr (GdkPaintable) square = gdk_paintable_new_empty (1, 1);
  return gtk_picture_new_for_paintable (square);
}

/* The picture needs the scrollbar, and fits once that has taken some of its width. */
static void
test_classic_scrollbar_comes_to_rest (Scene *scene, const void *data G_GNUC_UNUSED)
{
  GtkWidget *list = GTK_WIDGET (scene->list), *scrolled = gtk_widget_get_parent (list);
  int spare = gtk_widget_get_height (list) - gtk_widget_get_width (list);
  gtk_widget_set_size_request (scene->neighbours[0], -1, spare + 2);
  gtk_scrolled_window_set_overlay_scrolling (GTK_SCROLLED_WINDOW (scrolled), FALSE);
  roost_row_list_set_factory (scene->list, build_square, NULL);
  roost_row_list_reset (scene->list, 1);
  draw_frames (scene, 6);

  int width = gtk_widget_get_width (list);
  for (int i = 0; i < 6; i++) {
    draw_frames (scene, 1);
    g_assert_cmpint (gtk_widget_get_width (list), ==, width);
  }
}

static void
test_skipped (void)
{
  g_test_skip ("Xvfb is not installed");
}

/* A screen of the test's own, which ends when its last client does. */
static bool
start_screen (void)
{
  g_autoptr (GSubprocess) server =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL,
                        "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-terminate", NULL);
  if (server == NULL)
    return false;

  g_autoptr (GDataInputStream) output =
      g_data_input_stream_new (g_subprocess_get_stdout_pipe (server));
  g_autofree char *number = g_data_input_stream_read_line (output, NULL, NULL, NULL);
  g_assert_nonnull (number);
  g_autofree char *display = g_strconcat (":", number, NULL);
  g_setenv ("DISPLAY", display, TRUE);
  return true;
}

int
main (int argc, char **argv)
{
  g_setenv ("GDK_BACKEND", "x11", TRUE);
  g_setenv ("GSK_RENDERER", "cairo", TRUE);
  g_setenv ("GTK_A11Y", "none", TRUE);
  g_setenv ("GIO_USE_VFS", "local", TRUE);
  g_setenv ("GSETTINGS_BACKEND", "memory", TRUE);
  g_setenv ("DBUS_SESSION_BUS_ADDRESS", "disabled:", TRUE);
  g_test_init (&argc, &argv, NULL);
  if (!start_screen ()) {
    g_test_add_func ("/row-list", test_skipped);
    return g_test_run ();
  }

  gtk_init ();
  /* A scrollbar that is fading would have all the ancestors allocated in every frame. */
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, NULL);
  g_test_add ("/row-list/growing-while-a-neighbour-changes", Scene, NULL, set_up,
              test_growing_while_a_neighbour_changes, tear_down);
  g_test_add ("/row-list/moving-while-a-neighbour-changes", Scene, NULL, set_up,
              test_moving_while_a_neighbour_changes, tear_down);
  g_test_add ("/row-list/scrollbar-follows-the-allocation", Scene, NULL, set_up,
              test_scrollbar_follows_the_allocation, tear_down);
  g_test_add ("/row-list/classic-scrollbar-comes-to-rest", Scene, NULL, set_up,
              test_classic_scrollbar_comes_to_rest, tear_down);
  return g_test_run ();
}
