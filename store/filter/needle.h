/* One word or phrase to look for. It borrows its text, and may be shared between threads. */
#pragma once

#include "store/event/event.h"

typedef struct {
  Text text;          /* folded */
  Text probe;         /* a short stretch of it without a space, which is looked for first */
  size_t first_check; /* in the probe; this byte and the last are compared before the others */
} Needle;

/* @folded comes from fold.h, is not empty, and neither begins nor ends with a space. */
Needle needle_make (Text folded);

/* Whether @needle is part of @haystack, which is folded text or an event_search_text(). Takes time
 * in proportion to the haystack. */
bool needle_occurs (const Needle *needle, Text haystack);
