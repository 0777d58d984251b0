/* How long ago something happened, as people read it beside a note. */
#pragma once

#include <stdint.h>

typedef struct {
  char text[24];
} RelativeTime;

/* "now", "5m", "3h" or "6d", and beyond a week the local date, as in "2024-03-09". Any time will
 * do; one in the next minutes reads as "now". */
RelativeTime relative_time (int64_t time, int64_t now);
