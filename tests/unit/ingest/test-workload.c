/* A benchmark is only as good as its input. */
#include "store/event/kinds.h"
#include "tests/bench/workload/workload.h"
#include "tests/support/support.h"

static GPtrArray *
make_events (const WorkloadOptions *options)
{
  g_autoptr (Workload) workload = workload_new (options);

  return workload_make_events (workload);
}

static bool
is_same (const Event *a, const Event *b)
{
  return memcmp (a->sig, b->sig, sizeof a->sig) == 0;
}

static void
test_seed_and_order (void)
{
  WorkloadOptions options = WORKLOAD_OPTIONS_INIT;

  options.count = 500;
  options.cjk_share = 0;
  g_autoptr (GPtrArray) oldest_first = make_events (&options);
  options.order = WORKLOAD_NEWEST_FIRST;
  g_autoptr (GPtrArray) newest_first = make_events (&options);
  options.seed++;
  g_autoptr (GPtrArray) other = make_events (&options);

  for (unsigned i = 0; i < options.count; i++) {
    g_assert_true (is_same (oldest_first->pdata[i], newest_first->pdata[options.count - 1 - i]));
    g_assert_false (is_same (other->pdata[i], newest_first->pdata[i]));
  }
}

static void
test_extremes (void)
{
  WorkloadOptions options = WORKLOAD_OPTIONS_INIT;
  unsigned by_first_follow = 0, in_thread = 0, in_second = 0;

  options.count = 2000;
  options.huge_author = 700;
  options.huge_thread = 600;
  options.same_second = 500;
  g_autoptr (Workload) workload = workload_new (&options);
  g_autoptr (GPtrArray) events = workload_make_events (workload);
  EventId root = workload_thread_root (workload);
  g_autoptr (Filter) replies = test_filter ("{'kinds':[1],'#e':['%s']}", TEST_HEX (&root));
  const Event *follow_list = events->pdata[0], *middle = events->pdata[1000];

  for (unsigned i = 0; i < events->len; i++) {
    const Event *event = events->pdata[i];

    by_first_follow += bytes32_equal (&event->pubkey, workload_follow (workload, 0));
    in_thread += filter_matches (replies, event);
    in_second += event->created_at == middle->created_at;
  }
  g_assert_cmpuint (by_first_follow, >=, options.huge_author);
  g_assert_cmpuint (in_thread, >=, options.huge_thread);
  g_assert_cmpuint (in_second, >=, options.same_second);
  g_assert_true (bytes32_equal (&follow_list->pubkey, workload_account (workload)));
  g_assert_cmpuint (follow_list->kind, ==, KIND_FOLLOW_LIST);
  g_assert_cmpuint (follow_list->tag_count, ==, options.follows);
}

static void
test_distinct_authors (void)
{
  WorkloadOptions options = WORKLOAD_OPTIONS_INIT;
  g_autoptr (GHashTable) authors = g_hash_table_new (bytes32_table_hash, bytes32_table_equal);

  options.count = 1000;
  options.distinct_authors = true;
  g_autoptr (GPtrArray) events = make_events (&options);
  for (unsigned i = 0; i < events->len; i++)
    g_assert_true (g_hash_table_add (authors, &((Event *) events->pdata[i])->pubkey));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/workload/seed-and-order", test_seed_and_order);
  g_test_add_func ("/workload/extremes", test_extremes);
  g_test_add_func ("/workload/distinct-authors", test_distinct_authors);
  return g_test_run ();
}
