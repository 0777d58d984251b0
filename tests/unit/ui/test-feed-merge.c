#include "ui/model/feed-merge.h"

/* Each letter is a row, and 'a' is the newest. */
static GArray *
rows_of (const char *letters)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (EventPosition));
  for (; *letters != '\0'; letters++)
    g_array_append_vals (rows, &(EventPosition){ .created_at = 1000 - *letters }, 1);
  return rows;
}

static void
assert_merge (const char *old, const char *fresh, KeptRows kept, const char *expected,
              guint held_back)
{
  g_autoptr (GArray) old_rows = rows_of (old);
  g_autoptr (GArray) fresh_rows = rows_of (fresh);
  g_autoptr (GArray) expected_rows = rows_of (expected);
  g_auto (FeedMerge) merge = feed_merge (old_rows, fresh_rows, kept);
  g_assert_cmpmem (merge.rows->data, merge.rows->len * sizeof (EventPosition), expected_rows->data,
                   expected_rows->len * sizeof (EventPosition));
  g_assert_cmpuint (merge.held_back, ==, held_back);

  g_assert_cmpuint (merge.moves->len, ==, strlen (old));
  for (guint i = 0; i < merge.moves->len; i++) {
    const char *found = strchr (expected, old[i]);
    g_assert_cmpuint (g_array_index (merge.moves, guint, i), ==,
                      found != NULL ? (guint) (found - expected) : G_MAXUINT);
  }
}

static void
test_outside_the_view (void)
{
  assert_merge ("", "abc", (KeptRows){ .from_top = true }, "abc", 0);
  assert_merge ("ce", "abcef", (KeptRows){ .first = 0, .end = 2 }, "abcef", 0);
  assert_merge ("bdfh", "acdfg", (KeptRows){ .first = 1, .end = 3 }, "acdfg", 0);
}

static void
test_inside_the_view (void)
{
  assert_merge ("bdf", "abcdefg", (KeptRows){ .first = 0, .end = 3 }, "abdfg", 2);
  assert_merge ("bd", "abde", (KeptRows){ .first = 0, .end = 2, .from_top = true }, "bde", 1);
  assert_merge ("abc", "", (KeptRows){ .first = 1, .end = 2 }, "b", 0);
  assert_merge ("abc", "ac", (KeptRows){ .first = 0, .end = 3, .may_go = true }, "ac", 0);
  assert_merge ("bd", "ac", (KeptRows){ .end = 2, .from_top = true, .may_go = true }, "ac", 0);
}

static void
test_count_before (void)
{
  g_autoptr (GArray) rows = rows_of ("bdf");
  g_autoptr (GArray) probes = rows_of ("abcfg");
  const guint expected[] = { 0, 0, 1, 2, 3 };
  for (guint i = 0; i < G_N_ELEMENTS (expected); i++)
    g_assert_cmpuint (feed_count_before (rows, &g_array_index (probes, EventPosition, i)), ==,
                      expected[i]);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/feed-merge/outside-the-view", test_outside_the_view);
  g_test_add_func ("/feed-merge/inside-the-view", test_inside_the_view);
  g_test_add_func ("/feed-merge/count-before", test_count_before);
  return g_test_run ();
}
