#include "daemon/ingest/verifier.h"

enum {
  FIRST_STAKE = 4096,
  STAKE_GROWTH = 8,
};

/* Returns the items whose id is right. */
static GPtrArray *
parse_and_hash (const ItemBatch *batch)
{
  GPtrArray *hashed = g_ptr_array_sized_new (batch->items->len);
  Slab events = { 0 };

  for (unsigned i = 0; i < batch->items->len; i++) {
    Item *item = batch->items->pdata[i];

    if (item->text != NULL && !item->sender->gone) {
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

static bool
is_on_probation (const Item *item)
{
  return item->sender->probation > 0;
}

/* Returns the items whose id is not known. */
static GPtrArray *
select_unknown (Pipeline *pipeline, const ItemBatch *batch, const GPtrArray *items)
{
  g_autoptr (Snapshot) snapshot = store_snapshot (pipeline->store, NULL);
  GPtrArray *unknown = g_ptr_array_sized_new (items->len);

  for (unsigned i = 0; i < items->len; i++) {
    Item *item = items->pdata[i];
    const EventId *id = &item->event->id;

    if (!is_stored (snapshot, id) &&
        (is_on_probation (item) || !recent_ids_check (pipeline->recent, id, batch->number)))
      g_ptr_array_add (unknown, item);
  }
  return unknown;
}

static bool
verify_together (Pipeline *pipeline, const GPtrArray *items)
{
  g_autofree const HashedEvent **hashed = g_new (const HashedEvent *, items->len);
  g_autofree const VerifiedEvent **verified = g_new (const VerifiedEvent *, items->len);

  for (unsigned i = 0; i < items->len; i++)
    hashed[i] = ((Item *) items->pdata[i])->hashed;
  if (!event_verify_batch (hashed, items->len, verified)) {
    pipeline->good_run = 0;
    return false;
  }
  for (unsigned i = 0; i < items->len; i++)
    ((Item *) items->pdata[i])->verified = verified[i];
  pipeline->good_run += items->len;
  pipeline->signatures_batched += items->len;
  return true;
}

static void
verify_alone (Pipeline *pipeline, Item *item)
{
  item_verify_alone (item);
  pipeline->signatures_single++;
}

static void
verify_signatures (Pipeline *pipeline, Item **items, size_t count)
{
  g_autoptr (GPtrArray) together = g_ptr_array_sized_new (count);

  for (size_t i = 0; i < count; i++)
    if (is_on_probation (items[i]))
      verify_alone (pipeline, items[i]);
    else
      g_ptr_array_add (together, items[i]);

  if (together->len < VERIFY_MIN_BATCH || pipeline->batches_disabled ||
      !verify_together (pipeline, together))
    for (unsigned i = 0; i < together->len; i++)
      verify_alone (pipeline, together->pdata[i]);
}

static void
verify_batch (Pipeline *pipeline, const ItemBatch *batch)
{
  g_autoptr (GPtrArray) hashed = parse_and_hash (batch);
  g_autoptr (GPtrArray) unknown = select_unknown (pipeline, batch, hashed);

  /* One bad signature wastes the whole equation, so the stake grows only as equations hold. */
  for (size_t done = 0, stake; done < unknown->len; done += stake) {
    size_t left = unknown->len - done;

    stake = MAX (FIRST_STAKE, STAKE_GROWTH * pipeline->good_run);
    if (left < stake + stake / 2)
      stake = left;
    verify_signatures (pipeline, (Item **) unknown->pdata + done, stake);
  }
}

void *
verifier_run (void *pipeline)
{
  for (ItemBatch *batch; (batch = pipeline_take_unverified (pipeline)) != NULL;) {
    verify_batch (pipeline, batch);
    pipeline_put_verified (pipeline, batch);
  }
  return NULL;
}
