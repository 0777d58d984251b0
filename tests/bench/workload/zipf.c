#include "tests/bench/workload/zipf.h"

#include <math.h>

struct Zipf {
  unsigned count;
  double cumulative[];
};

Zipf *
zipf_new (unsigned count, double exponent)
{
  Zipf *zipf = g_malloc (sizeof *zipf + count * sizeof (double));
  double total = 0;

  zipf->count = count;
  for (unsigned rank = 0; rank < count; rank++)
    zipf->cumulative[rank] = total += pow (rank + 1, -exponent);
  return zipf;
}

void
zipf_free (Zipf *zipf)
{
  g_free (zipf);
}

unsigned
zipf_draw (const Zipf *zipf, GRand *random)
{
  unsigned low = 0, high = zipf->count - 1;
  double target = g_rand_double (random) * zipf->cumulative[high];

  while (low < high) {
    unsigned middle = (low + high) / 2;
    if (zipf->cumulative[middle] < target)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}
