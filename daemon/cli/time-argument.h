/* Times as people type them. */
#pragma once

#include <stdint.h>

#include "store/error.h"

/* Which second a whole day stands for. */
typedef enum {
  DAY_START,
  DAY_END,
} DayEdge;

/* Takes Unix time, "now", an age such as "90m" or "3d", or ISO 8601, where the time of day or its
 * seconds may be left out and a time without a zone is local. Nothing is earlier than 0. */
bool time_argument_parse (const char *text, int64_t now, DayEdge edge, int64_t *out,
                          GError **error);
