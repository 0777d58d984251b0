/* A timer on the thread-default main context that can be set again and again, from any thread. */
#pragma once

#include "store/error.h"

typedef void (*AlarmFunc) (void *data);

/* It is off until g_source_set_ready_time(), and again each time that it has rung. */
GSource *alarm_new (int priority, AlarmFunc func, void *data);
void alarm_free (GSource *alarm);

/* Sets it for @milliseconds from now, unless it is set for sooner. */
void alarm_ring_within (GSource *alarm, int64_t milliseconds);
