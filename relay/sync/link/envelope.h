/* The sizes that every relay accepts, and cutting filters down to them. */
#pragma once

#include "store/filter/filter.h"

enum {
  ENVELOPE_SUBSCRIPTIONS = 8,
  ENVELOPE_FILTERS = 3,  /* in one REQ */
  ENVELOPE_VALUES = 250, /* in one list of a filter; three such filters stay under 64 KB */
  ENVELOPE_PAGE = 500,   /* the limit that we ask for */
};

/* Appends to @parts filters within the envelope which together match just what @filter does. */
void envelope_fit (Filter *filter, GPtrArray *parts);

/* Appends two filters which together match just what @filter does. False, and nothing is appended,
 * if it has no list of two or more values. */
bool envelope_halve (const Filter *filter, GPtrArray *parts);
