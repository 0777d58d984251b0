#include "daemon/ingest/item.h"

/* A few of the biggest batches, so that the failed ones stay a small part of a sender's work. */
#define PROBATION_SIGNATURES (256 << 10)

void
item_free (Item *item)
{
  g_clear_pointer (&item->text, slab_release);
  g_clear_pointer (&item->event, slab_release);
  g_clear_error (&item->error);
  slab_release (item);
}

void
item_set_event (Item *item, Slab *slab, Event *event)
{
  if (event == NULL)
    return;
  item->event = slab_copy (slab, event, event->head.size);
  event_free (event);
}

void
item_fail_write (Item *item, const GError *cause)
{
  item->error = g_error_copy (cause);
  item->write_failed = true;
}

bool
item_verify_alone (Item *item)
{
  item->verified = event_verify_signature (item->hashed, &item->error);
  if (item->verified == NULL)
    atomic_store (&item->sender->probation, PROBATION_SIGNATURES);
  else if (atomic_load (&item->sender->probation) > 0)
    atomic_fetch_sub (&item->sender->probation, 1);
  return item->verified != NULL;
}

void
item_batch_free (ItemBatch *batch)
{
  g_ptr_array_unref (batch->items);
  g_free (batch);
}
