/* The planner's prices, roughly in nanoseconds. Only their ratios matter. */
#pragma once

enum {
  COST_HIT = 15,    /* taking a hit through the heap */
  COST_RECORD = 90, /* reading a record that is not in the CPU's cache */
  COST_SEEK = 400,
  COST_BYTES_A_UNIT = 8,      /* scanning tags or text */
  COST_KEY_BYTES_A_UNIT = 16, /* passing over keys whose hints do not fit */
};
