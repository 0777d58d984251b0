/* The ways to find a filter's events, and the choice between them.
 *
 * The indexes keep no statistics, and no estimate would be right for both a busy author and a quiet
 * one. But all plans yield hits in the same order, so a query can change plans at any point. It
 * starts with the one that is cheapest to open, and charges each with the work that it wastes on
 * events that do not match. Once another looks cheaper, that takes over. As waste must double
 * between changes, a query costs a small multiple of its best plan at worst. */
#pragma once

#include "store/query/merge.h"
#include "store/snapshot.h"

typedef enum {
  PLAN_IDS,
  PLAN_TAG,
  PLAN_AUTHORS,
  PLAN_KINDS,
  PLAN_SEARCH,
  PLAN_TIME,
} PlanType;

typedef struct {
  PlanType type;
  const TagCondition *tag; /* for PLAN_TAG */
  uint64_t price;          /* of opening it; see cost.h */
  uint64_t waste;
  uint64_t found;
  bool was_used;
} Plan;

typedef struct {
  const Filter *filter;
  const KindSet *kinds;  /* all that can match, or NULL for any */
  const KeySet *authors; /* likewise */
  Plan *plans;
  size_t count;
  Plan *current;
  uint64_t next_review; /* the current plan's waste at which to think again */
} Planner;

/* Borrows @filter. */
void planner_init (Planner *planner, const Filter *filter);
void planner_clear (Planner *planner);

/* Fills @merge, which has just been started, by the current plan. */
void planner_open (Planner *planner, Snapshot *snapshot, Merge *merge);

/* Whether the current plan can yield events that are no longer alive. */
static inline bool
planner_yields_dead (const Planner *planner)
{
  return planner->current->type == PLAN_SEARCH;
}

/* For planner_reconsider(). */
bool planner_review (Planner *planner, uint64_t wanted);

/* Returns whether the current plan has changed, given how many more results are @wanted. */
static inline bool
planner_reconsider (Planner *planner, uint64_t wanted)
{
  return planner->current->waste > planner->next_review && planner_review (planner, wanted);
}

/* Appends one line that names the plans used. */
void planner_explain (const Planner *planner, GString *out);
