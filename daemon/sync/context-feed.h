/* Showing the Context what is in the store: each new event once, in order of arrival, and now and
 * then the recent notes. As no event is shown twice, evicted context is not fetched again. */
#pragma once

#include "daemon/sync/saved.h"
#include "relay/sync/context/context.h"

typedef struct {
  Puller *puller;
  Context *context;
  Progress *progress;
  uint64_t shown; /* the last arrival number; the Progress follows once the Context is idle */
  bool may_ask;   /* for responses; set by the owner, once the recent notes are in */
  bool has_asked; /* in this run */
} ContextFeed;

/* Does about a millisecond's work. Sets @next to when there will be more even without a commit or
 * progress in the Context: 0 milliseconds from now, more, or MILLIS_NEVER. */
bool context_feed_step (ContextFeed *feed, Snapshot *snapshot, Millis *next, GError **error);
