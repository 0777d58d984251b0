#include "store/upkeep/prune.h"

#include "store/query/query.h"

enum {
  SLICE_STEPS = 4096,
};

static bool
arrived_in_time (const Event *event, void *last_arrival)
{
  return event->arrival <= *(const uint64_t *) last_arrival;
}

Removal *
prune_select (Store *store, Filter *filter, uint64_t last_arrival, EventFunc preview, void *data,
              GError **error)
{
  g_autoptr (Removal) removal = removal_new (false);
  removal->evicted_until = 1; /* or a sweep of all history would fetch these again */
  g_autoptr (Query) query = query_new (&filter, 1);
  query_set_accept (query, arrived_in_time, &last_arrival);

  for (QueryStatus status = QUERY_PAUSED; status != QUERY_DONE;) {
    g_autoptr (Snapshot) snapshot = store_snapshot (store, error);
    if (snapshot == NULL)
      return NULL;

    for (int i = 0; i < SLICE_STEPS && status != QUERY_DONE; i++) {
      const Event *event;
      status = query_next (query, snapshot, &event, error);
      if (status == QUERY_FAILED)
        return NULL;
      if (status != QUERY_FOUND)
        continue;
      removal_add (removal, event->arrival, event->head.size);
      if (preview != NULL)
        preview (event, data);
    }
  }
  return g_steal_pointer (&removal);
}
