/* How often something has happened lately, without a timer. Times are monotonic, in microseconds.
 */
#pragma once

#include <stdint.h>

#define RATE_METER_SECONDS 4

/* Starts as zeros. */
typedef struct {
  int64_t second[RATE_METER_SECONDS];
  uint64_t count[RATE_METER_SECONDS];
} RateMeter;

void rate_meter_add (RateMeter *meter, int64_t now, uint64_t count);
double rate_meter_per_second (const RateMeter *meter, int64_t now);
