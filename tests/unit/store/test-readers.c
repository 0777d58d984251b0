/* Readers in other processes, while the writer commits, compacts and reindexes. */
#include "tests/unit/store/helpers.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "store/event/kinds.h"
#include "store/query/query.h"
#include "store/system/watch.h"

enum {
  ROUNDS = 24,
  NOTES_A_ROUND = 20,
};

static void
await_ready (GSubprocess *reader)
{
  char ready;
  g_assert_cmpint (
      g_input_stream_read (g_subprocess_get_stdout_pipe (reader), &ready, 1, NULL, NULL), ==, 1);
}

/* Readers are this program again, since LMDB's handles may not cross a fork. */
static GSubprocess *
start_reader (const char *role, const char *directory)
{
  GSubprocess *reader = g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL, "/proc/self/exe",
                                          role, directory, NULL);
  await_ready (reader);
  return reader;
}

static void
say_ready (void)
{
  g_assert_cmpint (write (STDOUT_FILENO, "!", 1), ==, 1);
}

/* Round N leaves the notes dated 1 to N * NOTES_A_ROUND, and a profile dated N. */
static void
write_round (StoreWriter *writer, int round)
{
  for (int i = 0; i <= NOTES_A_ROUND; i++) {
    g_autoptr (Event) event = i < NOTES_A_ROUND
                                  ? test_event (KIND_NOTE, 1, round * NOTES_A_ROUND - i, "", NULL)
                                  : test_event (KIND_PROFILE, 1, round, "", NULL);
    add_from (writer, event, (Provenance){ ORIGIN_LOCAL, 0 });
  }
  g_assert_true (store_writer_commit (writer, NULL));
}

/* Reads all notes, a few to a snapshot. Returns the round that the first snapshot showed. */
static int64_t
read_all (Store *store)
{
  g_autoptr (Filter) filter = test_filter ("{'kinds':[1]}");
  g_autoptr (Query) query = query_new (&filter, 1);
  int64_t round = -1, expected = 0;

  for (QueryStatus status = QUERY_PAUSED; status != QUERY_DONE;) {
    g_autoptr (GError) error = NULL;
    g_autoptr (Snapshot) snapshot = store_snapshot (store, &error);
    g_assert_no_error (error);
    const Event *event;
    if (round < 0) {
      snapshot_find_address (snapshot, KIND_PROFILE, test_pubkey (1), (Text){ 0 }, &event, &error);
      round = event != NULL ? event->created_at : 0;
      expected = round * NOTES_A_ROUND;
    }
    for (int i = 0; i < 7 && status != QUERY_DONE; i++) {
      status = query_next (query, snapshot, &event, &error);
      g_assert_no_error (error);
      if (status == QUERY_FOUND)
        g_assert_cmpint (event->created_at, ==, expected--);
    }
  }
  g_assert_cmpint (expected, ==, 0);
  return round;
}

static int
query_without_pause (const char *directory)
{
  g_autoptr (Store) store = store_open (directory, NULL);
  say_ready ();
  for (int64_t round = 0, previous = 0; round < ROUNDS; previous = round) {
    round = read_all (store);
    g_assert_cmpint (round, >=, previous);
    if (round > previous)
      say_ready ();
  }
  return 0;
}

static void
test_through_generations (void)
{
  g_autoptr (ScratchDir) directory = scratch_dir_new ();
  g_autoptr (GSubprocess) reader = start_reader ("--query", directory);
  g_autoptr (StoreWriter) writer = store_writer_open (directory, NULL);
  for (int round = 1; round <= ROUNDS; round++) {
    rebuild (writer, round % 2 == 0 ? "compact" : "reindex");
    write_round (writer, round);
    await_ready (reader); /* so it has read in every generation, however slow it is */
  }
  g_assert_true (g_subprocess_wait_check (reader, NULL, NULL));
}

static int
hold_a_snapshot (const char *directory)
{
  g_autoptr (Store) store = store_open (directory, NULL);
  g_autoptr (Snapshot) snapshot = store_snapshot (store, NULL);
  g_assert_nonnull (snapshot);
  say_ready ();
  return pause ();
}

static void
test_killed_readers (void)
{
  g_autoptr (ScratchStore) scratch = scratch_store_new ();
  for (int i = 1; i <= 200; i++) {
    g_autoptr (GSubprocess) reader = start_reader ("--hold", scratch->directory);
    g_subprocess_force_exit (reader);
    g_assert_true (g_subprocess_wait (reader, NULL, NULL));

    g_autoptr (Event) note = test_event (KIND_NOTE, 1, i, "", NULL);
    scratch_store_add (scratch, note);
    scratch_store_commit (scratch);
  }
  /* Were their transactions not cleared, each commit would add some 40 KB. */
  g_assert_cmpuint (stats_of (scratch->store).index_bytes, <, 1 << 20);
}

static void
set_true (void *flag)
{
  *(bool *) flag = true;
}

static void
test_watch (void)
{
  g_autoptr (ScratchStore) scratch = scratch_store_new ();
  bool was_told = false;
  g_autoptr (Watch) watch = watch_new (scratch->directory, WATCH_EVENTS, set_true, &was_told, NULL);
  g_assert_nonnull (watch);

  scratch_store_commit (scratch);
  watch_touch (scratch->directory, WATCH_STATE);
  g_main_context_iteration (NULL, true);
  g_assert_false (was_told);

  write_round (scratch->writer, 1);
  while (!was_told)
    g_main_context_iteration (NULL, true);
}

int
main (int argc, char **argv)
{
  if (argc == 3 && g_str_equal (argv[1], "--query"))
    return query_without_pause (argv[2]);
  if (argc == 3 && g_str_equal (argv[1], "--hold"))
    return hold_a_snapshot (argv[2]);

  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/readers/through-generations", test_through_generations);
  g_test_add_func ("/readers/killed", test_killed_readers);
  g_test_add_func ("/readers/watch", test_watch);
  return g_test_run ();
}
