#include "daemon/sync/saved.h"

#include <stdlib.h>

#include "store/event/json-string.h"

#define SPACE_POSITIONS STATE_OWN_PREFIX "positions" /* by the relay's URL */
#define SPACE_SYNC STATE_OWN_PREFIX "sync"
#define KEY_PROGRESS "progress"
#define KEY_DECLINED "declined"
#define PROGRESS_FORMAT "{si sI sI sI sI sI}"

enum {
  PROGRESS_VERSION = 1
};

struct Save {
  bool afresh;
  GHashTable *positions; /* URL to text */
  GBytes *declined;
  char *progress;
};

typedef struct {
  Puller *puller;
  GError *error;
} Loading;

static bool
load_relay (const StateEntry *entry, void *data)
{
  Loading *loading = data;
  g_autofree char *url = g_strndup (entry->key.data, entry->key.length);
  return peer_load (puller_get_peer (loading->puller, url), entry->value, &loading->error);
}

/* False unless @saved describes this very store, with nothing lost since. */
static bool
read_progress (Text saved, const StoreStats *stats, Progress *out)
{
  g_autoptr (json_t) object = json_parse (saved, NULL);
  int version = 0;
  json_int_t damaged_at = 0, last_arrival = 0, examined = 0, responded = 0, responded_at = 0;

  if (json_unpack (object, PROGRESS_FORMAT, "version", &version, "damaged_at", &damaged_at,
                   "last_arrival", &last_arrival, "examined", &examined, "responded", &responded,
                   "responded_at", &responded_at) != 0 ||
      damaged_at != stats->damaged_at || (uint64_t) last_arrival > stats->last_arrival)
    return false;
  *out = (Progress){ examined, responded, responded_at };
  return true;
}

bool
saved_load (State *state, const StoreStats *stats, Puller *puller, Progress *progress,
            bool *outdated, GError **error)
{
  g_autoptr (StateTxn) txn = state_begin_read (state, error);
  StateEntry entry, declined;
  if (txn == NULL || !state_txn_get (txn, SPACE_SYNC, KEY_PROGRESS, &entry, error) ||
      !state_txn_get (txn, SPACE_SYNC, KEY_DECLINED, &declined, error))
    return false;

  *progress = (Progress){ 0 };
  *outdated = entry.value.data != NULL && !read_progress (entry.value, stats, progress);
  if (*outdated)
    return true;
  if (declined.value.data != NULL)
    declined_load (puller_get_scope (puller)->declined, declined.value);

  Loading loading = { puller, NULL };
  if (!state_txn_foreach (txn, SPACE_POSITIONS, "", load_relay, &loading, error))
    return false;
  if (loading.error != NULL)
    g_propagate_error (error, loading.error);
  return loading.error == NULL;
}

Save *
save_new (Puller *puller, const StoreStats *stats, const Progress *progress, bool afresh)
{
  g_autoptr (json_t) object = json_pack (
      PROGRESS_FORMAT, "version", PROGRESS_VERSION, "damaged_at", (json_int_t) stats->damaged_at,
      "last_arrival", (json_int_t) stats->last_arrival, "examined", (json_int_t) progress->examined,
      "responded", (json_int_t) progress->responded, "responded_at",
      (json_int_t) progress->responded_at);

  Save *save = g_new (Save, 1);
  *save = (Save){ afresh, g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free),
                  declined_save (puller_get_scope (puller)->declined),
                  json_dumps (object, JSON_COMPACT) };

  const GPtrArray *peers = puller_get_peers (puller);
  for (unsigned i = 0; i < peers->len; i++) {
    Peer *peer = peers->pdata[i];
    char *text = peer_save (peer, afresh);
    if (text != NULL)
      g_hash_table_insert (save->positions, g_strdup (peer->url), text);
  }
  return save;
}

void
save_free (Save *save)
{
  g_hash_table_unref (save->positions);
  g_clear_pointer (&save->declined, g_bytes_unref);
  free (save->progress);
  g_free (save);
}

bool
save_has_positions (const Save *save)
{
  return save->afresh || save->declined != NULL || g_hash_table_size (save->positions) > 0;
}

static bool
put (StateTxn *txn, const char *space, const char *key, Text value, GError **error)
{
  return state_txn_set (txn, space, key, value, STATE_NEVER_EXPIRES, error);
}

bool
save_write (const Save *save, State *state, GError **error)
{
  g_autoptr (StateTxn) txn = state_begin_write (state, error);
  if (txn == NULL || (save->afresh && !state_txn_clear (txn, SPACE_POSITIONS, error)))
    return false;

  GHashTableIter iter;
  void *url, *text;
  for (g_hash_table_iter_init (&iter, save->positions);
       g_hash_table_iter_next (&iter, &url, &text);)
    if (!put (txn, SPACE_POSITIONS, url, text_of (text), error))
      return false;

  Text ids = { 0 };
  if (save->declined != NULL)
    ids.data = g_bytes_get_data (save->declined, &ids.length);
  return (ids.data == NULL || put (txn, SPACE_SYNC, KEY_DECLINED, ids, error)) &&
         put (txn, SPACE_SYNC, KEY_PROGRESS, text_of (save->progress), error) &&
         state_txn_commit (txn, error);
}
