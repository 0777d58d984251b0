#include "daemon/sync/alarm.h"

typedef struct {
  GSource source;
  AlarmFunc func;
  void *data;
} Alarm;

static gboolean
dispatch (GSource *source, GSourceFunc unused_func G_GNUC_UNUSED, void *unused_data G_GNUC_UNUSED)
{
  Alarm *alarm = (Alarm *) source;
  g_source_set_ready_time (source, -1);
  alarm->func (alarm->data);
  return G_SOURCE_CONTINUE;
}

GSource *
alarm_new (int priority, AlarmFunc func, void *data)
{
  static GSourceFuncs funcs = { .dispatch = dispatch };
  Alarm *alarm = (Alarm *) g_source_new (&funcs, sizeof (Alarm));
  alarm->func = func;
  alarm->data = data;
  g_source_set_priority (&alarm->source, priority);
  g_source_attach (&alarm->source, g_main_context_get_thread_default ());
  return &alarm->source;
}

void
alarm_free (GSource *alarm)
{
  g_source_destroy (alarm);
  g_source_unref (alarm);
}

void
alarm_ring_within (GSource *alarm, int64_t milliseconds)
{
  int64_t when = g_get_monotonic_time () + milliseconds * 1000;
  int64_t set_for = g_source_get_ready_time (alarm);
  if (set_for < 0 || when < set_for)
    g_source_set_ready_time (alarm, when);
}
