#include "relay/sync/context/lookups.h"

#include "relay/sync/context/quest.h"
#include "relay/sync/context/sources.h"

#define BACKGROUND_MEMORY MINUTES (24 * 60)
#define URGENT_MEMORY MINUTES (5)
#define FIRST_RETRY SECONDS (10) /* a relay rests for less after one failure */
#define HURRIED_RETRY 200

enum {
  ROUND_SIZE = 1000,
  MAX_ROUNDS = 4, /* under way at once, so that one slow relay holds up only some */
  CROWDED = 2000,
  MAX_WAITING = 10000,
  MAX_RETRIES = 6, /* each after four times the last wait, so for nearly four hours */
  MAX_REMEMBERED = 50000,
  MAX_SOURCES = 6,
  LONGEST_IDENTIFIER = 200, /* keeps a filter of them within the envelope */
};

typedef struct {
  Pointer *pointer;
  GPtrArray *sources; /* that have not answered yet */
  unsigned tried;     /* how many of those have failed since the last wait */
  unsigned depth, retries;
  Millis retry_at;
} Lookup;

struct Lookups {
  Puller *puller;
  SyncIo *io;
  bool urgent;
  const LookupFuncs *funcs;
  void *data;
  GQueue waiting;              /* Lookup */
  GQueue put_off[MAX_RETRIES]; /* by their retries so far, and so each in order of time */
  unsigned rounds;

  /* Digests of what was added, in two generations, of which the older is dropped whole. */
  GHashTable *recent, *older;
  Millis recent_since;
};

/* Some lookups, each at its next source. */
typedef struct {
  Lookups *owner;
  Quest *quest;
  GHashTable *open; /* digest to Lookup */
} Round;

/* A collision costs no more than one lookup that is left out. */
static void *
digest (const Pointer *pointer)
{
  const Bytes32 *key = pointer->type == POINTER_EVENT ? &pointer->id : &pointer->author;
  uint64_t value = (uint64_t) bytes32_table_hash (key) << 32 | bytes32_hint (key);
  if (pointer->type == POINTER_ADDRESS) {
    value += pointer->kind;
    for (size_t i = 0; i < pointer->identifier.length; i++)
      value = value * 31 + (uint8_t) pointer->identifier.data[i];
  }
  return (void *) (uintptr_t) value;
}

static void
lookup_free (void *data)
{
  Lookup *lookup = data;
  pointer_free (lookup->pointer);
  g_ptr_array_unref (lookup->sources);
  g_free (lookup);
}

Lookups *
lookups_new (Puller *puller, bool urgent, const LookupFuncs *funcs, void *data)
{
  Lookups *lookups = g_new (Lookups, 1);
  SyncIo *io = puller_get_scope (puller)->io;
  *lookups = (Lookups){ .puller = puller,
                        .io = io,
                        .urgent = urgent,
                        .funcs = funcs,
                        .data = data,
                        .recent = g_hash_table_new (NULL, NULL),
                        .older = g_hash_table_new (NULL, NULL),
                        .recent_since = io->now (io) };
  return lookups;
}

void
lookups_free (Lookups *lookups)
{
  g_queue_clear_full (&lookups->waiting, lookup_free);
  for (unsigned i = 0; i < MAX_RETRIES; i++)
    g_queue_clear_full (&lookups->put_off[i], lookup_free);
  g_hash_table_unref (lookups->recent);
  g_hash_table_unref (lookups->older);
  g_free (lookups);
}

static Millis
memory_span (const Lookups *lookups)
{
  return lookups->urgent ? URGENT_MEMORY : BACKGROUND_MEMORY;
}

static bool
was_tried (const Lookups *lookups, const Pointer *pointer)
{
  Millis age = lookups->io->now (lookups->io) - lookups->recent_since;
  return (age < 2 * memory_span (lookups) &&
          g_hash_table_contains (lookups->recent, digest (pointer))) ||
         (age < memory_span (lookups) && g_hash_table_contains (lookups->older, digest (pointer)));
}

static void
remember (Lookups *lookups, const Pointer *pointer)
{
  Millis now = lookups->io->now (lookups->io);
  Millis age = now - lookups->recent_since;
  if (age >= memory_span (lookups) || g_hash_table_size (lookups->recent) >= MAX_REMEMBERED) {
    g_hash_table_unref (lookups->older);
    lookups->older = lookups->recent;
    if (age >= 2 * memory_span (lookups))
      g_hash_table_remove_all (lookups->older);
    lookups->recent = g_hash_table_new (NULL, NULL);
    lookups->recent_since = now;
  }
  g_hash_table_add (lookups->recent, digest (pointer));
}

bool
lookups_would_add (const Lookups *lookups, const Pointer *pointer)
{
  return lookups->waiting.length < MAX_WAITING &&
         pointer->identifier.length <= LONGEST_IDENTIFIER && !was_tried (lookups, pointer) &&
         !lookups->io->holds (lookups->io, pointer);
}

void
lookups_add (Lookups *lookups, const Pointer *pointer, GPtrArray *sources, unsigned depth)
{
  Lookup *lookup = g_new (Lookup, 1);
  *lookup = (Lookup){ .pointer = pointer_copy (pointer), .sources = sources, .depth = depth };
  g_ptr_array_set_size (sources, (int) MIN (sources->len, MAX_SOURCES));
  g_queue_push_tail (&lookups->waiting, lookup);
  remember (lookups, pointer);
}

static void
on_found (const Event *event, void *data)
{
  Round *round = data;
  Hex32 scratch;
  Address address;
  Pointer pointer = pointer_to_event (&event->id);
  if (!g_hash_table_contains (round->open, digest (&pointer)) &&
      event_address (event, &scratch, &address))
    pointer = pointer_to_address (&address);

  const Lookup *lookup = g_hash_table_lookup (round->open, digest (&pointer));
  if (lookup == NULL)
    return;
  unsigned depth = lookup->depth;
  g_hash_table_remove (round->open, digest (&pointer));
  round->owner->funcs->found (event, depth, round->owner->data);
}

/* What was not found goes back to the head of the queue, for its next source. */
static void
end_round (Round *round)
{
  GHashTableIter iter;
  void *item;
  for (g_hash_table_iter_init (&iter, round->open); g_hash_table_iter_next (&iter, NULL, &item);) {
    Lookup *lookup = item;
    if (quest_has_missed (round->quest, lookup->sources->pdata[lookup->tried]))
      lookup->tried++;
    else
      g_ptr_array_remove_index (lookup->sources, lookup->tried);
    g_hash_table_iter_steal (&iter);
    g_queue_push_head (&round->owner->waiting, lookup);
  }
  round->owner->rounds--;
  g_hash_table_unref (round->open);
  quest_free (round->quest);
  g_free (round);
}

static void
on_progress (void *data)
{
  Round *round = data;
  Lookups *lookups = round->owner;
  if (quest_is_idle (round->quest))
    end_round (round);
  lookups->funcs->progress (lookups->data);
}

static const QuestFuncs quest_funcs = { on_found, on_progress };

/* For one that has been through its sources, of which those that did not answer may yet have it. */
static void
put_off (Lookups *lookups, Lookup *lookup)
{
  if (lookups->urgent || lookup->sources->len == 0 || lookup->retries == MAX_RETRIES ||
      lookups->put_off[lookup->retries].length >= MAX_WAITING) {
    lookup_free (lookup);
    return;
  }
  Millis first = puller_get_scope (lookups->puller)->hurry ? HURRIED_RETRY : FIRST_RETRY;
  lookup->retry_at = lookups->io->now (lookups->io) + (first << 2 * lookup->retries);
  lookup->tried = 0;
  g_queue_push_tail (&lookups->put_off[lookup->retries++], lookup);
}

static Millis
next_retry (const GQueue *queue)
{
  return queue->head != NULL ? ((const Lookup *) queue->head->data)->retry_at : MILLIS_NEVER;
}

/* Returns the pointers (a GPtrArray) for each URL. */
static GHashTable *
fill_round (Lookups *lookups, Round *round)
{
  GHashTable *by_url =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_ptr_array_unref);

  while (lookups->waiting.length > 0 && g_hash_table_size (round->open) < ROUND_SIZE) {
    Lookup *lookup = g_queue_pop_head (&lookups->waiting);
    if (lookup->tried == lookup->sources->len) {
      put_off (lookups, lookup);
      continue;
    }
    if (g_hash_table_contains (round->open, digest (lookup->pointer)) ||
        lookups->io->holds (lookups->io, lookup->pointer)) {
      lookup_free (lookup);
      continue;
    }
    char *url = lookup->sources->pdata[lookup->tried];
    if (!g_hash_table_contains (by_url, url))
      g_hash_table_insert (by_url, url, g_ptr_array_new ());
    g_ptr_array_add (g_hash_table_lookup (by_url, url), lookup->pointer);
    g_hash_table_insert (round->open, digest (lookup->pointer), lookup);
  }
  return by_url;
}

static void
ask_relay (void *url, void *pointers, void *quest)
{
  g_autoptr (GPtrArray) filters = filter_list_new ();
  sources_make_filters (pointers, filters);
  for (unsigned i = 0; i < filters->len; i++)
    quest_ask (quest, url, filters->pdata[i], 3);
}

Millis
lookups_send (Lookups *lookups)
{
  Millis now = lookups->io->now (lookups->io);
  for (unsigned i = 0; i < MAX_RETRIES; i++)
    while (next_retry (&lookups->put_off[i]) <= now)
      g_queue_push_tail (&lookups->waiting, g_queue_pop_head (&lookups->put_off[i]));

  while (lookups->waiting.length > 0 && lookups->rounds < MAX_ROUNDS &&
         (lookups->urgent || puller_is_online (lookups->puller))) {
    Round *round = g_new (Round, 1);
    *round = (Round){ lookups, quest_new (lookups->puller, lookups->urgent, &quest_funcs, round),
                      g_hash_table_new_full (NULL, NULL, NULL, lookup_free) };
    lookups->rounds++;

    g_autoptr (GHashTable) by_url = fill_round (lookups, round);
    g_hash_table_foreach (by_url, ask_relay, round->quest);
    if (quest_is_idle (round->quest))
      end_round (round);
  }

  Millis next = MILLIS_NEVER;
  for (unsigned i = 0; i < MAX_RETRIES; i++)
    next = MIN (next, next_retry (&lookups->put_off[i]));
  return next;
}

/* Those with a longer wait ahead hold nothing up, as their relays may be gone for good. */
static unsigned
count_waiting (const Lookups *lookups)
{
  return lookups->waiting.length + lookups->put_off[0].length;
}

bool
lookups_are_crowded (const Lookups *lookups)
{
  return count_waiting (lookups) >= CROWDED;
}

bool
lookups_are_idle (const Lookups *lookups)
{
  return count_waiting (lookups) == 0 && lookups->rounds == 0;
}
