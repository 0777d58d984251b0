#include "relay/sync/plan/declined.h"

enum {
  CAPACITY = 20000
};

struct Declined {
  GHashTable *set; /* of pointers into the ring */
  size_t next;
  bool changed;
  EventId ring[CAPACITY];
};

Declined *
declined_new (void)
{
  Declined *declined = g_new0 (Declined, 1);
  declined->set = g_hash_table_new (bytes32_table_hash, bytes32_table_equal);
  return declined;
}

void
declined_free (Declined *declined)
{
  g_hash_table_unref (declined->set);
  g_free (declined);
}

void
declined_add (Declined *declined, const EventId *id)
{
  if (declined_contains (declined, id))
    return;

  EventId *slot = &declined->ring[declined->next];
  if (g_hash_table_size (declined->set) == CAPACITY)
    g_hash_table_remove (declined->set, slot);
  *slot = *id;
  g_hash_table_add (declined->set, slot);
  declined->next = (declined->next + 1) % CAPACITY;
  declined->changed = true;
}

bool
declined_contains (const Declined *declined, const EventId *id)
{
  return g_hash_table_contains (declined->set, id);
}

GBytes *
declined_save (Declined *declined)
{
  if (!declined->changed)
    return NULL;
  declined->changed = false;

  size_t count = g_hash_table_size (declined->set);
  EventId *ids = g_new (EventId, count);
  for (size_t i = 0; i < count; i++)
    ids[i] = declined->ring[(declined->next + CAPACITY - count + i) % CAPACITY];
  return g_bytes_new_take (ids, count * sizeof *ids);
}

void
declined_load (Declined *declined, Text saved)
{
  const EventId *ids = (const EventId *) saved.data;
  for (size_t i = 0; i < saved.length / sizeof *ids; i++)
    declined_add (declined, &ids[i]);
  declined->changed = false;
}
