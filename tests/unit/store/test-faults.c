/* One life of a store, with the power cut before each step, and with each step failing in turn. */
#include "tests/unit/store/helpers.h"

#include <errno.h>

#include "store/event/kinds.h"
#include "store/index/key-batch.h"
#include "tests/unit/store/faulty-disk.h"

enum {
  ROUNDS = 6,
  NOTES_A_ROUND = 12,
  EVENTS_A_ROUND = NOTES_A_ROUND + 2,
};

typedef struct {
  GPtrArray *events;
  GRand *random;
  StoreWriter *writer;
  unsigned rounds_sent, rounds_acknowledged;
  unsigned failures;
} Life;

/* Each round has notes, a new profile, and a deletion of the previous round's first note. The
 * first profile has so many keys that adding and removing them are steps of their own. */
static GPtrArray *
make_events (void)
{
  GPtrArray *events = event_list_new ();
  g_autofree char *text = g_strnfill (300, 'x');
  g_autoptr (GString) many_tags = g_string_new (NULL);
  for (int i = 0; i < 2100; i++)
    g_string_append_printf (many_tags, "['t','%d'],", i);

  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < NOTES_A_ROUND; i++)
      keep (events, test_event (KIND_NOTE, 1, events->len, text, "[['t','%d']]", i));
    keep (events,
          test_event (KIND_PROFILE, 1, round, "{}", "[%s[]]", round == 0 ? many_tags->str : ""));
    const Event *victim = events->pdata[MAX (round - 1, 0) * EVENTS_A_ROUND];
    keep (events, test_event (KIND_DELETION, 1, round, "", "[['e','%s']]",
                              round > 0 ? TEST_HEX (&victim->id) : ""));
  }
  return events;
}

static void
assert_nothing_lost (const Life *life, Store *store)
{
  for (unsigned i = 0; i < life->rounds_acknowledged * EVENTS_A_ROUND; i++) {
    unsigned next_round = i / EVENTS_A_ROUND + 1, place = i % EVENTS_A_ROUND;
    bool dies = place == 0 || place == NOTES_A_ROUND;
    if (!dies || next_round >= life->rounds_sent)
      g_assert_true (holds (store, life->events->pdata[i]));
    else if (next_round < life->rounds_acknowledged)
      g_assert_false (holds (store, life->events->pdata[i]));
  }
  g_assert_cmpint (stats_of (store).damaged_at, ==, 0);
  assert_sound (store);
}

static void
survive_power_cut (const Life *life, GRand *random)
{
  g_autoptr (ScratchDir) image = scratch_dir_new ();
  faulty_disk_cut_power (image, random);

  g_autoptr (GError) error = NULL;
  g_autofree char *directory = g_build_filename (image, "store", NULL);
  g_autoptr (StoreWriter) writer = store_writer_open (directory, &error);
  g_assert_no_error (error);
  assert_nothing_lost (life, store_writer_get_store (writer));
}

static void
survive_clean_cut (void *life)
{
  survive_power_cut (life, NULL);
}

static void
survive_power_cuts (void *data)
{
  const Life *life = data;
  survive_power_cut (life, NULL);
  survive_power_cut (life, life->random);
  survive_power_cut (life, life->random);
}

/* A failure must name its cause, and leave all that was acknowledged readable. */
static bool
went_well (Life *life, GError **error)
{
  if (*error == NULL)
    return true;

  g_assert_true (strstr ((*error)->message, g_strerror (ENOSPC)) != NULL ||
                 strstr ((*error)->message, g_strerror (EIO)) != NULL ||
                 strstr ((*error)->message, "repaired meanwhile") != NULL);
  g_assert_cmpuint (++life->failures, ==, 1);
  g_clear_error (error);
  return false;
}

static void
open_writer (Life *life, const char *directory)
{
  g_autoptr (GError) error = NULL;
  g_clear_pointer (&life->writer, store_writer_free);
  do
    life->writer = store_writer_open (directory, &error);
  while (!went_well (life, &error));
}

static void
send_round (Life *life)
{
  unsigned first = life->rounds_sent++ * EVENTS_A_ROUND;
  for (unsigned i = first; i < first + EVENTS_A_ROUND; i++)
    add_from (life->writer, life->events->pdata[i], (Provenance){ ORIGIN_LOCAL, 0 });
}

static void
commit (Life *life)
{
  g_autoptr (GError) error = NULL;
  do
    store_writer_commit (life->writer, &error);
  while (!went_well (life, &error));
  life->rounds_acknowledged = life->rounds_sent;
}

static void
rebuild_during_round (Life *life, RebuildMode mode)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Rebuild) rebuild = store_writer_begin_rebuild (life->writer, mode, &error);
  bool is_running = rebuild != NULL && rebuild_run (rebuild, NULL, &error);
  send_round (life);
  if (is_running)
    store_writer_finish_rebuild (life->writer, rebuild, &error);
  went_well (life, &error);
  commit (life);
}

static unsigned
live (Life *life, FaultPlan plan)
{
  g_autoptr (ScratchDir) disk = scratch_dir_new ();
  g_autofree char *directory = g_build_filename (disk, "store", NULL);
  life->rounds_sent = life->rounds_acknowledged = life->failures = 0;
  plan.data = life;
  faulty_disk_start (disk, &plan);

  open_writer (life, directory);
  send_round (life);
  commit (life);
  send_round (life);
  commit (life);
  rebuild_during_round (life, REBUILD_COMPACT);
  rebuild_during_round (life, REBUILD_REINDEX);

  /* A crash between the log's sync and the commit, which the next writer makes up for. */
  send_round (life);
  g_autoptr (GError) error = NULL;
  g_autoptr (Rebuild) syncs_the_log = store_writer_begin_rebuild (life->writer, 0, &error);
  g_clear_pointer (&syncs_the_log, rebuild_free);
  went_well (life, &error);
  open_writer (life, directory);
  life->rounds_sent--;
  send_round (life);
  commit (life);
  send_round (life);
  commit (life);

  assert_nothing_lost (life, store_writer_get_store (life->writer));
  g_clear_pointer (&life->writer, store_writer_free);
  faulty_disk_look_away (survive_clean_cut, life);
  return faulty_disk_stop ();
}

static void
test_power_cuts (void)
{
  g_autoptr (GPtrArray) events = make_events ();
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  Life life = { .events = events, .random = random };
  for (int left = g_getenv ("ROOST_TEST_LONG") != NULL ? 50 : 1; left > 0; left--)
    g_assert_cmpuint (live (&life, (FaultPlan){ .before_step = survive_power_cuts }), >, 50);
}

static void
test_each_step_fails (const void *failure)
{
  g_autoptr (GPtrArray) events = make_events ();
  Life life = { .events = events };
  unsigned reported = 0, step = 1;
  for (; live (&life, (FaultPlan){ step, GPOINTER_TO_INT (failure), NULL, NULL }) >= step; step++)
    reported += life.failures;

  /* The rest are mended on the spot, or are steps that nothing depends on. */
  g_assert_cmpuint (reported, >, step / 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  /* The many tags then take several transactions, as the keys of an import do. */
  key_batch_max_dirty_blocks = 8;
  g_test_add_func ("/faults/power-cut-before-each-step", test_power_cuts);
  g_test_add_data_func ("/faults/each-step-finds-the-disk-full", GINT_TO_POINTER (ENOSPC),
                        test_each_step_fails);
  g_test_add_data_func ("/faults/each-step-has-an-io-error", GINT_TO_POINTER (EIO),
                        test_each_step_fails);
  return g_test_run ();
}
