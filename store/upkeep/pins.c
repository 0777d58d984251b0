#include "store/upkeep/pins.h"

#include "store/event/kinds.h"
#include "store/query/query.h"
#include "store/snapshot.h"
#include "store/state/lists.h"
#include "store/views/note.h"

enum {
  LAST_SET_KIND = 30015, /* NIP-51's sets of people, relays, bookmarks and interests */
};

struct Pins {
  Viewer *viewer;
  Filter *by_accounts;
  KeySet *bookmarks;
  GHashTable *threads; /* the thread_key() of all that the accounts wrote or replied under */
};

/* One 32-byte name for an event or an address. Two that collide only pin a little more. */
static Bytes32
thread_key (const Pointer *pointer)
{
  if (pointer->type != POINTER_ADDRESS)
    return pointer->id;

  Address address = pointer_get_address (pointer);
  FactSubject subject = rules_address_subject (FACT_VERSION, &address);
  for (size_t i = 0; i < sizeof subject.target.bytes; i++)
    subject.target.bytes[i] ^= subject.owner.bytes[i];
  return subject.target;
}

enum {
  MAX_THREAD_KEYS = 4,
};

/* The event itself, its address, its parent and its root, as far as it has those. */
static size_t
list_thread_keys (const Event *event, Bytes32 keys[MAX_THREAD_KEYS])
{
  size_t count = 0;
  keys[count++] = event->id;

  Hex32 scratch;
  Address address;
  if (kind_is_addressable (event->kind) && event_address (event, &scratch, &address)) {
    Pointer itself = pointer_to_address (&address);
    keys[count++] = thread_key (&itself);
  }

  NoteAncestry ancestry = note_ancestry (event);
  if (ancestry.parent.type != POINTER_NONE) {
    keys[count++] = thread_key (&ancestry.parent);
    keys[count++] = thread_key (&ancestry.root);
  }
  return count;
}

static bool
add_threads (const Event *event, void *threads)
{
  Bytes32 keys[MAX_THREAD_KEYS];
  for (size_t i = list_thread_keys (event, keys); i-- > 0;)
    g_hash_table_add (threads, g_memdup2 (&keys[i], sizeof keys[i]));
  return true;
}

static GArray *
find_bookmarks (const Viewer *viewer, Snapshot *snapshot, GError **error)
{
  g_autoptr (GArray) ids = g_array_new (false, false, sizeof (EventId));
  const GPtrArray *bookmarks = viewer_get_bookmarks (viewer);
  for (size_t i = 0; i < bookmarks->len; i++) {
    const Event *event;
    if (!note_find (snapshot, bookmarks->pdata[i], &event, error))
      return NULL;
    if (event != NULL)
      g_array_append_val (ids, event->id);
  }
  return g_steal_pointer (&ids);
}

GArray *
pins_list_bookmarks (Store *store, State *state, GError **error)
{
  g_autoptr (Snapshot) snapshot = store_snapshot (store, error);
  g_autoptr (Viewer) viewer = snapshot != NULL ? viewer_load (state, snapshot, NULL, error) : NULL;
  return viewer != NULL ? find_bookmarks (viewer, snapshot, error) : NULL;
}

static bool
load (Pins *pins, Snapshot *snapshot, State *state, GError **error)
{
  pins->viewer = viewer_load (state, snapshot, NULL, error);
  if (pins->viewer == NULL)
    return false;

  g_autoptr (GArray) bookmarks = find_bookmarks (pins->viewer, snapshot, error);
  if (bookmarks == NULL)
    return false;
  pins->bookmarks = key_set_new ((const EventId *) bookmarks->data, bookmarks->len);

  g_autoptr (GArray) accounts = state_list_get_keys (state, STATE_LIST_ACCOUNTS, error);
  if (accounts == NULL)
    return false;
  filter_set_authors (pins->by_accounts, (const Pubkey *) accounts->data, accounts->len);
  return query_run (pins->by_accounts, snapshot, add_threads, pins->threads, error);
}

Pins *
pins_load (Store *store, State *state, GError **error)
{
  g_autoptr (Pins) pins = g_new0 (Pins, 1);
  pins->by_accounts = filter_new ();
  pins->threads = g_hash_table_new_full (bytes32_table_hash, bytes32_table_equal, g_free, NULL);

  g_autoptr (Snapshot) snapshot = store_snapshot (store, error);
  return snapshot != NULL && load (pins, snapshot, state, error) ? g_steal_pointer (&pins) : NULL;
}

void
pins_free (Pins *pins)
{
  g_clear_pointer (&pins->viewer, viewer_unref);
  g_clear_pointer (&pins->bookmarks, key_set_free);
  filter_unref (pins->by_accounts);
  g_hash_table_unref (pins->threads);
  g_free (pins);
}

const Viewer *
pins_get_viewer (const Pins *pins)
{
  return pins->viewer;
}

static bool
is_profile_or_list (uint16_t kind)
{
  return kind_is_replaceable (kind) || (kind >= KIND_FOLLOW_SET && kind <= LAST_SET_KIND);
}

static bool
is_in_pinned_thread (const Pins *pins, const Event *event)
{
  if (g_hash_table_size (pins->threads) == 0)
    return false;

  Bytes32 keys[MAX_THREAD_KEYS];
  for (size_t i = list_thread_keys (event, keys); i-- > 0;)
    if (g_hash_table_contains (pins->threads, &keys[i]))
      return true;
  return false;
}

bool
pins_hold (const Pins *pins, Snapshot *snapshot, const Event *event)
{
  return key_set_contains (pins->by_accounts->authors, &event->pubkey) ||
         key_set_contains (pins->bookmarks, &event->id) ||
         (is_profile_or_list (event->kind) && viewer_follows (pins->viewer, &event->pubkey)) ||
         rules_is_vanish_request (event) || snapshot_is_pinned (snapshot, event) ||
         is_in_pinned_thread (pins, event);
}
