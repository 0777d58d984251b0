#include "daemon/ingest/rate-meter.h"

#include <glib.h>

void
rate_meter_add (RateMeter *meter, int64_t now, uint64_t count)
{
  int64_t second = now / G_USEC_PER_SEC;
  size_t slot = second % RATE_METER_SECONDS;

  if (meter->second[slot] != second)
    meter->count[slot] = 0;
  meter->second[slot] = second;
  meter->count[slot] += count;
}

double
rate_meter_per_second (const RateMeter *meter, int64_t now)
{
  int64_t first_second = now / G_USEC_PER_SEC - (RATE_METER_SECONDS - 1);
  uint64_t total = 0;

  for (size_t slot = 0; slot < RATE_METER_SECONDS; slot++)
    if (meter->second[slot] >= first_second)
      total += meter->count[slot];
  return (double) total * G_USEC_PER_SEC / (double) (now - first_second * G_USEC_PER_SEC);
}
