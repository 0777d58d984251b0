/* Drawing ranks by Zipf's law: rank r comes up in proportion to 1 / (r + 1)^exponent. */
#pragma once

#include <glib.h>

typedef struct Zipf Zipf;

Zipf *zipf_new (unsigned count, double exponent);
void zipf_free (Zipf *zipf);
unsigned zipf_draw (const Zipf *zipf, GRand *random);
