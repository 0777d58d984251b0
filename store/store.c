#include "store/store.h"

#include <pthread.h>

#include "store/snapshot.h"

struct Store {
  char *directory;
  pthread_mutex_t lock;   /* unlike a GMutex, ThreadSanitizer can see it */
  Generation *generation; /* NULL until the store exists */
  bool belongs_to_writer;
};

Store *
store_new (const char *directory)
{
  Store *store = g_atomic_rc_box_new0 (Store);
  store->directory = g_canonicalize_filename (directory, NULL);
  pthread_mutex_init (&store->lock, NULL);
  return store;
}

static Generation *
open_for_reading (const char *root, uint64_t number, GError **error)
{
  g_autoptr (Generation) generation = generation_open (root, number, false, error);
  return generation != NULL && generation_open_index (generation, false, error)
             ? g_steal_pointer (&generation)
             : NULL;
}

/* The writer may retire a generation while we open it, or hide it from a listing by a rename. So a
 * failure, or finding none, counts only when the next listing gives the same number. */
static bool
move_to_latest (Store *store, GError **error)
{
  g_autoptr (GError) failure = NULL;
  for (uint64_t tried = UINT64_MAX, number;; tried = number) {
    if (!generation_find_latest (store->directory, &number, error))
      return false;
    if (number == tried)
      break;

    g_clear_error (&failure);
    Generation *latest = number != 0 ? open_for_reading (store->directory, number, &failure) : NULL;
    if (latest != NULL) {
      store->generation = latest;
      return true;
    }
  }

  if (failure == NULL)
    return true;
  g_propagate_error (error, g_steal_pointer (&failure));
  return false;
}

Store *
store_open (const char *directory, GError **error)
{
  g_autoptr (Store) store = store_new (directory);
  return move_to_latest (store, error) ? g_steal_pointer (&store) : NULL;
}

Store *
store_ref (Store *store)
{
  return g_atomic_rc_box_acquire (store);
}

static void
store_clear (void *data)
{
  Store *store = data;
  g_clear_pointer (&store->generation, generation_unref);
  pthread_mutex_destroy (&store->lock);
  g_free (store->directory);
}

void
store_unref (Store *store)
{
  g_atomic_rc_box_release_full (store, store_clear);
}

const char *
store_get_directory (const Store *store)
{
  return store->directory;
}

void
store_set_generation (Store *store, Generation *generation)
{
  pthread_mutex_lock (&store->lock);
  g_autoptr (Generation) previous = store->generation; /* closed outside the lock */
  store->generation = generation_ref (generation);
  store->belongs_to_writer = true;
  pthread_mutex_unlock (&store->lock);
  (void) previous;
}

/* Sets @out to a new reference, or to NULL if there is no store yet. */
static bool
get_generation (Store *store, Generation **out, GError **error)
{
  bool found = true;
  pthread_mutex_lock (&store->lock);
  if (!store->belongs_to_writer &&
      (store->generation == NULL || generation_is_retired (store->generation))) {
    g_clear_pointer (&store->generation, generation_unref);
    found = move_to_latest (store, error);
  }
  *out = store->generation != NULL ? generation_ref (store->generation) : NULL;
  pthread_mutex_unlock (&store->lock);
  return found;
}

Snapshot *
store_snapshot (Store *store, GError **error)
{
  g_autoptr (Generation) generation = NULL;
  return get_generation (store, &generation, error) ? snapshot_new (generation, error) : NULL;
}

Snapshot *
store_snapshot_existing (Store *store, GError **error)
{
  g_autoptr (Snapshot) snapshot = store_snapshot (store, error);
  if (snapshot == NULL || snapshot->generation != NULL)
    return g_steal_pointer (&snapshot);

  roost_set_error (error, ROOST_ERROR_NOT_FOUND, "there is no store in %s", store->directory);
  return NULL;
}

bool
store_get_stats (Store *store, StoreStats *out, GError **error)
{
  g_autoptr (Snapshot) snapshot = store_snapshot (store, error);
  if (snapshot == NULL)
    return false;
  *out = snapshot_get_stats (snapshot);
  return true;
}

uint64_t
store_get_size (Store *store)
{
  StoreStats stats;
  return store_get_stats (store, &stats, NULL) ? stats.log_bytes + stats.index_bytes : 0;
}
