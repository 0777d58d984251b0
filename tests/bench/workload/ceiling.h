/* The yardstick for imports: how fast a store could be if it checked signatures one at a time, on
 * all cores, and did nothing else. */
#pragma once

#include <stddef.h>

/* Times @signatures checks (40,000 take about a second on two cores), and returns their rate a
 * second. */
double ceiling_measure (size_t signatures);
