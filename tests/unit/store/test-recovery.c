/* Opening a store whose files are not as the last writer left them. */
#include "tests/unit/store/helpers.h"

#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>

#include "store/event/json-string.h"
#include "store/event/kinds.h"
#include "store/index/kind-totals.h"
#include "store/log/log.h"
#include "store/query/query.h"
#include "store/snapshot.h"
#include "store/upkeep/check.h"

enum {
  NOTES = 20,
};

typedef struct {
  ScratchDir *directory;
  GPtrArray *notes;
  char *log, *index;
  off_t offsets[NOTES + 1];
  StoreWriter *writer;
  Store *store;
} Fixture;

static void
reopen (Fixture *fixture)
{
  g_autoptr (GError) error = NULL;
  fixture->writer = store_writer_open (fixture->directory, &error);
  g_assert_no_error (error);
  fixture->store = store_writer_get_store (fixture->writer);
}

static void
close_writer (Fixture *fixture)
{
  g_clear_pointer (&fixture->writer, store_writer_free);
}

static void
set_up (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  fixture->directory = scratch_dir_new ();
  fixture->notes = event_list_new ();
  reopen (fixture);
  fixture->offsets[0] = LOG_FIRST_OFFSET;
  for (int i = 0; i < NOTES; i++) {
    const Event *note = keep (fixture->notes, test_event (KIND_NOTE, 1, i, "some words", NULL));
    add_from (fixture->writer, note, (Provenance){ ORIGIN_RELAY, 1 });
    fixture->offsets[i + 1] = fixture->offsets[i] + note->head.size;
  }
  g_assert_true (store_writer_commit (fixture->writer, NULL));
  close_writer (fixture);
  fixture->log = generation_file (fixture->directory, "events.log");
  fixture->index = generation_file (fixture->directory, "index.mdb");
}

static void
tear_down (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  close_writer (fixture);
  g_free (fixture->log);
  g_free (fixture->index);
  g_ptr_array_unref (fixture->notes);
  scratch_dir_free (fixture->directory);
}

static void
overwrite (const char *path, off_t offset, const void *bytes, size_t size)
{
  int fd = open (path, O_WRONLY);
  g_assert_cmpint (pwrite (fd, bytes, size, offset), ==, (ssize_t) size);
  close (fd);
}

static GBytes *
read_file (const char *path)
{
  char *contents;
  size_t size;
  g_assert_true (g_file_get_contents (path, &contents, &size, NULL));
  return g_bytes_new_take (contents, size);
}

/* Every note is there but those from @first_lost up to @end_lost. */
static void
assert_kept (const Fixture *fixture, int first_lost, int end_lost)
{
  for (int i = 0; i < NOTES; i++)
    g_assert_cmpint (holds (fixture->store, fixture->notes->pdata[i]), ==,
                     i < first_lost || i >= end_lost);
  g_assert_cmpint (stats_of (fixture->store).damaged_at != 0, ==, end_lost > first_lost);
  g_assert_cmpuint (stats_of (fixture->store).last_arrival, >=, NOTES);
  assert_sound (fixture->store);
}

static void
assert_check_says (Store *store, bool deep, const char *pattern)
{
  g_auto (CheckReport) report = { 0 };
  g_assert_true (check_store (store, deep, &report, NULL, NULL));
  g_assert_cmpuint (report.problems->len, >, 0);
  g_assert_true (g_pattern_match_simple (pattern, report.problems->pdata[0]));
}

static void
test_torn_tail (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  const Event *half = fixture->notes->pdata[0];
  overwrite (fixture->log, fixture->offsets[NOTES], half, half->head.size / 2);
  reopen (fixture);
  assert_kept (fixture, 0, 0);

  g_autoptr (GBytes) log = read_file (fixture->log);
  g_assert_cmpuint (g_bytes_get_size (log), ==, fixture->offsets[NOTES]);
}

static void
make_index_older (const Fixture *fixture)
{
  g_autoptr (Index) index = index_open (fixture->index, true, NULL);
  g_auto (IndexTxn) txn = { 0 };
  MDB_val key = { 1, (void *) "k" }, value;
  g_assert_true (index_begin_write (index, &txn, NULL));
  g_assert_true (index_txn_get (&txn, VALUES_SUMMARY, key, &value));

  g_autofree RecordHead *summary = g_memdup2 (value.mv_data, value.mv_size);
  summary->version--;
  index_txn_put (&txn, VALUES_SUMMARY, key, (MDB_val){ value.mv_size, summary });
  g_assert_true (index_txn_commit (&txn, NULL));
}

static void
test_bad_index (Fixture *fixture, const void *how)
{
  if (g_str_equal (how, "missing"))
    g_assert_cmpint (unlink (fixture->index), ==, 0);
  else if (g_str_equal (how, "older"))
    make_index_older (fixture);
  else if (g_str_equal (how, "garbage"))
    overwrite (fixture->index, 0, "not an LMDB file, nor anything like one", 39);
  else
    g_assert_cmpint (truncate (fixture->index, g_str_equal (how, "empty") ? 0 : 3 * 4096), ==, 0);

  g_autoptr (GError) error = NULL;
  g_assert_null (store_open (fixture->directory, &error));
  g_assert_error (error, ROOST_ERROR, ROOST_ERROR_BAD_INDEX);

  g_test_expect_message (NULL, G_LOG_LEVEL_MESSAGE, "repairing the store, since the indexes*");
  reopen (fixture);
  g_test_assert_expected_messages ();
  assert_kept (fixture, 0, 0);
}

static void
test_damage_in_the_middle (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  overwrite (fixture->log, fixture->offsets[7] + (off_t) sizeof (Event), "X", 1);
  overwrite (fixture->log, fixture->offsets[8], "\xff\xff\xff\xff", 4);
  g_autoptr (GBytes) damaged_log = read_file (fixture->log);
  reopen (fixture);
  assert_check_says (fixture->store, false, "the event log is damaged at byte*");

  g_autoptr (GError) error = NULL;
  g_autoptr (Snapshot) snapshot = store_snapshot (fixture->store, NULL);
  const Event *found, *changed = fixture->notes->pdata[7];
  g_assert_false (snapshot_find (snapshot, &changed->id, &found, &error));
  g_assert_error (error, ROOST_ERROR, ROOST_ERROR_CORRUPT);

  g_test_expect_message (NULL, G_LOG_LEVEL_MESSAGE, "repairing the store, since*");
  g_test_expect_message (NULL, G_LOG_LEVEL_MESSAGE, "*damaged and are set aside in*");
  g_autoptr (State) state = state_open (fixture->directory, NULL);
  g_autoptr (json_t) result = run_chore (fixture->writer, state, chore_new_maintenance (1 << 30));
  g_test_assert_expected_messages ();
  assert_kept (fixture, 7, 9);

  g_autoptr (GBytes) set_aside =
      read_file (json_string_value (json_object_get (result, "set_aside")));
  g_autoptr (GBytes) lost = g_bytes_new_from_bytes (damaged_log, fixture->offsets[7],
                                                    fixture->offsets[9] - fixture->offsets[7]);
  g_assert_true (g_bytes_equal (set_aside, lost));
}

static void
test_damage_met_while_adding (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  overwrite (fixture->log, fixture->offsets[7] + (off_t) sizeof (Event), "X", 1);
  reopen (fixture);
  g_assert_cmpint (add_from (fixture->writer, fixture->notes->pdata[7], (Provenance){ 0 }), ==,
                   STORE_ADDED);
  g_assert_true (store_writer_commit (fixture->writer, NULL));
  g_assert_cmpuint (stats_of (fixture->store).events, ==, NOTES);
  assert_sound (fixture->store);
}

static void
test_log_cut_short (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  g_assert_cmpint (truncate (fixture->log, fixture->offsets[15] + 50), ==, 0);
  g_autoptr (GError) error = NULL;
  g_assert_null (store_open (fixture->directory, &error));
  g_assert_error (error, ROOST_ERROR, ROOST_ERROR_CORRUPT);

  reopen (fixture);
  assert_kept (fixture, 15, NOTES);
}

static void
test_damaged_header_and_no_index (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  overwrite (fixture->log, 0, (char[64]){ 0 }, 64);
  g_assert_cmpint (unlink (fixture->index), ==, 0);
  reopen (fixture);
  assert_kept (fixture, 0, 1);
}

/* Damage that leaves the checksum right is beyond chance, but a faulty writer could cause it. */
static void
test_deep_check (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  reopen (fixture);
  g_autoptr (Event) forged = test_event (KIND_NOTE, 1, 99, "", NULL);
  forged->sig[5] ^= 1;
  add_from (fixture->writer, forged, (Provenance){ 0 });
  g_assert_true (store_writer_commit (fixture->writer, NULL));
  assert_sound (fixture->store);
  assert_check_says (fixture->store, true, "*does not verify");
}

static void
test_check_finds_a_wrong_key (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  g_autoptr (GBytes) index = read_file (fixture->index);
  const char *bytes = g_bytes_get_data (index, NULL);
  const Event *note = fixture->notes->pdata[3];
  const char *digest = memmem (bytes, g_bytes_get_size (index), note->id.bytes + 24, 8);
  g_assert_nonnull (digest);
  overwrite (fixture->index, digest - bytes + 7, (char[]){ (char) (digest[7] ^ 1) }, 1);

  reopen (fixture);
  assert_check_says (fixture->store, false, "the id index does not match the log");

  /* The note is taken for a new one, but the repair leaves it there only once. */
  g_assert_cmpint (add_from (fixture->writer, note, (Provenance){ 0 }), ==, STORE_ADDED);
  rebuild (fixture->writer, "reindex");
  assert_kept (fixture, 0, 0);
  g_assert_cmpuint (stats_of (fixture->store).events, ==, NOTES);
}

/* Seeks go by LMDB's copy of a block's last key, which lies in another page. */
static void
test_check_finds_a_misfiled_block (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  uint64_t highest = 0;
  for (int i = 0; i < NOTES; i++)
    highest = MAX (highest, key_digest (&((const Event *) fixture->notes->pdata[i])->id));
  highest = GUINT64_TO_BE (highest);
  g_autoptr (GBytes) index = read_file (fixture->index);
  const char *bytes = g_bytes_get_data (index, NULL);
  const char *name = memmem (bytes, g_bytes_get_size (index), &highest, sizeof highest);
  g_assert_nonnull (name);
  overwrite (fixture->index, name - bytes, (char[]){ 0, 1 }, 2);

  reopen (fixture);
  assert_check_says (fixture->store, false, "the id index is out of order");
}

typedef void (*BlockDamage) (MDB_val *name, MDB_val *keys);

static void
cut_a_byte (MDB_val *name G_GNUC_UNUSED, MDB_val *keys)
{
  keys->mv_size--;
}

static void
raise_the_kind_in_the_name (MDB_val *name, MDB_val *keys G_GNUC_UNUSED)
{
  ((uint8_t *) name->mv_data)[key_table_span (KEYS_AUTHOR, FIELD_KIND).start] |= 0x80;
}

static bool
go_on (const Event *event G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
  return true;
}

/* A reader fails rather than going round in circles, and the writer repairs it. */
static void
test_damaged_block (Fixture *fixture, const void *damage)
{
  reopen (fixture);
  g_autoptr (Snapshot) snapshot = store_snapshot (fixture->store, NULL);
  g_auto (IndexTxn) txn = { 0 };
  MDB_cursor *blocks;
  MDB_dbi table;
  MDB_val name, keys;
  g_assert_true (index_begin_write (snapshot->generation->index, &txn, NULL));
  g_assert_cmpint (mdb_dbi_open (txn.lmdb, "author", 0, &table), ==, 0);
  g_assert_cmpint (mdb_cursor_open (txn.lmdb, table, &blocks), ==, 0);
  g_assert_cmpint (mdb_cursor_get (blocks, &name, &keys, MDB_FIRST), ==, 0);
  Key name_copy;
  name.mv_data = memcpy (name_copy.bytes, name.mv_data, name.mv_size);
  g_assert_cmpint (mdb_cursor_del (blocks, 0), ==, 0);
  (*(const BlockDamage *) damage) (&name, &keys);
  g_assert_cmpint (mdb_put (txn.lmdb, table, &name, &keys, 0), ==, 0);
  g_assert_true (index_txn_commit (&txn, NULL));

  g_clear_pointer (&snapshot, snapshot_free);
  snapshot = store_snapshot (fixture->store, NULL);
  g_autoptr (Filter) filter = test_filter ("{'authors':['%s']}", TEST_HEX (test_pubkey (1)));
  g_autoptr (GError) error = NULL;
  g_assert_false (query_run (filter, snapshot, go_on, NULL, &error));
  g_assert_error (error, ROOST_ERROR, ROOST_ERROR_BAD_INDEX);
  g_clear_pointer (&snapshot, snapshot_free);

  g_autoptr (Event) note = test_event (KIND_NOTE, 1, NOTES, "one more", NULL);
  add_from (fixture->writer, note, (Provenance){ 0 });
  g_test_expect_message (NULL, G_LOG_LEVEL_MESSAGE, "repairing the store, since the indexes*");
  g_assert_true (store_writer_commit (fixture->writer, NULL));
  g_test_assert_expected_messages ();
  assert_kept (fixture, 0, 0);
}

static void
test_check_finds_a_wrong_total (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  reopen (fixture);
  g_autoptr (Snapshot) snapshot = store_snapshot (fixture->store, NULL);
  g_autoptr (GHashTable) changes = kind_changes_new ();
  g_autoptr (Event) other_kind = event_copy (fixture->notes->pdata[0]);
  other_kind->kind = KIND_REACTION;
  kind_changes_subtract (changes, fixture->notes->pdata[0]);
  kind_changes_add (changes, other_kind);

  g_auto (IndexTxn) txn = { 0 };
  g_assert_true (index_begin_write (snapshot->generation->index, &txn, NULL));
  kind_changes_apply (changes, &txn);
  g_assert_true (index_txn_commit (&txn, NULL));
  assert_check_says (fixture->store, false, "the totals by kind do not match the log");
}

static void
test_newer_format (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  uint64_t header[4] = { 0, LOG_FORMAT + 1, 0, 0 };
  memcpy (header, "ROOSTLOG", sizeof header[0]);
  header[3] = XXH3_64bits (header, 3 * sizeof header[0]);
  overwrite (fixture->log, 0, header, sizeof header);
  g_autoptr (GBytes) before = read_file (fixture->log);

  g_autoptr (GError) error = NULL;
  g_assert_null (store_writer_open (fixture->directory, &error));
  g_assert_error (error, ROOST_ERROR, ROOST_ERROR_UNSUPPORTED);
  g_assert_nonnull (strstr (error->message, "newer version"));
  g_assert_null (store_open (fixture->directory, NULL));

  g_autoptr (GBytes) after = read_file (fixture->log);
  g_assert_true (g_bytes_equal (before, after));
}

static void
test_second_writer (Fixture *fixture, const void *data G_GNUC_UNUSED)
{
  reopen (fixture);
  g_autoptr (GError) error = NULL;
  g_assert_null (store_writer_open (fixture->directory, &error));
  g_assert_error (error, ROOST_ERROR, ROOST_ERROR_BUSY);
}

int
main (int argc, char **argv)
{
  static const BlockDamage damages[] = { cut_a_byte, raise_the_kind_in_the_name };
  g_test_init (&argc, &argv, NULL);
#define ADD(name, test, data) g_test_add ("/recovery/" name, Fixture, data, set_up, test, tear_down)
  ADD ("torn-tail", test_torn_tail, NULL);
  ADD ("index-missing", test_bad_index, "missing");
  ADD ("index-older", test_bad_index, "older");
  ADD ("index-garbage", test_bad_index, "garbage");
  ADD ("index-empty", test_bad_index, "empty");
  ADD ("index-cut-short", test_bad_index, "short");
  ADD ("damage-in-the-middle", test_damage_in_the_middle, NULL);
  ADD ("damage-met-while-adding", test_damage_met_while_adding, NULL);
  ADD ("log-cut-short", test_log_cut_short, NULL);
  ADD ("damaged-header-and-no-index", test_damaged_header_and_no_index, NULL);
  ADD ("block-cut-short", test_damaged_block, &damages[0]);
  ADD ("block-misnamed", test_damaged_block, &damages[1]);
  ADD ("deep-check", test_deep_check, NULL);
  ADD ("check-finds-a-wrong-key", test_check_finds_a_wrong_key, NULL);
  ADD ("check-finds-a-misfiled-block", test_check_finds_a_misfiled_block, NULL);
  ADD ("check-finds-a-wrong-total", test_check_finds_a_wrong_total, NULL);
  ADD ("newer-format", test_newer_format, NULL);
  ADD ("second-writer", test_second_writer, NULL);
  return g_test_run ();
}
