/* One word or phrase to look for. It borrows its text, and may be shared between threads. */
#pragma once

#include "store/event/event.h"

/* A quick test of one byte of a match, which some other bytes pass too. */
typedef struct {
  uint8_t place;
  uint8_t ignored_bits, wanted;
} ByteCheck;

typedef struct {
  Text text; /* folded */
  ByteCheck first, middle, last;
} Needle;

/* @folded comes from fold.h, is not empty, and neither begins nor ends with a space. */
Needle needle_make (Text folded);

/* One that is quicker for phrases, but only for haystacks that have been through fold_finish(). */
Needle needle_make_for_finished (Text folded);

/* No occurrence of @needle in @haystack, which is as below, begins before this; NULL if there is
 * none. */
const char *needle_find_candidate (const Needle *needle, Text haystack);

/* Whether @needle is part of @haystack, which is folded text or an event_search_text(). Takes time
 * in proportion to the haystack. */
bool needle_occurs (const Needle *needle, Text haystack);
