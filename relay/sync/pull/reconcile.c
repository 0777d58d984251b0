#include "relay/sync/pull/reconcile.h"

enum {
  PARALLEL_FETCHES = 8 /* counting those whose events are only being checked */
};

typedef struct {
  Errands *errands;
  const Scope *scope;
  Filter *filter;
  GArray *need; /* EventId, oldest first */
  unsigned fetches;
  bool failed;
  ReconcileFunc func;
  void *data;
} Reconcile;

typedef struct {
  Reconcile *owner;
  GArray *received; /* EventId */
} Order;

static void advance (Reconcile *reconcile);

static void
on_fetched_event (const Event *event, StoreOutcome outcome G_GNUC_UNUSED, void *data)
{
  Order *order = data;
  if (order->received->len < ENVELOPE_PAGE)
    g_array_append_val (order->received, event->id);
}

/* A relay may clamp even this, so the rest is asked for again for as long as anything comes. */
static void
on_fetched (const Request *request, Filter *filter, void *data)
{
  g_autofree Order *order = data;
  Reconcile *reconcile = order->owner;
  g_autoptr (GArray) ids = order->received;
  g_autoptr (KeySet) received = key_set_new ((const EventId *) ids->data, ids->len);

  reconcile->fetches--;
  if (!errand_was_answered (request))
    reconcile->failed = true;
  for (size_t i = 0; received->count > 0 && i < filter->ids->count; i++)
    if (!key_set_contains (received, &filter->ids->items[i]))
      g_array_append_val (reconcile->need, filter->ids->items[i]);
  advance (reconcile);
}

static const ErrandFuncs fetch_funcs = { on_fetched_event, on_fetched };

static bool
is_lacking (const Reconcile *reconcile, const EventId *id)
{
  SyncIo *io = reconcile->scope->io;
  Pointer pointer = pointer_to_event (id);
  const KeySet *allowed = reconcile->filter->ids;
  return (allowed == NULL || key_set_contains (allowed, id)) &&
         !declined_contains (reconcile->scope->declined, id) && !io->holds (io, &pointer);
}

static void
fetch_newest (Reconcile *reconcile)
{
  GArray *need = reconcile->need;
  EventId ids[ENVELOPE_VALUES];
  size_t count = 0;
  for (; count < ENVELOPE_VALUES && need->len > 0; g_array_set_size (need, need->len - 1))
    if (is_lacking (reconcile, &g_array_index (need, EventId, need->len - 1)))
      ids[count++] = g_array_index (need, EventId, need->len - 1);
  if (count == 0)
    return;

  /* The other conditions stay, or the relay could slip in anything by naming its id. */
  g_autoptr (Filter) filter = filter_copy (reconcile->filter);
  filter_set_ids (filter, ids, count);
  filter->limit = ENVELOPE_PAGE;

  Order *order = g_new (Order, 1);
  *order = (Order){ reconcile, g_array_new (false, false, sizeof (EventId)) };
  reconcile->fetches++;
  errands_add (reconcile->errands, REQUEST_STORED, filter, false, &fetch_funcs, order);
}

static void
advance (Reconcile *reconcile)
{
  while (!reconcile->failed && reconcile->need->len > 0 && reconcile->fetches < PARALLEL_FETCHES)
    fetch_newest (reconcile);
  if (reconcile->fetches > 0)
    return;

  reconcile->func (!reconcile->failed, reconcile->data);
  g_clear_pointer (&reconcile->need, g_array_unref);
  filter_unref (reconcile->filter);
  g_free (reconcile);
}

static void
on_reconciled (const Request *request, Filter *filter G_GNUC_UNUSED, void *data)
{
  Reconcile *reconcile = data;
  if (errand_was_answered (request))
    reconcile->need = g_array_ref (request->need);
  else
    reconcile->failed = true;
  advance (reconcile);
}

static const ErrandFuncs reconcile_funcs = { NULL, on_reconciled };

void
reconcile_start (Errands *errands, const Scope *scope, const Filter *filter, ReconcileFunc func,
                 void *data)
{
  Reconcile *reconcile = g_new (Reconcile, 1);
  *reconcile = (Reconcile){
    .errands = errands, .scope = scope, .filter = filter_copy (filter), .func = func, .data = data
  };
  reconcile->filter->limit = FILTER_NO_LIMIT;
  errands_add (errands, REQUEST_RECONCILE, reconcile->filter, false, &reconcile_funcs, reconcile);
}
