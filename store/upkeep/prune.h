/* Choosing the events that `roost prune` removes. */
#pragma once

#include "store/filter/filter.h"
#include "store/write/rebuild.h"

/* The visible events that match @filter and whose arrival numbers are up to @last_arrival, so that
 * nothing goes which came after the user was shown the list. Unless NULL, @preview is called for
 * each, newest first; what it returns is ignored. */
Removal *prune_select (Store *store, Filter *filter, uint64_t last_arrival, EventFunc preview,
                       void *data, GError **error);
