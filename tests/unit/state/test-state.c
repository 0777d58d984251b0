#include <glib/gstdio.h>
#include <lmdb.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "store/state/state.h"
#include "tests/support/support.h"

typedef struct {
  ScratchDir *directory;
  State *state;
} World;

static void
set_up (World *world, const void *unused G_GNUC_UNUSED)
{
  world->directory = scratch_dir_new ();
  world->state = state_open (world->directory, NULL);
  g_assert_nonnull (world->state);
}

static void
tear_down (World *world, const void *unused G_GNUC_UNUSED)
{
  state_unref (world->state);
  scratch_dir_free (world->directory);
}

static void
assert_value (State *state, const char *space, const char *key, const char *expected)
{
  g_autofree char *value = NULL;
  g_assert_true (state_get (state, space, key, &value, NULL));
  g_assert_cmpstr (value, ==, expected);
}

static GStatBuf
stat_data_file (const World *world)
{
  g_autofree char *path = g_build_filename (world->directory, "state", "data.mdb", NULL);
  GStatBuf status;
  g_assert_no_errno (g_stat (path, &status));
  return status;
}

static bool
append_key (const StateEntry *entry, void *keys)
{
  g_string_append_c (g_string_append_len (keys, entry->key.data, (gssize) entry->key.length), ' ');
  return true;
}

static void
assert_keys (StateTxn *txn, const char *space, const char *from, const char *expected)
{
  g_autoptr (GString) keys = g_string_new (NULL);
  g_assert_true (state_txn_foreach (txn, space, from, append_key, keys, NULL));
  g_assert_cmpstr (keys->str, ==, expected);
}

static void
test_reading_creates_nothing (World *world, const void *unused G_GNUC_UNUSED)
{
  assert_value (world->state, "a", "k", NULL);
  g_autoptr (StateTxn) txn = state_begin_read (world->state, NULL);
  assert_keys (txn, "a", "", "");
  g_autoptr (GDir) listing = g_dir_open (world->directory, 0, NULL);
  g_assert_null (g_dir_read_name (listing));
}

static void
test_transactions (World *world, const void *unused G_GNUC_UNUSED)
{
  g_assert_true (state_set (world->state, "a", "bc", "", NULL));
  g_assert_true (state_set (world->state, "ab", "c", "other", NULL));
  assert_value (world->state, "a", "bc", "");
  g_assert_cmpint (stat_data_file (world).st_mode & 0777, ==, 0600);

  g_autoptr (StateTxn) earlier = state_begin_read (world->state, NULL);
  for (int commits = 0; commits < 2; commits++) {
    g_autoptr (StateTxn) txn = state_begin_write (world->state, NULL);
    assert_keys (txn, "a", "", "bc ");
    g_assert_true (state_txn_clear (txn, "a", NULL));
    g_assert_true (state_txn_set (txn, "a", "y", (Text){ "1\0002", 3 }, STATE_NEVER_EXPIRES, NULL));
    g_assert_true (state_txn_set (txn, "a", "x", text_of ("3"), STATE_NEVER_EXPIRES, NULL));
    g_assert_true (!commits || state_txn_commit (txn, NULL));
  }
  assert_keys (earlier, "a", "", "bc ");

  g_autoptr (StateTxn) later = state_begin_read (world->state, NULL);
  assert_keys (later, "a", "", "x y ");
  assert_keys (later, "a", "xx", "y ");
  assert_keys (later, "ab", "", "c ");
  StateEntry entry;
  g_assert_true (state_txn_get (later, "a", "y", &entry, NULL));
  g_assert_cmpmem (entry.value.data, entry.value.length, "1\0002", 3);
}

static void
test_long_keys (World *world, const void *unused G_GNUC_UNUSED)
{
  g_autofree char *space = g_strnfill (STATE_MAX_NAMESPACE_BYTES, 'n');
  static const size_t lengths[] = { 0, STATE_ORDERED_BYTES, STATE_ORDERED_BYTES + 1, 5000,
                                    STATE_MAX_KEY_BYTES };
  for (size_t i = 0; i < G_N_ELEMENTS (lengths); i++) {
    g_autofree char *key = g_strnfill (lengths[i], 'k');
    g_autofree char *listed = g_strconcat (key, " ", NULL);
    assert_value (world->state, space, key, NULL);
    g_autoptr (StateTxn) txn = state_begin_write (world->state, NULL);
    g_assert_true (state_txn_clear (txn, space, NULL));
    g_assert_true (state_txn_set (txn, space, key, text_of ("v"), INT64_MAX, NULL));
    assert_keys (txn, space, "", listed);
    g_assert_true (state_txn_commit (txn, NULL));
    assert_value (world->state, space, key, "v");
  }

  g_autofree char *too_long = g_strnfill (STATE_MAX_KEY_BYTES + 1, 'k');
  g_autoptr (GError) error = NULL;
  g_assert_false (state_set (world->state, "a", too_long, "v", &error));
  g_assert_error (error, ROOST_ERROR, ROOST_ERROR_LIMIT);
}

static void
set_until (State *state, const char *key, const char *value, int64_t expires_at)
{
  g_autoptr (StateTxn) txn = state_begin_write (state, NULL);
  g_assert_true (state_txn_set (txn, "a", key, text_of (value), expires_at, NULL));
  g_assert_true (state_txn_commit (txn, NULL));
}

static void
test_expiry (World *world, const void *unused G_GNUC_UNUSED)
{
  state_set_time (world->state, 100);
  set_until (world->state, "gone", "1", 110);
  set_until (world->state, "renewed", "1", 110);
  set_until (world->state, "renewed", "2", STATE_NEVER_EXPIRES);
  state_set_time (world->state, 109);
  assert_value (world->state, "a", "gone", "1");
  state_set_time (world->state, 110);
  assert_value (world->state, "a", "gone", NULL);

  /* Turning the clock back shows that the next write has really removed it. */
  set_until (world->state, "later", "3", 111);
  state_set_time (world->state, 100);
  g_autoptr (StateTxn) txn = state_begin_read (world->state, NULL);
  assert_keys (txn, "a", "", "later renewed ");
}

static void
test_copy (World *world, const void *unused G_GNUC_UNUSED)
{
  g_autoptr (ScratchDir) backup = scratch_dir_new ();
  g_assert_true (state_set (world->state, "a", "k", "then", NULL));
  g_assert_true (state_copy (world->state, backup, NULL));
  g_assert_true (state_set (world->state, "a", "k", "now", NULL));
  g_assert_false (state_copy (world->state, backup, NULL));
  g_autoptr (State) copy = state_open (backup, NULL);
  assert_value (copy, "a", "k", "then");
}

static void
test_newer_format (World *world, const void *unused G_GNUC_UNUSED)
{
  g_assert_true (state_set (world->state, "a", "k", "v", NULL));
  g_clear_pointer (&world->state, state_unref);

  g_autofree char *path = g_build_filename (world->directory, "state", NULL);
  MDB_env *env;
  MDB_txn *txn;
  MDB_dbi table;
  uint32_t format = 2;
  g_assert_cmpint (mdb_env_create (&env), ==, 0);
  g_assert_cmpint (mdb_env_open (env, path, 0, 0600), ==, 0);
  g_assert_cmpint (mdb_txn_begin (env, NULL, 0, &txn), ==, 0);
  g_assert_cmpint (mdb_dbi_open (txn, NULL, 0, &table), ==, 0);
  g_assert_cmpint (
      mdb_put (txn, table, &(MDB_val){ 1, (char[]){ 'm' } }, &(MDB_val){ 4, &format }, 0), ==, 0);
  g_assert_cmpint (mdb_txn_commit (txn), ==, 0);
  mdb_env_close (env);

  g_autoptr (GError) error = NULL;
  g_assert_null (state_open (world->directory, &error));
  g_assert_error (error, ROOST_ERROR, ROOST_ERROR_UNSUPPORTED);
}

/* The child opens the state before its parent does, as an environment must not cross a fork. */
static void
test_killed_reader (World *world, const void *unused G_GNUC_UNUSED)
{
  int ready[2];
  g_assert_no_errno (pipe (ready));
  pid_t child = fork ();
  if (child == 0) {
    if (state_set (world->state, "a", "k", "child", NULL) &&
        state_begin_read (world->state, NULL) != NULL && write (ready[1], "", 1) == 1)
      pause ();
    _exit (1);
  }
  close (ready[1]);
  char byte;
  g_assert_cmpint (read (ready[0], &byte, 1), ==, 1);
  close (ready[0]);
  assert_value (world->state, "a", "k", "child");
  kill (child, SIGKILL);
  waitpid (child, NULL, 0);

  enum {
    VALUE_BYTES = 200000,
    WRITES = 30
  };
  g_autofree char *value = g_strnfill (VALUE_BYTES, 'v');
  for (int i = 0; i < WRITES; i++)
    g_assert_true (state_set (world->state, "a", "k", value, NULL));
  g_assert_cmpint (stat_data_file (world).st_size, <, VALUE_BYTES * WRITES / 2);
}

int
main (int argc, char **argv)
{
  static const struct {
    const char *name;
    void (*run) (World *world, const void *unused);
  } tests[] = {
    { "/state/reading-creates-nothing", test_reading_creates_nothing },
    { "/state/transactions", test_transactions },
    { "/state/long-keys", test_long_keys },
    { "/state/expiry", test_expiry },
    { "/state/newer-format-is-refused", test_newer_format },
    { "/state/killed-reader-pins-no-pages", test_killed_reader },
    { "/state/copy", test_copy },
  };
  g_test_init (&argc, &argv, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (tests); i++)
    g_test_add (tests[i].name, World, NULL, set_up, tests[i].run, tear_down);
  return g_test_run ();
}
