/* A sealed NegentropySet as a sorted array with cheap fingerprints. */
#pragma once

#include "relay/wire/negentropy-frame-private.h"
#include "relay/wire/negentropy.h"

/* Items @begin up to, and without, @end. */
typedef struct {
  size_t begin, end;
} ItemSpan;

/* Ascending. */
const NegentropyItem *negentropy_set_items (const NegentropySet *set);

/* The index of the first item from @begin on that is not below @bound. */
size_t negentropy_set_seek (const NegentropySet *set, size_t begin, const NegentropyItem *bound);

/* Takes the same time for a span of any length. */
Fingerprint negentropy_set_fingerprint (const NegentropySet *set, ItemSpan span);
