/* The wall clock, in the seconds since 1970 that events are dated in. */
#pragma once

#include <glib.h>
#include <stdint.h>

static inline int64_t
unix_time_now (void)
{
  return g_get_real_time () / G_USEC_PER_SEC;
}
