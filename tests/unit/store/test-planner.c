/* The planner's choices, judged by how many records a query reads rather than by the clock. */
#include "tests/unit/store/helpers.h"

#include "store/event/event-builder.h"
#include "store/event/kinds.h"
#include "store/query/query.h"

enum {
  NOTES = 60000,
  BUSY_AUTHORS = 300,
  QUIET_AUTHORS = 100, /* each has one note, among the oldest */
};

static Bytes32
made_up (const char *what, unsigned number)
{
  g_autofree char *seed = g_strdup_printf ("%s %u", what, number);
  g_autofree char *hex = g_compute_checksum_for_string (G_CHECKSUM_SHA256, seed, -1);
  Bytes32 value;
  g_assert_true (bytes32_from_hex (hex, 64, &value));
  return value;
}

/* Signing this many would take most of the test's time, and the planner does not look. */
static ScratchStore *
fill (void)
{
  ScratchStore *scratch = scratch_store_new ();
  g_autoptr (EventBuilder) builder = event_builder_new ();
  for (unsigned i = 0; i < NOTES; i++) {
    Pubkey author = i < QUIET_AUTHORS ? made_up ("quiet", i) : made_up ("busy", i % BUSY_AUTHORS);
    event_builder_add_tag (builder, "t", "common", NULL);
    event_builder_add_tag (builder, "g", i == 0 ? "rare" : "usual", NULL);
    g_autoptr (Event) note = event_builder_finish (builder, KIND_NOTE, i, &author, text_of ("a"));
    note->id = made_up ("id", i);
    add_from (scratch->writer, note, (Provenance){ ORIGIN_LOCAL, 0 });
  }
  scratch_store_commit (scratch);
  return scratch;
}

static Filter *
filter_by (const char *people, unsigned count, const char *rest)
{
  g_autofree Pubkey *authors = g_new (Pubkey, count);
  for (unsigned i = 0; i < count; i++)
    authors[i] = made_up (people, i);
  Filter *filter = test_filter ("%s", rest);
  filter_set_authors (filter, authors, count);
  return filter;
}

static bool
carry_on (const Event *event G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
  return true;
}

/* Takes @filter. */
static void
assert_explained (Store *store, Filter *filter, const char *pattern)
{
  g_autoptr (Snapshot) snapshot = store_snapshot (store, NULL);
  g_autoptr (Query) query = query_new (&filter, 1);
  filter_unref (filter);
  g_assert_true (query_foreach (query, snapshot, carry_on, NULL, NULL));

  g_autoptr (GString) explanation = g_string_new (NULL);
  query_explain (query, explanation);
  if (!g_regex_match_simple (pattern, explanation->str, 0, 0))
    g_assert_cmpstr (explanation->str, ==, pattern);
}

static void
test_choices (const void *store_data)
{
  Store *store = (Store *) store_data;
  assert_explained (store, filter_by ("busy", BUSY_AUTHORS, "{'kinds':[1],'limit':50}"),
                    ": kind index; 50 read, 50 matched");
  assert_explained (store, filter_by ("quiet", QUIET_AUTHORS, "{'kinds':[1],'limit':50}"),
                    "kind index, then author index; \\d\\d read, 50 matched");
  assert_explained (store, filter_by ("quiet", 1, "{}"), ": author index; 1 read, 1 matched");
  assert_explained (store, filter_by ("quiet", 1, "{'#t':['common']}"),
                    "author index; \\d read, 1 matched");
  assert_explained (store, test_filter ("{'#t':['common'],'#g':['rare']}"),
                    "tag index \\(#g\\); \\d\\d? read, 1 matched");
}

/* No plan helps here, so the query must give way to others, and get on however often it is moved to
 * another snapshot. */
static void
test_pauses (const void *store_data)
{
  g_autoptr (Filter) filter = test_filter ("{'search':'-a'}");
  g_autoptr (Query) query = query_new (&filter, 1);
  int pauses = -1;
  for (QueryStatus status = QUERY_PAUSED; status != QUERY_DONE; pauses++) {
    g_autoptr (Snapshot) snapshot = store_snapshot ((Store *) store_data, NULL);
    snapshot_set_time (snapshot, pauses);
    const Event *event;
    status = query_next (query, snapshot, &event, NULL);
    g_assert_true (status == QUERY_PAUSED || status == QUERY_DONE);
  }
  g_assert_cmpint (pauses, >, 10);
  g_assert_cmpint (pauses, <, 100);
}

static void
test_later_arrivals_are_left_out (void)
{
  g_autoptr (GPtrArray) notes = event_list_new ();
  g_autoptr (ScratchStore) scratch = scratch_store_new ();
  scratch_store_add (scratch, keep (notes, test_event (KIND_NOTE, 1, 30, "first", NULL)));
  scratch_store_add (scratch, keep (notes, test_event (KIND_NOTE, 1, 10, "second", NULL)));

  g_autoptr (Filter) filter = filter_new ();
  g_autoptr (Query) query = query_new (&filter, 1);
  for (const char *const *next = (const char *[]){ "first", "second", NULL };; next++) {
    g_autoptr (Snapshot) snapshot = scratch_store_snapshot (scratch);
    const Event *event = NULL;
    QueryStatus status = query_next (query, snapshot, &event, NULL);
    g_assert_cmpstr (status == QUERY_FOUND ? event->body : NULL, ==, *next);
    if (*next == NULL)
      break;
    scratch_store_add (scratch, keep (notes, test_event (KIND_NOTE, 2, notes->len, "late", NULL)));
    scratch_store_add (scratch, keep (notes, test_event (KIND_NOTE, 2, 20, "late", NULL)));
    rebuild (scratch->writer, "compact");
  }
}

static bool
expect_arrival (const Event *event, void *expected)
{
  g_assert_cmpuint (event->arrival, ==, ++*(uint64_t *) expected);
  return event->arrival % 100 != 0;
}

static void
test_arrivals (const void *store_data)
{
  g_autoptr (Snapshot) snapshot = store_snapshot ((Store *) store_data, NULL);
  for (uint64_t after = 0; after < NOTES; after += 97) {
    uint64_t last = after;
    g_assert_true (snapshot_walk_arrivals (snapshot, after, expect_arrival, &last, NULL));
    g_assert_cmpuint (last, ==, after / 100 * 100 + 100);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_autoptr (ScratchStore) scratch = fill ();
  g_test_add_data_func ("/planner/choices", scratch->store, test_choices);
  g_test_add_data_func ("/planner/pauses", scratch->store, test_pauses);
  g_test_add_data_func ("/planner/arrivals", scratch->store, test_arrivals);
  g_test_add_func ("/planner/later-arrivals-are-left-out", test_later_arrivals_are_left_out);
  return g_test_run ();
}
