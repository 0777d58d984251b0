/* The draws that the generator makes all the time. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>

#define DICE_PICK(random, array) ((array)[dice_below (random, G_N_ELEMENTS (array))])

static inline unsigned
dice_below (GRand *random, size_t limit)
{
  return g_rand_int_range (random, 0, (int32_t) limit);
}

static inline bool
dice_chance (GRand *random, double probability)
{
  return g_rand_double (random) < probability;
}

/* A size with a long tail: log-normal, cut off at @limit. */
static inline size_t
dice_size (GRand *random, double median, double mean, size_t limit)
{
  double radius = sqrt (-2 * log (1 - g_rand_double (random)));
  double normal = radius * cos (2 * G_PI * g_rand_double (random));
  double size = median * exp (normal * sqrt (2 * log (mean / median)));

  return (size_t) CLAMP (size, 1, (double) limit);
}
