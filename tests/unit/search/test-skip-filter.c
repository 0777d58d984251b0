/* The skip filter may never hide a match: searches through it must equal a plain scan. */
#include "store/event/search-text.h"
#include "store/query/query.h"
#include "store/query/skip-scan.h"
#include "store/search/skip-index.h"
#include "store/upkeep/check.h"
#include "tests/support/support.h"

enum {
  AUTHORS = 5,
  SECONDS = 400,
};

typedef struct {
  ScratchStore *scratch;
  GRand *random;
  GPtrArray *texts; /* of all that was added, dead or alive */
} World;

static int
below (World *world, size_t limit)
{
  return g_rand_int_range (world->random, 0, (int32_t) limit);
}

static char *
make_text (World *world, int length)
{
  static const gunichar alphabets[][2] = { { 'a', 26 },     { 'a', 26 },    { 'A', 26 },
                                           { 0xe0, 22 },    { 0x410, 64 },  { 0x304b, 30 },
                                           { 0x4e00, 300 }, { 0x1f600, 40 } };
  static const char *const gaps[] = { " ", " ", " ", "\n", "  ", "", ", " };
  GString *text = g_string_new (NULL);
  while ((int) text->len < length) {
    const gunichar *alphabet = alphabets[below (world, G_N_ELEMENTS (alphabets))];
    for (int letters = 1 + below (world, 9); letters > 0; letters--)
      g_string_append_unichar (text, alphabet[0] + (gunichar) below (world, alphabet[1]));
    g_string_append (text, gaps[below (world, G_N_ELEMENTS (gaps))]);
  }
  return g_string_free (text, false);
}

/* Mostly short; a few run over several columns, and the rarest over more than a block. */
static void
add_event (World *world)
{
  static const uint16_t kinds[] = { KIND_NOTE,    KIND_NOTE,    KIND_NOTE,    KIND_NOTE,
                                    KIND_COMMENT, KIND_ARTICLE, KIND_REACTION };
  int luck = below (world, 100);
  char *text = make_text (world, below (world, luck < 1 ? 40000 : luck < 20 ? 1500 : 100));
  g_autoptr (Event) event =
      test_event (kinds[below (world, G_N_ELEMENTS (kinds))], below (world, AUTHORS),
                  1000 + below (world, SECONDS), text, "[['d','%d']]", below (world, 20));
  scratch_store_add (world->scratch, event);
  g_ptr_array_add (world->texts, text);
}

static void
append_excerpt (World *world, const char *text, GString *search)
{
  long characters = g_utf8_strlen (text, -1);
  long start = below (world, (size_t) characters + 1);
  long end = start + 1 + below (world, below (world, 4) == 0 ? 40 : 8);
  g_autofree char *excerpt = g_utf8_substring (text, start, MIN (end, characters));
  g_string_append_printf (search, "\"%s\" ", excerpt);
}

/* Takes its words from one text, so that it has matches, and favours the long texts. */
static Filter *
make_filter (World *world)
{
  const char *text = world->texts->pdata[below (world, world->texts->len)];
  for (int tries = below (world, 12); tries > 0; tries--) {
    const char *other = world->texts->pdata[below (world, world->texts->len)];
    text = strlen (other) > strlen (text) ? other : text;
  }
  g_autoptr (GString) search = g_string_new (below (world, 5) == 0 ? "-q " : "");
  for (int words = 1 + below (world, below (world, 5) == 0 ? 8 : 2); words > 0; words--)
    append_excerpt (world, text, search);

  Filter *filter = filter_new ();
  g_assert_true (filter_set_search (filter, search->str, NULL));
  if (below (world, 3) == 0)
    filter->until = 1000 + below (world, SECONDS);
  if (below (world, 6) == 0)
    filter->since = 1000 + below (world, SECONDS);
  return filter;
}

typedef struct {
  const Filter *filter;
  GArray *positions;
} Scan;

static bool
keep_if_matching (const Event *event, void *data)
{
  Scan *scan = data;
  EventPosition position = event_position (event);
  if (filter_matches (scan->filter, event))
    g_array_append_val (scan->positions, position);
  return true;
}

static GArray *
scan_plainly (Snapshot *snapshot, const Filter *filter)
{
  Scan scan = { filter, g_array_new (false, false, sizeof (EventPosition)) };
  g_assert_true (snapshot_walk_arrivals (snapshot, 0, keep_if_matching, &scan, NULL));
  g_array_sort (scan.positions, (GCompareFunc) event_position_compare);
  return scan.positions;
}

/* The planner would serve the first results from another index, and so hide faults here. */
static GArray *
scan_through_filter (Snapshot *snapshot, const Filter *filter, uint64_t *cost)
{
  GArray *positions = g_array_new (false, false, sizeof (EventPosition));
  Merge merge = { 0 };
  merge_start (&merge, snapshot->log, snapshot->summary.log_length,
               key_rank (filter->until, &(EventId){ { 0 } }),
               key_rank (filter->since, &(EventId){ { 0 } }) | UINT32_MAX);
  skip_scan_open (filter->search, snapshot, &merge);
  for (Hit hit; merge_peek (&merge, &snapshot->txn, &hit); merge_pop (&merge, &snapshot->txn)) {
    if (hit.offset != 0 && !snapshot_is_dead (snapshot, hit.offset)) {
      EventPosition position = event_position (snapshot_peek (snapshot, hit.offset));
      g_array_append_val (positions, position);
    }
  }
  *cost = merge.cost;
  merge_clear (&merge);
  return positions;
}

/* A new time makes the query open its plan afresh, as a commit does. */
static GArray *
query_restarting (Snapshot *snapshot, Filter *filter)
{
  GArray *positions = g_array_new (false, false, sizeof (EventPosition));
  g_autoptr (Query) query = query_new (&filter, 1);
  for (QueryStatus status = QUERY_PAUSED; status != QUERY_DONE;) {
    const Event *event;
    snapshot_set_time (snapshot, snapshot_get_time (snapshot) + (positions->len < 10));
    status = query_next (query, snapshot, &event, NULL);
    g_assert_cmpint (status, !=, QUERY_FAILED);
    if (status == QUERY_FOUND) {
      EventPosition position = event_position (event);
      g_array_append_val (positions, position);
    }
  }
  return positions;
}

static void
assert_same (const GArray *found, const GArray *expected)
{
  g_assert_cmpmem (found->data, found->len * sizeof (EventPosition), expected->data,
                   expected->len * sizeof (EventPosition));
}

/* Returns how many of the searches had a match. */
static unsigned
compare_searches (World *world, unsigned count)
{
  g_autoptr (Snapshot) snapshot = scratch_store_snapshot (world->scratch);
  unsigned matched = 0;
  for (; count > 0; count--) {
    g_autoptr (Filter) filter = make_filter (world);
    uint64_t cost;
    g_autoptr (GArray) expected = scan_plainly (snapshot, filter);
    g_autoptr (GArray) filtered = scan_through_filter (snapshot, filter, &cost);
    g_autoptr (GArray) queried = query_restarting (snapshot, filter);
    assert_same (filtered, expected);
    assert_same (queried, expected);
    matched += expected->len > 0;
  }
  return matched;
}

/* Checks the bound on the tail and the segments against the log, and returns how many there are. */
static unsigned
count_segments (World *world)
{
  g_autoptr (Snapshot) snapshot = scratch_store_snapshot (world->scratch);
  g_autoptr (GArray) segments = g_array_new (false, false, sizeof (Segment));
  uint64_t log_length = snapshot->summary.log_length;
  g_assert_cmpuint (log_length - skip_index_list (&snapshot->txn, segments), <,
                    SKIP_INDEX_MAX_TAIL);
  g_autoptr (GArray) fingerprints = skip_index_take_fingerprints (&snapshot->txn);
  g_assert_true (skip_index_matches_log (fingerprints, snapshot->log, log_length));
  return segments->len;
}

static void
set_up (World *world, const void *seed)
{
  *world = (World){ scratch_store_new (), g_rand_new_with_seed (GPOINTER_TO_UINT (seed)),
                    g_ptr_array_new_with_free_func (g_free) };
}

static void
tear_down (World *world, const void *seed G_GNUC_UNUSED)
{
  scratch_store_free (world->scratch);
  g_rand_free (world->random);
  g_ptr_array_unref (world->texts);
}

static void
test_equals_plain_scan (World *world, const void *seed G_GNUC_UNUSED)
{
  unsigned matched = 0;
  for (int commit = 0; commit < 8; commit++) {
    for (int events = commit % 2 == 0 ? 30 : 350; events > 0; events--)
      add_event (world);
    matched += compare_searches (world, 150);
  }
  g_assert_cmpuint (count_segments (world), >=, 4);
  g_assert_cmpuint (matched, >, 500);
}

/* Wherever the cuts between columns fall, a word across one is found. */
static void
test_every_place_in_a_long_text (World *world, const void *seed G_GNUC_UNUSED)
{
  g_autofree char *text = make_text (world, 3000);
  g_autofree char *filler = g_strnfill (SKIP_INDEX_MAX_TAIL, '+');
  g_autoptr (Event) note = test_event (KIND_NOTE, 1, 1000, text, NULL);
  g_autoptr (Event) reaction = test_event (KIND_REACTION, 1, 1000, filler, NULL);
  scratch_store_add (world->scratch, note);
  scratch_store_add (world->scratch, reaction);
  g_assert_cmpuint (count_segments (world), ==, 1);

  g_autoptr (Snapshot) snapshot = scratch_store_snapshot (world->scratch);
  for (long start = 0, end = g_utf8_strlen (text, -1) - SEGMENT_WINDOW; start < end; start++) {
    g_autofree char *excerpt = g_utf8_substring (text, start, start + SEGMENT_WINDOW);
    g_autoptr (Filter) filter = filter_new ();
    g_autofree char *search = g_strdup_printf ("\"%s\"", excerpt);
    g_assert_true (filter_set_search (filter, search, NULL));
    uint64_t cost;
    g_autoptr (GArray) found = scan_through_filter (snapshot, filter, &cost);
    g_assert_cmpuint (found->len, ==, 1);
  }
}

static void
test_small_segments_become_one (World *world, const void *seed G_GNUC_UNUSED)
{
  g_autofree char *filler = g_strnfill (SKIP_INDEX_MIN_FINAL / 10, '+');
  for (unsigned commit = 1; commit <= 11; commit++) {
    for (int events = commit == 5 ? 0 : 12; events > 0; events--)
      add_event (world);
    g_autoptr (Event) reaction = test_event (KIND_REACTION, 1, commit, filler, NULL);
    scratch_store_add (world->scratch, reaction);
    g_assert_cmpuint (count_segments (world), ==, commit < 10 ? commit : commit - 9);
    g_assert_cmpuint (compare_searches (world, 15), >, 0);
  }
}

static void
test_skips_most_records (World *world, const void *seed G_GNUC_UNUSED)
{
  for (int events = 1000; events > 0; events--)
    add_event (world);
  g_autoptr (Snapshot) snapshot = scratch_store_snapshot (world->scratch);
  g_autoptr (Filter) absent = test_filter ("{'search':'0123456'}");
  g_autoptr (Filter) too_short = test_filter ("{'search':'01'}");
  uint64_t filtered_cost, full_cost;
  g_array_unref (scan_through_filter (snapshot, absent, &filtered_cost));
  g_array_unref (scan_through_filter (snapshot, too_short, &full_cost));
  g_assert_cmpuint (filtered_cost * 50, <, full_cost);
}

/* Overwrites 64 bytes of the only segment, from @place on. */
static void
damage_segment (World *world, size_t place)
{
  g_autoptr (Snapshot) snapshot = scratch_store_snapshot (world->scratch);
  uint64_t name = GUINT64_TO_BE (LOG_FIRST_OFFSET);
  MDB_val key = { sizeof name, &name }, value;
  g_assert_true (index_txn_get (&snapshot->txn, VALUES_SEARCH, key, &value));
  g_autofree uint8_t *bytes = g_memdup2 (value.mv_data, value.mv_size);
  for (size_t i = 0; i < 64; i++)
    bytes[place % (value.mv_size - 64) + i] = (uint8_t) below (world, 256);

  g_auto (IndexTxn) txn = { 0 };
  g_assert_true (index_begin_write (snapshot->generation->index, &txn, NULL));
  index_txn_put (&txn, VALUES_SEARCH, key, (MDB_val){ value.mv_size, bytes });
  g_assert_true (index_txn_commit (&txn, NULL));
}

static bool
go_on (const Event *event G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
  return true;
}

static void
test_damage_is_survived_and_found (World *world, const void *seed G_GNUC_UNUSED)
{
  for (int events = 400; events > 0; events--)
    add_event (world);
  g_assert_cmpuint (count_segments (world), ==, 1);

  g_autoptr (Filter) filter = test_filter ("{'search':'0'}");
  for (int round = 40; round >= 0; round--) {
    damage_segment (world, round > 0 ? (size_t) below (world, INT32_MAX) : 0);
    g_autoptr (Snapshot) snapshot = scratch_store_snapshot (world->scratch);
    g_autoptr (GError) error = NULL;
    if (!query_run (filter, snapshot, go_on, NULL, &error))
      g_assert_true (roost_error_is_damage (error));
    g_assert_true (round > 0 || error != NULL);

    g_auto (CheckReport) report = { 0 };
    g_assert_true (check_store (world->scratch->store, false, &report, NULL, NULL));
    g_assert_cmpuint (report.problems->len, ==, 1);
    g_assert_cmpstr (report.problems->pdata[0], ==, "the search index does not match the log");
  }
}

static void
add_test (const char *name, unsigned seed, void (*test) (World *, const void *))
{
  g_autofree char *path = g_strdup_printf ("/skip-filter/%s/%u", name, seed);
  g_test_add (path, World, GUINT_TO_POINTER (seed), set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (unsigned seed = 1; seed <= (g_getenv ("ROOST_TEST_LONG") != NULL ? 30 : 1); seed++) {
    add_test ("equals-plain-scan", seed, test_equals_plain_scan);
    add_test ("every-place-in-a-long-text", seed, test_every_place_in_a_long_text);
  }
  add_test ("small-segments-become-one", 1, test_small_segments_become_one);
  add_test ("skips-most-records", 1, test_skips_most_records);
  add_test ("damage-is-survived-and-found", 1, test_damage_is_survived_and_found);
  return g_test_run ();
}
