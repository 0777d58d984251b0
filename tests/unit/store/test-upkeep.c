/* The size cap, pruning and backups. */
#include "tests/unit/store/helpers.h"

#include "store/event/json-string.h"
#include "store/event/kinds.h"
#include "store/state/lists.h"
#include "store/upkeep/backup.h"

#define KEY(author) TEST_HEX (test_pubkey (author))

enum {
  ACCOUNT,
  FORMER_ACCOUNT,
  FOLLOW,
  STRANGER,
  BYSTANDER,
  CAP = 1 << 20,
  FILLER_BYTES = 8000,
};

static const Provenance pulled = { ORIGIN_RELAY, 1 };
static const Provenance written = { ORIGIN_WEBSOCKET, 0 };
static const Provenance imported = { ORIGIN_LOCAL, 0 };

typedef struct {
  ScratchStore *scratch;
  State *state;
  GPtrArray *events;
} Fixture;

static void
set_up (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  fixture->scratch = scratch_store_new ();
  fixture->state = state_open (fixture->scratch->directory, NULL);
  fixture->events = event_list_new ();
  g_assert_true (
      state_publish_settings (fixture->state, test_pubkey (FORMER_ACCOUNT), NULL, 0, NULL));
  g_assert_true (state_publish_settings (fixture->state, test_pubkey (ACCOUNT),
                                         test_pubkey (FOLLOW), 1, NULL));
}

static void
tear_down (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  assert_sound (fixture->scratch->store);
  g_ptr_array_unref (fixture->events);
  state_unref (fixture->state);
  scratch_store_free (fixture->scratch);
}

static const Event *
add (Fixture *fixture, Provenance from, Event *event)
{
  add_from (fixture->scratch->writer, event, from);
  return keep (fixture->events, event);
}

/* Adds @percent of the cap in large reactions, a second apart. Returns the first one's place. */
static unsigned
fill (Fixture *fixture, Provenance from, unsigned author, int64_t since, int percent)
{
  unsigned first = fixture->events->len;
  g_autofree char *text = g_strnfill (FILLER_BYTES, 'x');
  for (int i = 0; i < CAP / 100 * percent / FILLER_BYTES; i++)
    add (fixture, from, test_event (KIND_REACTION, author, since + i, text, NULL));
  scratch_store_commit (fixture->scratch);
  return first;
}

static unsigned
count_held (const Fixture *fixture, unsigned first, unsigned end)
{
  unsigned held = 0;
  for (unsigned i = first; i < end; i++)
    held += holds (fixture->scratch->store, fixture->events->pdata[i]);
  return held;
}

static void
assert_maintenance (Fixture *fixture, uint64_t cap, const char *action)
{
  g_autoptr (json_t) result =
      run_chore (fixture->scratch->writer, fixture->state, chore_new_maintenance (cap));
  g_assert_cmpstr (json_string_value (json_object_get (result, "action")), ==, action);
}

static uint64_t
size_of (const Fixture *fixture)
{
  StoreStats stats = stats_of (fixture->scratch->store);
  return stats.log_bytes + stats.index_bytes;
}

static void
test_order_of_eviction (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  unsigned clients = fill (fixture, written, BYSTANDER, 1000, 30);
  unsigned follows = fill (fixture, pulled, FOLLOW, 2000, 30);
  assert_maintenance (fixture, CAP, "none");

  unsigned strangers = fill (fixture, pulled, STRANGER, 3000, 100), end = fixture->events->len;
  assert_maintenance (fixture, CAP, "compact");
  g_assert_cmpuint (size_of (fixture), <=, CAP);
  g_assert_cmpuint (count_held (fixture, clients, strangers), ==, strangers - clients);
  g_assert_cmpuint (count_held (fixture, strangers, end - 20), ==, 0);
  g_assert_cmpuint (count_held (fixture, end - 5, end), ==, 5);
  g_assert_cmpint (stats_of (fixture->scratch->store).evicted_until, ==, 1);

  assert_maintenance (fixture, CAP * 2 / 3, "compact");
  g_assert_cmpuint (count_held (fixture, clients, follows), ==, follows - clients);
  g_assert_cmpuint (count_held (fixture, strangers, end), ==, 0);
  unsigned evicted = strangers - follows - count_held (fixture, follows, strangers);
  g_assert_cmpuint (evicted, >, 0);
  g_assert_cmpuint (count_held (fixture, follows, follows + evicted), ==, 0);

  rebuild (fixture->scratch->writer, "reindex");
  g_assert_cmpint (stats_of (fixture->scratch->store).evicted_until, ==, 2000 + evicted - 1);
}

static void
add_pinned_events (Fixture *fixture)
{
  add (fixture, imported, test_event (KIND_NOTE, STRANGER, 1, "imported", NULL));
  const Event *both = add (fixture, pulled, test_event (KIND_NOTE, STRANGER, 2, "both", NULL));
  add_from (fixture->scratch->writer, both, imported);
  add (fixture, pulled, test_event (KIND_REACTION, FORMER_ACCOUNT, 3, "former", NULL));

  const Event *root = add (fixture, pulled, test_event (KIND_NOTE, STRANGER, 4, "root", NULL));
  add (fixture, pulled,
       test_event (KIND_NOTE, ACCOUNT, 5, "reply", "[['e','%s','','root']]", TEST_HEX (&root->id)));
  add (fixture, pulled,
       test_event (KIND_COMMENT, STRANGER, 6, "sibling", "[['E','%s'],['e','%s']]",
                   TEST_HEX (&root->id), KEY (99)));

  const Event *marked = add (fixture, pulled, test_event (KIND_NOTE, STRANGER, 7, "marked", NULL));
  g_assert_true (
      state_list_add (fixture->state, STATE_LIST_BOOKMARKS, TEST_HEX (&marked->id), NULL));
  add (fixture, pulled, test_event (KIND_PROFILE, FOLLOW, 8, "profile", NULL));
  add (fixture, pulled, test_event (KIND_FOLLOW_SET, FOLLOW, 9, "set", NULL));
  add (fixture, pulled, test_event (KIND_VANISH, 50, 10, "vanish", "[['relay','ALL_RELAYS']]"));

  const Event *regretted = add (fixture, pulled, test_event (KIND_NOTE, STRANGER, 1, "oops", NULL));
  add (fixture, imported, test_event (KIND_PROFILE, STRANGER, 1, "replaced", NULL));
  scratch_store_commit (fixture->scratch);
  add (fixture, pulled,
       test_event (KIND_DELETION, STRANGER, 11, "deletion", "[['e','%s']]",
                   TEST_HEX (&regretted->id)));
  add (fixture, pulled, test_event (KIND_PROFILE, STRANGER, 12, "successor", NULL));
}

static void
test_pins (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  add_pinned_events (fixture);
  add (fixture, pulled, test_event (KIND_NOTE, FOLLOW, 20, "note", NULL));
  add (fixture, pulled, test_event (KIND_PROFILE, BYSTANDER, 21, "unknown", NULL));
  add (fixture, pulled, test_event (KIND_DELETION, STRANGER, 22, "idle", "[['e','%s']]", KEY (99)));

  /* The second round shows that a compaction keeps the pins. */
  for (int round = 1; round <= 2; round++) {
    fill (fixture, written, BYSTANDER, 1000 * round, 150);
    assert_maintenance (fixture, CAP, "compact");
    assert_finds (fixture->scratch->store,
                  "successor deletion vanish set profile marked sibling reply root former both "
                  "imported",
                  "{'until':999}");
  }
}

static void
test_pinned_events_do_not_count (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  fill (fixture, imported, STRANGER, 1000, 200);
  fill (fixture, pulled, STRANGER, 2000, 60);
  assert_maintenance (fixture, CAP, "none");
}

static void
test_pinned_during_eviction (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  StoreWriter *writer = fixture->scratch->writer;
  fill (fixture, pulled, STRANGER, 1000, 200);
  const Event *reimported = fixture->events->pdata[0], *bookmarked = fixture->events->pdata[1];

  g_autoptr (Chore) chore = chore_new_maintenance (CAP);
  g_assert_true (chore_begin (chore, writer, NULL) &&
                 chore_work (chore, fixture->state, NULL, NULL));
  g_assert_cmpint (add_from (writer, reimported, imported), ==, STORE_DUPLICATE);
  g_assert_true (
      state_list_add (fixture->state, STATE_LIST_BOOKMARKS, TEST_HEX (&bookmarked->id), NULL));
  g_assert_true (chore_finish (chore, writer, NULL));

  g_assert_cmpuint (count_held (fixture, 0, 2), ==, 2);
  g_assert_cmpuint (count_held (fixture, 2, 50), ==, 0);
}

static void
test_dead_and_expired_bytes_go (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  g_autofree char *text = g_strnfill (100000, 'x');
  store_writer_set_time (fixture->scratch->writer, 100);
  for (int i = 0; i < 6; i++) {
    add (fixture, imported, test_event (KIND_FOLLOW_LIST, STRANGER, i, text, NULL));
    add (fixture, imported,
         test_event (KIND_REACTION, STRANGER, i, text, "[['expiration','200']]"));
  }
  scratch_store_commit (fixture->scratch);
  store_writer_set_time (fixture->scratch->writer, 0);

  assert_maintenance (fixture, 1 << 30, "compact");
  g_assert_cmpuint (stats_of (fixture->scratch->store).log_bytes, <, 101000);
  g_assert_cmpuint (stats_of (fixture->scratch->store).last_arrival, ==, 12);
  assert_maintenance (fixture, 1 << 30, "none");
}

static void
test_prune (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  const Event *note = add (fixture, imported, test_event (KIND_NOTE, STRANGER, 1, "oops", NULL));
  add (fixture, imported,
       test_event (KIND_DELETION, STRANGER, 2, "", "[['e','%s']]", TEST_HEX (&note->id)));
  add (fixture, imported, test_event (KIND_NOTE, FOLLOW, 3, "stays", NULL));
  fill (fixture, imported, STRANGER, 1000, 200);
  unsigned shown = fixture->events->len;
  uint64_t size = size_of (fixture);
  add (fixture, imported, test_event (KIND_NOTE, STRANGER, 4, "late", NULL));
  scratch_store_commit (fixture->scratch);

  g_autoptr (json_t) arguments =
      test_json ("{'filter':{'authors':['%s']},'last_arrival':%u}", KEY (STRANGER), shown);
  g_autoptr (json_t) result =
      run_chore (fixture->scratch->writer, NULL, chore_new_command ("prune", arguments, NULL));
  g_assert_cmpint (json_integer_value (json_object_get (result, "removed")), ==, shown - 2);
  g_assert_cmpuint (size_of (fixture), <, size / 10);
  assert_finds (fixture->scratch->store, "late stays", "{}");
  g_assert_cmpint (add_from (fixture->scratch->writer, note, pulled), ==, STORE_DELETED);
}

static void
test_relays_survive_compaction (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  const Event *note = add (fixture, pulled, test_event (KIND_NOTE, STRANGER, 1, "", NULL));
  for (const char *relay = "\3\1\2\3"; *relay != 0; relay++)
    add_from (fixture->scratch->writer, note, (Provenance){ ORIGIN_RELAY, (uint32_t) *relay });
  rebuild (fixture->scratch->writer, "compact");

  g_autoptr (Snapshot) snapshot = scratch_store_snapshot (fixture->scratch);
  g_assert_true (snapshot_find (snapshot, &note->id, &note, NULL));
  g_autoptr (GArray) relays = snapshot_list_relays (snapshot, note, NULL);
  static const uint32_t expected[] = { 1, 2, 3 };
  g_assert_cmpmem (relays->data, relays->len * sizeof (uint32_t), expected, sizeof expected);

  g_autoptr (GArray) kinds = snapshot_list_kinds (snapshot, NULL);
  g_assert_cmpuint (kinds->len, ==, 1);
  g_assert_cmpuint (g_array_index (kinds, KindTotal, 0).bytes, ==, note->head.size);
}

static void
test_backup (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  add (fixture, pulled, test_event (KIND_NOTE, FOLLOW, 1, "committed", NULL));
  scratch_store_commit (fixture->scratch);
  add (fixture, pulled, test_event (KIND_NOTE, FOLLOW, 2, "pending", NULL));

  g_autoptr (ScratchDir) directory = scratch_dir_new ();
  g_assert_true (backup_store (fixture->scratch->store, fixture->state, directory, NULL));
  g_assert_false (backup_store (fixture->scratch->store, fixture->state, directory, NULL));

  g_autoptr (Store) copy = store_open (directory, NULL);
  assert_finds (copy, "committed", "{}");
  assert_sound (copy);
  g_autoptr (State) state = state_open (directory, NULL);
  g_autoptr (GPtrArray) accounts = state_list_get (state, STATE_LIST_ACCOUNTS, NULL);
  g_assert_cmpuint (accounts->len, ==, 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
#define ADD(name, test) g_test_add ("/upkeep/" name, Fixture, NULL, set_up, test, tear_down)
  ADD ("order-of-eviction", test_order_of_eviction);
  ADD ("pins", test_pins);
  ADD ("pinned-events-do-not-count", test_pinned_events_do_not_count);
  ADD ("pinned-during-eviction", test_pinned_during_eviction);
  ADD ("dead-and-expired-bytes-go", test_dead_and_expired_bytes_go);
  ADD ("prune", test_prune);
  ADD ("relays-survive-compaction", test_relays_survive_compaction);
  ADD ("backup", test_backup);
  return g_test_run ();
}
