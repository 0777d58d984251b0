/* Getting at what a relay holds where paging cannot: in a second with more events than fit a page,
 * or anywhere if it ignores `until`. NIP-77 is tried first, and then ever narrower filters. */
#pragma once

#include "relay/sync/link/errands.h"
#include "relay/sync/plan/scope.h"

typedef struct {
  bool answered; /* false if the relay failed first, in which case nothing is known */
  /* The narrowest filters (Filter) for which the relay may still hold more than it has given. */
  const GPtrArray *crowded;
} DigResult;

typedef void (*DigFunc) (const DigResult *result, void *data);

/* @filter is the one whose page was full. @func is called once, later. */
void dig_start (Errands *errands, const Scope *scope, Filter *filter, DigFunc func, void *data);
