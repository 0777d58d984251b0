/* The results of one filter, in NIP-01 order.
 *
 * All that a walk needs to go on is a rank and the position of its last result. The rest is a cache
 * that holds for one state of the indexes. */
#pragma once

#include "store/query/plan.h"
#include "store/query/query.h"

/* What the walks of one query have in common. */
typedef struct {
  uint64_t last_arrival;
  QueryAcceptFunc accept; /* or NULL */
  void *accept_data;
  int64_t budget; /* the cost that may be spent before pausing */
} WalkTerms;

typedef struct {
  Filter *filter;
  Planner planner;
  uint64_t wanted;
  uint64_t first_rank, last_rank; /* of what is still to come */
  EventPosition after;
  bool is_done;

  bool is_open;
  Merge merge;
  GSList *tied;      /* the hits of the current rank (const Event *), in order */
  const Event *head; /* the next result, if it is known */

  uint64_t records_read, results;
} Walk;

void walk_init (Walk *walk, Filter *filter);
void walk_clear (Walk *walk);

void walk_start_after (Walk *walk, const EventPosition *position);

/* Forgets all that points into the previous snapshot. */
void walk_close (Walk *walk);

/* Sets `head` on QUERY_FOUND. A failure of the snapshot looks like the end: check it. */
QueryStatus walk_peek (Walk *walk, Snapshot *snapshot, WalkTerms *terms);

/* Moves past `head`. */
static inline void
walk_consume (Walk *walk)
{
  walk->after.created_at = walk->head->created_at;
  walk->after.id = walk->head->id;
  walk->head = NULL;
  walk->results++;
  walk->is_done = --walk->wanted == 0;
}
