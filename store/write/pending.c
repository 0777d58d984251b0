#include "store/write/pending.h"

enum {
  WEIGHT_OF_EVENT = 4,
  WEIGHT_OF_FACT = 6,
  WEIGHT_OF_MARK = 2,
};

static unsigned
subject_hash (const void *key)
{
  const FactSubject *subject = key;
  return bytes32_table_hash (&subject->target) * 31 + bytes32_hint (&subject->owner) +
         subject->type;
}

static int
subject_equal (const void *a, const void *b)
{
  return memcmp (a, b, sizeof (FactSubject)) == 0;
}

static unsigned
mark_hash (const void *key)
{
  const Mark *mark = key;
  return (unsigned) (mark->offset / RECORD_ALIGNMENT) * 31 + mark->relay;
}

static int
mark_equal (const void *a, const void *b)
{
  const Mark *one = a, *other = b;
  return one->offset == other->offset && one->type == other->type && one->relay == other->relay;
}

Holding
holding_of (const Event *event, uint64_t offset)
{
  return (Holding){ event->id, offset, event->relay, event_is_stamped_pinned (event) };
}

void
pending_init (Pending *pending, const Watermarks *watermarks)
{
  /* Each set is searched by the first member of what it holds. */
  G_STATIC_ASSERT (offsetof (Holding, id) == 0 && offsetof (Fact, subject) == 0);
  *pending = (Pending){
    .events = g_ptr_array_new_with_free_func (g_free),
    .by_id = g_hash_table_new (bytes32_table_hash, bytes32_table_equal),
    .facts = g_hash_table_new_full (subject_hash, subject_equal, g_free, NULL),
    .marks = g_hash_table_new_full (mark_hash, mark_equal, g_free, NULL),
    .watermarks = *watermarks,
  };
}

void
pending_clear (Pending *pending)
{
  g_clear_pointer (&pending->marks, g_hash_table_unref);
  g_clear_pointer (&pending->facts, g_hash_table_unref);
  g_clear_pointer (&pending->by_id, g_hash_table_unref);
  g_clear_pointer (&pending->events, g_ptr_array_unref);
}

void
pending_add_event (Pending *pending, const Event *event, uint64_t offset)
{
  Holding *holding = g_new (Holding, 1);
  *holding = holding_of (event, offset);
  g_ptr_array_add (pending->events, holding);
  g_hash_table_add (pending->by_id, holding);
  watermarks_raise (&pending->watermarks, &(Watermarks){ .last_arrival = event->arrival });
  pending->weight += WEIGHT_OF_EVENT + event->tag_count;
}

void
pending_add_mark (Pending *pending, const Mark *mark)
{
  g_hash_table_add (pending->marks, g_memdup2 (mark, sizeof *mark));
  pending->weight += WEIGHT_OF_MARK;
}

void
pending_set_fact (Pending *pending, const Fact *fact)
{
  if (g_hash_table_add (pending->facts, g_memdup2 (fact, sizeof *fact)))
    pending->weight += WEIGHT_OF_FACT;
}

const Holding *
pending_find (const Pending *pending, const EventId *id)
{
  return g_hash_table_lookup (pending->by_id, id);
}

bool
pending_has_mark (const Pending *pending, const Mark *mark)
{
  return g_hash_table_contains (pending->marks, mark);
}

static bool
find_fact (const FactSubject *subject, Fact *out, void *facts)
{
  const Fact *fact = g_hash_table_lookup (facts, subject);
  if (fact != NULL)
    *out = *fact;
  return fact != NULL;
}

Facts
pending_get_facts (Pending *pending)
{
  return (Facts){ find_fact, pending->facts };
}
