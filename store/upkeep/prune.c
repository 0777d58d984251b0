#include "store/upkeep/prune.h"

#include "store/query/query.h"

typedef struct {
  Removal *removal;
  EventFunc preview;
  void *data;
} Selection;

static bool
arrived_in_time (const Event *event, void *last_arrival)
{
  return event->arrival <= *(const uint64_t *) last_arrival;
}

static bool
select_event (const Event *event, void *data)
{
  const Selection *selection = data;
  removal_add (selection->removal, event->arrival, event->head.size);
  if (selection->preview != NULL)
    selection->preview (event, selection->data);
  return true;
}

Removal *
prune_select (Store *store, Filter *filter, uint64_t last_arrival, EventFunc preview, void *data,
              GError **error)
{
  g_autoptr (Removal) removal = removal_new (false);
  removal->evicted_until = 1; /* or a sweep of all history would fetch these again */
  g_autoptr (Query) query = query_new (&filter, 1);
  query_set_accept (query, arrived_in_time, &last_arrival);

  Selection selection = { removal, preview, data };
  return query_scan (query, store, NULL, select_event, &selection, error)
             ? g_steal_pointer (&removal)
             : NULL;
}
