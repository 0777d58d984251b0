#include "store/query/walk.h"

#include "store/filter/search-terms.h"
#include "store/query/cost.h"

void
walk_init (Walk *walk, Filter *filter)
{
  *walk = (Walk){
    .filter = filter_ref (filter),
    .wanted = filter->limit,
    .first_rank = key_rank (filter->until, &(EventId){ { 0 } }),
    .last_rank = key_rank (filter->since, &(EventId){ { 0 } }) | UINT32_MAX,
    .after = { .created_at = INT64_MAX },
    .is_done =
        filter->limit == 0 || (filter->search != NULL && search_terms_contradict (filter->search)),
  };
  planner_init (&walk->planner, filter);
}

void
walk_clear (Walk *walk)
{
  merge_clear (&walk->merge);
  planner_clear (&walk->planner);
  g_slist_free (walk->tied);
  filter_unref (walk->filter);
}

void
walk_start_after (Walk *walk, const EventPosition *position)
{
  walk->after = *position;
  /* A time beyond what ranks can tell lies before every event, whatever the id. */
  if (position->created_at <= UINT32_MAX)
    walk->first_rank = MAX (walk->first_rank, key_rank (position->created_at, &position->id));
}

void
walk_close (Walk *walk)
{
  walk->is_open = false;
  walk->head = NULL;
  g_clear_slist (&walk->tied, NULL);
}

static void
walk_open (Walk *walk, Snapshot *snapshot)
{
  merge_start (&walk->merge, snapshot->log, snapshot->summary.log_length, walk->first_rank,
               walk->last_rank);
  planner_open (&walk->planner, snapshot, &walk->merge);
  walk->is_open = true;
}

static int
compare_ids (const void *a, const void *b)
{
  return bytes32_compare (&((const Event *) a)->id, &((const Event *) b)->id);
}

/* Takes all hits of the lowest rank. Returns one of them in @out, or NULL if all were passed over,
 * and leaves the others in `tied`. Returns false at the end. */
static bool
take_rank (Walk *walk, Snapshot *snapshot, const Event **out)
{
  Hit hit;
  walk->merge.reach = MIN (walk->wanted, MERGE_AHEAD - 1) + 1; /* the last result may have a tie */
  if (!merge_peek (&walk->merge, &snapshot->txn, &hit))
    return false;

  *out = NULL;
  walk->first_rank = hit.rank;
  do {
    const Event *event = hit.offset != 0 ? snapshot_peek (snapshot, hit.offset) : NULL;
    if (*out == NULL)
      *out = event;
    else if (event != NULL && event != *out)
      walk->tied = g_slist_prepend (walk->tied, (void *) event);
    merge_pop (&walk->merge, &snapshot->txn);
  } while (merge_peek (&walk->merge, &snapshot->txn, &hit) && hit.rank == walk->first_rank);

  if (walk->tied != NULL) {
    walk->tied = g_slist_sort (g_slist_prepend (walk->tied, (void *) *out), compare_ids);
    *out = NULL;
  }
  return true;
}

static bool
is_result (const Walk *walk, Snapshot *snapshot, const WalkTerms *terms, const Event *event)
{
  return event->arrival <= terms->last_arrival && !event_is_expired (event, snapshot->now) &&
         event_comes_after (event, &walk->after) && filter_matches (walk->filter, event) &&
         !(planner_yields_dead (&walk->planner) &&
           snapshot_is_dead (snapshot, log_offset_of (snapshot->log, event))) &&
         snapshot_confirm (snapshot, event);
}

static uint64_t
cost_of_matching (const Filter *filter, const Event *event)
{
  size_t scanned = (filter->tag_count > 0 ? event->tags_length : 0) +
                   (filter->search != NULL ? event->content_length : 0);
  return COST_RECORD + scanned / COST_BYTES_A_UNIT;
}

/* Looks at one candidate, and charges the plan for it. Returns false at the end. */
static bool
walk_step (Walk *walk, Snapshot *snapshot, WalkTerms *terms)
{
  const Event *event = NULL;
  if (walk->tied != NULL) {
    event = walk->tied->data;
    walk->tied = g_slist_delete_link (walk->tied, walk->tied);
  } else if (!take_rank (walk, snapshot, &event)) {
    return false;
  }

  uint64_t merging = walk->merge.cost;
  uint64_t matching = event != NULL ? cost_of_matching (walk->filter, event) : 0;
  walk->merge.cost = 0;
  walk->records_read += event != NULL;
  terms->budget -= (int64_t) (merging + matching);

  /* What `accept` refuses is no waste, since every plan would find it too. */
  Plan *plan = walk->planner.current;
  if (event != NULL && is_result (walk, snapshot, terms, event)) {
    plan->found++;
    plan->waste += merging - MIN (merging, COST_HIT);
    if (terms->accept == NULL || terms->accept (event, terms->accept_data))
      walk->head = event;
  } else {
    plan->waste += merging + matching;
  }
  return true;
}

QueryStatus
walk_peek (Walk *walk, Snapshot *snapshot, WalkTerms *terms)
{
  /* Opening starts again at the current rank, so pausing before that rank is behind us could keep a
   * walk that is given a new snapshot each time from ever getting on. */
  uint64_t start_rank = walk->first_rank;

  while (walk->head == NULL && !walk->is_done) {
    if (walk->first_rank != start_rank && walk->tied == NULL && terms->budget <= 0)
      return QUERY_PAUSED;

    if (!walk->is_open ||
        (walk->tied == NULL && planner_reconsider (&walk->planner, walk->wanted))) {
      walk_open (walk, snapshot);
      walk->merge.cost = 0; /* the plan's price covers it */
    }
    walk->is_done = !walk_step (walk, snapshot, terms);
  }
  return walk->head != NULL ? QUERY_FOUND : QUERY_DONE;
}
