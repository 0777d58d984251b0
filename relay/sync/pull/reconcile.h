/* Getting all that a relay has for a filter by NIP-77: finding the ids that we lack, and then
 * fetching those. */
#pragma once

#include "relay/sync/link/errands.h"
#include "relay/sync/plan/scope.h"

/* @complete is true once every missing event that the relay would hand out has been checked. */
typedef void (*ReconcileFunc) (bool complete, void *data);

/* @func is called once, later. */
void reconcile_start (Errands *errands, const Scope *scope, const Filter *filter,
                      ReconcileFunc func, void *data);
