#define G_LOG_DOMAIN "roost-timing"

#include "ui/app/timing.h"

#include "ui/model/idioms.h"

enum {
  STALL_MS = 30,
};

/* A source that never fires: it is checked after each poll, and prepared before the next. */
typedef struct {
  GSource source;
  gint64 woke_at, worked_at;
} StallWatch;

/* What this thread has used, which leaves out the turns of other programs. */
static gint64
processor_time (void)
{
  struct timespec time;
  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

static gboolean
before_poll (GSource *source, int *timeout G_GNUC_UNUSED)
{
  gint64 woke_at = ((StallWatch *) source)->woke_at;
  gint64 busy_ms = (g_get_monotonic_time () - woke_at) / 1000;
  if (woke_at != 0 && busy_ms > STALL_MS)
    g_debug ("stall %d ms, %d of them computing", (int) busy_ms,
             (int) ((processor_time () - ((StallWatch *) source)->worked_at) / 1000));
  return FALSE;
}

static gboolean
after_poll (GSource *source)
{
  ((StallWatch *) source)->woke_at = g_get_monotonic_time ();
  ((StallWatch *) source)->worked_at = processor_time ();
  return FALSE;
}

static void
count_row (GtkWidget *row G_GNUC_UNUSED, guint index G_GNUC_UNUSED, void *count)
{
  ++*(guint *) count;
}

static void
on_painted (RoostRowList *list, GdkFrameClock *clock)
{
  guint rows = 0;
  roost_row_list_foreach (list, count_row, &rows);
  if (rows > 0) {
    g_debug ("first notes drawn");
    g_signal_handlers_disconnect_by_func (clock, on_painted, list);
  }
}

static void
on_realized (RoostRowList *list)
{
  g_signal_handlers_disconnect_by_func (list, on_realized, NULL);
  listen_to (gtk_widget_get_frame_clock (GTK_WIDGET (list)), "after-paint", on_painted, list);
}

void
timing_watch (RoostRowList *list)
{
  static GSourceFuncs funcs = { .prepare = before_poll, .check = after_poll };
  if (g_log_writer_default_would_drop (G_LOG_LEVEL_DEBUG, G_LOG_DOMAIN))
    return;

  g_signal_connect_after (list, "realize", G_CALLBACK (on_realized), NULL);
  g_autoptr (GSource) watch = g_source_new (&funcs, sizeof (StallWatch));
  g_source_set_priority (watch, G_MININT);
  g_source_attach (watch, NULL);
}
