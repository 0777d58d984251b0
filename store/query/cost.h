/* The planner's prices, roughly in nanoseconds. Only their ratios matter. */
#pragma once

enum {
  COST_KEY = 2,     /* passing over a key whose hints do not fit */
  COST_HIT = 15,    /* taking a hit through the heap */
  COST_RECORD = 90, /* reading a record that is not in the CPU's cache */
  COST_SEEK = 400,
  COST_BYTES_A_UNIT = 8, /* scanning tags or text */
};
