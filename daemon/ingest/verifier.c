#include "daemon/ingest/verifier.h"

/* Returns the items whose id is right. */
static GPtrArray *
parse_and_hash (const Batch *batch)
{
  GPtrArray *hashed = g_ptr_array_sized_new (batch->items->len);
  Slab events = { 0 };

  for (unsigned i = 0; i < batch->items->len; i++) {
    Item *item = batch->items->pdata[i];

    if (item->text != NULL) {
      Text text = { item->text, item->bytes };
      item_set_event (item, &events, item->sender->parse (text, &item->error));
      g_clear_pointer (&item->text, slab_release);
    }
    if (item->event != NULL)
      item->hashed = event_verify_id (item->event, &item->error);
    if (item->hashed != NULL)
      g_ptr_array_add (hashed, item);
  }
  slab_clear (&events);
  return hashed;
}

/* A store that cannot be read knows nothing; the writer will meet the fault and report it. */
static bool
is_stored (Snapshot *snapshot, const EventId *id)
{
  const Event *found = NULL;

  return snapshot != NULL && snapshot_find (snapshot, id, &found, NULL) && found != NULL;
}

/* Deals the items whose id is not known out to @together and @alone. */
static void
sort_unknown (Pipeline *pipeline, const Batch *batch, const GPtrArray *items, GPtrArray *together,
              GPtrArray *alone)
{
  g_autoptr (Snapshot) snapshot = store_snapshot (pipeline->store, NULL);

  for (unsigned i = 0; i < items->len; i++) {
    Item *item = items->pdata[i];
    const Event *event = item->event;

    if (is_stored (snapshot, &event->id))
      continue;
    if (atomic_load (&item->sender->probation) > 0)
      g_ptr_array_add (alone, item);
    else if (!recent_ids_check (pipeline->recent, &event->id, batch->number))
      g_ptr_array_add (together, item);
  }
}

static bool
verify_together (const GPtrArray *items)
{
  g_autofree const HashedEvent **hashed = g_new (const HashedEvent *, items->len);
  g_autofree const VerifiedEvent **verified = g_new (const VerifiedEvent *, items->len);

  for (unsigned i = 0; i < items->len; i++)
    hashed[i] = ((Item *) items->pdata[i])->hashed;
  if (!event_verify_batch (hashed, items->len, verified))
    return false;
  for (unsigned i = 0; i < items->len; i++)
    ((Item *) items->pdata[i])->verified = verified[i];
  return true;
}

static void
verify_batch (Pipeline *pipeline, const Batch *batch)
{
  g_autoptr (GPtrArray) hashed = parse_and_hash (batch);
  g_autoptr (GPtrArray) together = g_ptr_array_new ();
  g_autoptr (GPtrArray) alone = g_ptr_array_new ();

  sort_unknown (pipeline, batch, hashed, together, alone);
  if (together->len >= VERIFY_MIN_BATCH && !pipeline->batches_disabled &&
      verify_together (together))
    pipeline->signatures_batched += together->len;
  else
    g_ptr_array_extend (alone, together, NULL, NULL);

  for (unsigned i = 0; i < alone->len; i++)
    item_verify_alone (alone->pdata[i]);
  pipeline->signatures_single += alone->len;
}

void *
verifier_run (void *pipeline)
{
  for (Batch *batch; (batch = pipeline_take_unverified (pipeline)) != NULL;) {
    verify_batch (pipeline, batch);
    pipeline_put_verified (pipeline, batch);
  }
  return NULL;
}
