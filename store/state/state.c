#include "store/state/state-private.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "store/system/disk.h"
#include "store/system/environment.h"
#include "store/system/unix-time.h"
#include "store/system/watch.h"

#define STATE_FOLDER "state"
#define DATA_FILE "data.mdb"
#define LOCK_FILE "lock.mdb"

enum {
  STATE_FORMAT = 1,
  STATE_MAX_GIB = 4,
  MAX_READERS = 510,
  OPEN_ATTEMPTS = 5,
};

/* The format comes first in every version, so that a newer one is recognised. */
typedef struct {
  uint32_t format;
  uint32_t unused;
  uint64_t revision;
} Summary;

struct State {
  char *directory; /* the store's */
  char *path;
  GMutex opening;
  MDB_env *env; /* atomic; NULL until the state exists */
  int64_t fixed_time;
};

bool
state_check (int result, GError **error)
{
  if (result == MDB_SUCCESS)
    return true;
  if (result == MDB_MAP_FULL)
    return roost_fail (error, ROOST_ERROR_LIMIT, "the user state holds at most %d GiB",
                       STATE_MAX_GIB);
  if (result > 0)
    return roost_fail_errno (error, result, "cannot use the user state");
  if (result == MDB_READERS_FULL)
    return roost_fail (error, ROOST_ERROR_LIMIT, "over %d reads are under way", MAX_READERS);
  return state_fail_damaged (error);
}

static bool
attach_locked (State *state, bool create, GError **error)
{
  g_autofree char *data_file = g_build_filename (state->path, DATA_FILE, NULL);
  bool exists = access (data_file, F_OK) == 0 || errno != ENOENT;
  if (!exists && !create)
    return true;
  g_autofree char *lock_file = g_build_filename (state->path, LOCK_FILE, NULL);
  if (!disk_make_directory (state->path, error) ||
      !environment_prepare_lock (lock_file, MAX_READERS, error))
    return false;

  /* Opening can fail while another process is closing the same environment. */
  EnvironmentShape shape = { .map_size = (size_t) STATE_MAX_GIB << 30, .readers = MAX_READERS };
  MDB_env *env = NULL;
  int result = environment_open (state->path, &shape, &env);
  for (int attempt = 1; result != MDB_SUCCESS && attempt < OPEN_ATTEMPTS; attempt++) {
    g_usleep (1000);
    result = environment_open (state->path, &shape, &env);
  }
  if (!state_check (result, error))
    return false;

  g_atomic_pointer_set (&state->env, env);
  return exists || (disk_sync_directory (state->path, error) &&
                    disk_sync_directory (state->directory, error));
}

/* Sets @out to the environment, or to NULL if there is none and we are not to @create it. */
static bool
attach (State *state, bool create, MDB_env **out, GError **error)
{
  if (g_atomic_pointer_get (&state->env) == NULL) {
    g_mutex_lock (&state->opening);
    bool attached = state->env != NULL || attach_locked (state, create, error);
    g_mutex_unlock (&state->opening);
    if (!attached)
      return false;
  }
  *out = g_atomic_pointer_get (&state->env);
  return true;
}

State *
state_open (const char *directory, GError **error)
{
  g_autoptr (State) state = g_atomic_rc_box_new0 (State);
  state->directory = g_strdup (directory);
  state->path = g_build_filename (directory, STATE_FOLDER, NULL);
  g_mutex_init (&state->opening);

  uint64_t revision; /* reading it checks the format */
  return state_get_revision (state, &revision, error) ? g_steal_pointer (&state) : NULL;
}

State *
state_ref (State *state)
{
  return g_atomic_rc_box_acquire (state);
}

static void
clear_state (void *data)
{
  State *state = data;
  g_clear_pointer (&state->env, mdb_env_close);
  g_mutex_clear (&state->opening);
  g_free (state->directory);
  g_free (state->path);
}

void
state_unref (State *state)
{
  if (state != NULL)
    g_atomic_rc_box_release_full (state, clear_state);
}

void
state_set_time (State *state, int64_t now)
{
  state->fixed_time = now;
}

bool
state_copy (State *state, const char *directory, GError **error)
{
  MDB_env *env;
  if (!attach (state, false, &env, error))
    return false;
  if (env == NULL)
    return true;

  g_autofree char *path = g_build_filename (directory, STATE_FOLDER, NULL);
  g_autofree char *name = g_build_filename (path, DATA_FILE, NULL);
  if (!disk_make_directory (path, error))
    return false;
  int fd = open (name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (fd < 0)
    return roost_fail_errno (error, errno, "cannot create %s", name);

  int result = mdb_env_copyfd2 (env, fd, MDB_CP_COMPACT);
  if (result == MDB_SUCCESS && fsync (fd) != 0)
    result = errno;
  close (fd);
  if (result != MDB_SUCCESS)
    g_unlink (name);
  return state_check (result, error) && disk_sync_directory (path, error) &&
         disk_sync_directory (directory, error);
}

static MDB_val
summary_key (void)
{
  static const char key = STATE_KEY_SUMMARY;
  return (MDB_val){ sizeof key, (void *) &key };
}

static bool
read_summary (StateTxn *txn, GError **error)
{
  MDB_val key = summary_key (), value;
  int result = mdb_get (txn->lmdb, txn->table, &key, &value);
  txn->unmarked = result == MDB_NOTFOUND;
  if (result != MDB_SUCCESS)
    return txn->unmarked || state_check (result, error);

  Summary summary = { 0 };
  memcpy (&summary, value.mv_data, MIN (value.mv_size, sizeof summary));
  if (summary.format > STATE_FORMAT)
    return roost_fail (error, ROOST_ERROR_UNSUPPORTED,
                       "the user state in %s is from a newer version of Roost", txn->state->path);
  if (value.mv_size != sizeof summary)
    return state_fail_damaged (error);
  txn->revision = summary.revision;
  return true;
}

static StateTxn *
begin (State *state, bool write, GError **error)
{
  MDB_env *env;
  if (!attach (state, write, &env, error))
    return NULL;

  g_autoptr (StateTxn) txn = g_new0 (StateTxn, 1);
  txn->state = state;
  if (env == NULL)
    return g_steal_pointer (&txn);

  if (!state_check (environment_begin (env, write, &txn->lmdb), error) ||
      !state_check (mdb_dbi_open (txn->lmdb, NULL, 0, &txn->table), error) ||
      !read_summary (txn, error))
    return NULL;

  txn->now = state->fixed_time != 0 ? state->fixed_time : unix_time_now ();
  return g_steal_pointer (&txn);
}

StateTxn *
state_begin_read (State *state, GError **error)
{
  return begin (state, false, error);
}

StateTxn *
state_begin_write (State *state, GError **error)
{
  g_autoptr (StateTxn) txn = begin (state, true, error);
  return txn != NULL && state_txn_drop_expired (txn, error) ? g_steal_pointer (&txn) : NULL;
}

bool
state_txn_commit (StateTxn *txn, GError **error)
{
  if (txn->announced || txn->unmarked) {
    Summary summary = { .format = STATE_FORMAT, .revision = txn->revision + txn->announced };
    MDB_val key = summary_key (), value = { sizeof summary, &summary };
    if (!state_check (mdb_put (txn->lmdb, txn->table, &key, &value, 0), error))
      return false;
  }

  if (!state_check (environment_commit (g_steal_pointer (&txn->lmdb)), error))
    return false;
  if (txn->announced)
    watch_touch (txn->state->directory, WATCH_STATE);
  return true;
}

void
state_txn_free (StateTxn *txn)
{
  if (txn != NULL)
    g_clear_pointer (&txn->lmdb, mdb_txn_abort);
  g_free (txn);
}

void
state_txn_announce (StateTxn *txn)
{
  txn->announced = true;
}

int64_t
state_txn_get_time (const StateTxn *txn)
{
  return txn->now;
}

bool
state_get_revision (State *state, uint64_t *out, GError **error)
{
  g_autoptr (StateTxn) txn = state_begin_read (state, error);
  if (txn == NULL)
    return false;
  *out = txn->revision;
  return true;
}
