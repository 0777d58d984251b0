#include "store/query/query.h"

#include <inttypes.h>

#include "store/query/walk.h"

enum {
  COST_BETWEEN_PAUSES = 200000,
  STEPS_A_SNAPSHOT = 4096,
};

/* Snapshots that agree in these have the same pages at the same addresses, and the same events
 * expired, so the walks can stay open from one to the next. */
typedef struct {
  uint64_t opening;
  size_t transaction;
  int64_t now;
} IndexState;

struct Query {
  WalkTerms terms;
  bool has_begun;
  IndexState state;
  size_t count;
  Walk *walks;
};

static void
query_init (Query *query, Walk *walks, Filter *const *filters, size_t count)
{
  *query = (Query){ .count = count, .walks = walks };
  for (size_t i = 0; i < count; i++)
    walk_init (&walks[i], filters[i]);
}

Query *
query_new (Filter *const *filters, size_t count)
{
  Query *query = g_malloc (sizeof (Query) + count * sizeof (Walk));
  query_init (query, (Walk *) (query + 1), filters, count);
  return query;
}

void
query_free (Query *query)
{
  for (size_t i = 0; i < query->count; i++)
    walk_clear (&query->walks[i]);
  g_free (query);
}

void
query_start_after (Query *query, const EventPosition *position)
{
  for (size_t i = 0; i < query->count; i++)
    walk_start_after (&query->walks[i], position);
}

void
query_set_accept (Query *query, QueryAcceptFunc accept, void *data)
{
  query->terms.accept = accept;
  query->terms.accept_data = data;
}

/* False if there is no store yet. */
static bool
enter_snapshot (Query *query, const Snapshot *snapshot)
{
  if (!query->has_begun)
    query->terms.last_arrival = snapshot->summary.watermarks.last_arrival;
  query->has_begun = true;
  if (snapshot->generation == NULL)
    return false;

  IndexState state = { snapshot->generation->opening, mdb_txn_id (snapshot->txn.lmdb),
                       snapshot->now };
  if (memcmp (&state, &query->state, sizeof state) != 0) {
    query->state = state;
    for (size_t i = 0; i < query->count; i++)
      walk_close (&query->walks[i]);
  }
  return true;
}

static bool
comes_before (const Event *event, const Event *other)
{
  EventPosition position = event_position (event);
  return event_comes_after (other, &position);
}

static inline QueryStatus
find_first (Query *query, Snapshot *snapshot, const Event **out)
{
  const Event *first = NULL;
  bool paused = false;
  query->terms.budget = COST_BETWEEN_PAUSES;

  /* Every walk gets a turn, even past the budget, so that none can be starved by the others. */
  for (Walk *walk = query->walks; walk < query->walks + query->count; walk++) {
    QueryStatus status = walk_peek (walk, snapshot, &query->terms);
    paused |= status == QUERY_PAUSED;
    if (status == QUERY_FOUND && (first == NULL || comes_before (walk->head, first)))
      first = walk->head;
  }
  if (paused || first == NULL)
    return paused ? QUERY_PAUSED : QUERY_DONE;

  for (Walk *walk = query->walks; walk < query->walks + query->count; walk++)
    if (walk->head == first)
      walk_consume (walk);
  *out = first;
  return QUERY_FOUND;
}

QueryStatus
query_next (Query *query, Snapshot *snapshot, const Event **out, GError **error)
{
  if (!enter_snapshot (query, snapshot))
    return QUERY_DONE;
  QueryStatus status = find_first (query, snapshot, out);
  return snapshot_check (snapshot, error) ? status : QUERY_FAILED;
}

bool
query_count_at_once (const Query *query, Snapshot *snapshot, uint64_t *out)
{
  if (query->count != 1 || query->terms.accept != NULL || snapshot->generation == NULL)
    return false;
  const Walk *walk = &query->walks[0];
  const Filter *filter = walk->filter;
  if (filter->ids != NULL || filter->authors != NULL || filter->tag_count > 0 ||
      filter->search != NULL || filter->since > 0 || filter->until != INT64_MAX ||
      walk->after.created_at != INT64_MAX)
    return false;

  /* After a failure the query is left to report it. */
  uint64_t count = snapshot_count (snapshot, filter->kinds);
  if (!snapshot_check (snapshot, NULL))
    return false;
  *out = MIN (count, filter->limit);
  return true;
}

/* QUERY_PAUSED once @steps are used up; QUERY_DONE also if @func has had enough. */
static QueryStatus
take_steps (Query *query, Snapshot *snapshot, uint64_t steps, GCancellable *cancellable,
            EventFunc func, void *data, GError **error)
{
  if (!enter_snapshot (query, snapshot))
    return QUERY_DONE;

  for (; steps > 0; steps--) {
    if (cancellable != NULL && g_cancellable_set_error_if_cancelled (cancellable, error))
      return QUERY_FAILED;

    const Event *event = NULL;
    QueryStatus status = find_first (query, snapshot, &event);
    if (!snapshot_check (snapshot, error))
      return QUERY_FAILED;
    if (status == QUERY_DONE || (status == QUERY_FOUND && !func (event, data)))
      return QUERY_DONE;
  }
  return QUERY_PAUSED;
}

bool
query_foreach_cancellable (Query *query, Snapshot *snapshot, GCancellable *cancellable,
                           EventFunc func, void *data, GError **error)
{
  return take_steps (query, snapshot, UINT64_MAX, cancellable, func, data, error) == QUERY_DONE;
}

bool
query_foreach (Query *query, Snapshot *snapshot, EventFunc func, void *data, GError **error)
{
  return query_foreach_cancellable (query, snapshot, NULL, func, data, error);
}

bool
query_scan (Query *query, Store *store, GCancellable *cancellable, EventFunc func, void *data,
            GError **error)
{
  QueryStatus status = QUERY_PAUSED;
  while (status == QUERY_PAUSED) {
    g_autoptr (Snapshot) snapshot = store_snapshot (store, error);
    if (snapshot == NULL)
      return false;
    status = take_steps (query, snapshot, STEPS_A_SNAPSHOT, cancellable, func, data, error);
  }
  return status == QUERY_DONE;
}

bool
query_run (Filter *filter, Snapshot *snapshot, EventFunc func, void *data, GError **error)
{
  Query query;
  Walk walk;
  query_init (&query, &walk, &filter, 1);
  bool succeeded = query_foreach (&query, snapshot, func, data, error);
  walk_clear (&walk);
  return succeeded;
}

void
query_explain (const Query *query, GString *out)
{
  for (size_t i = 0; i < query->count; i++) {
    const Walk *walk = &query->walks[i];
    g_string_append_printf (out, "filter %zu: ", i + 1);
    planner_explain (&walk->planner, out);
    g_string_append_printf (out, "; %" PRIu64 " read, %" PRIu64 " matched\n", walk->records_read,
                            walk->results);
  }
}
