/* What holds for every relay alike. The Puller owns it, and its parts only read it. */
#pragma once

#include "relay/sync/link/sync-io.h"
#include "relay/sync/plan/declined.h"

#define HISTORY_UNLIMITED INT64_MAX

/* How far back notes are pulled unasked. Profiles and lists have no such bounds. */
typedef struct {
  int64_t history_seconds;
  int64_t evicted_until; /* notes up to here were evicted; 0 while nothing at all has been */
} Reach;

typedef struct {
  SyncIo *io;
  Reach reach;
  bool hurry; /* catch up and be done: nothing stays live, and waits are short */
  Declined *declined;
} Scope;

/* The oldest second within @reach. */
static inline int64_t
reach_floor (Reach reach, int64_t now)
{
  return MAX (reach.history_seconds < now ? now - reach.history_seconds : 0,
              reach.evicted_until > 0 ? reach.evicted_until + 1 : 0);
}
