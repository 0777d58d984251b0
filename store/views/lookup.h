/* How the views ask the store. Only for this folder. */
#pragma once

#include "store/query/query.h"
#include "store/text/pointer.h"

/* A filter for @kinds, an array. */
#define lookup_filter_new(kinds) lookup_filter_new_for_kinds (kinds, G_N_ELEMENTS (kinds))
Filter *lookup_filter_new_for_kinds (const uint16_t *kinds, size_t count);

/* Asks for the events that tag the event or address @pointer: by `e` or `a`, or with @as_root by
 * NIP-22's `E` or `A`. */
void lookup_set_tag (Filter *filter, const Pointer *pointer, bool as_root);
