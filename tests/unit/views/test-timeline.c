#include "store/query/query.h"
#include "store/views/follow-sets.h"
#include "store/views/timeline.h"
#include "tests/unit/views/world.h"

#define DAY (24 * 60 * 60)

typedef struct {
  GArray *positions;
  size_t limit;
} Page;

static bool
add_position (const Event *event, void *data)
{
  Page *page = data;
  EventPosition position = event_position (event);
  g_array_append_val (page->positions, position);
  return page->positions->len < page->limit;
}

/* The positions of the first @limit events in @range. */
static GArray *
read_page (const Timeline *timeline, Snapshot *snapshot, TimelineRange range, size_t limit)
{
  Page page = { g_array_new (false, false, sizeof (EventPosition)), limit };
  g_assert_true (timeline_read (timeline, snapshot, range, NULL, add_position, &page, NULL));
  return page.positions;
}

static bool
append_time (const Event *event, void *data)
{
  GString *times = data;
  g_string_append_printf (times, "%s%d", times->len > 0 ? " " : "", (int) event->created_at);
  return true;
}

/* Events are known by their time. Checks that reading whole and one at a time agree. Takes
 * @taken. */
static void
assert_times (World *world, Timeline *taken, const char *expected)
{
  g_autoptr (Timeline) timeline = taken;
  g_autoptr (GString) whole = g_string_new (NULL);
  g_assert_true (timeline_read (timeline, world->snapshot, (TimelineRange){ 0 }, NULL, append_time,
                                whole, NULL));
  g_assert_cmpstr (whole->str, ==, expected);

  g_autoptr (GString) paged = g_string_new (NULL);
  EventPosition last;
  for (TimelineRange range = { 0 };; range.older_than = &last) {
    g_autoptr (Snapshot) snapshot = store_snapshot (world->scratch->store, NULL);
    g_autoptr (GArray) page = read_page (timeline, snapshot, range, 1);
    if (page->len == 0)
      break;
    last = g_array_index (page, EventPosition, 0);
    append_time (&(Event){ .created_at = last.created_at }, paged);
  }
  g_assert_cmpstr (paged->str, ==, expected);
}

static void
assert_home (World *world, const char *expected)
{
  world_look (world);
  assert_times (world, timeline_new_home (world->viewer, TIMELINE_NOTES_AND_REPLIES), expected);
}

/* The account follows people 1 to 3. */
static World *
world_with_follows (void)
{
  World *world = world_new ();
  world_add (world, KIND_FOLLOW_LIST, 0, 1, "",
             "[['p','%s'],['p','bad'],['p'],['p','%s'],['p','%s']]", KEY (1), KEY (2), KEY (3));
  return world;
}

static void
test_home (void)
{
  g_autoptr (World) world = world_with_follows ();
  world_list (world, STATE_LIST_FOLLOWS, KEY (4));
  g_assert_true (state_publish_settings (world->state, NULL, test_pubkey (5), 1, NULL));
  for (unsigned person = 0; person <= 6; person++)
    world_add (world, KIND_NOTE, person, 10 + person, "", NULL);
  world_add (world, KIND_NOTE, 1, 20, "", "[['e','%s']]", ABSENT (1));
  world_add (world, KIND_COMMENT, 1, 21, "", "[['I','x']]");
  world_add (world, KIND_ARTICLE, 1, 22, "", NULL);
  world_add (world, KIND_REACTION, 1, 23, "", "[['e','%s']]", ABSENT (1));

  assert_home (world, "22 21 20 15 14 13 12 11 10");
  Viewer *viewer = world->viewer;
  assert_times (world, timeline_new_home (viewer, TIMELINE_NOTES), "22 15 14 13 12 11 10");
  assert_times (world, timeline_new_author (viewer, test_pubkey (1), TIMELINE_NOTES), "22 11");
  assert_times (world, timeline_new_author (viewer, test_pubkey (1), TIMELINE_REPLIES), "21 20");
}

static void
test_nobody (void)
{
  g_autoptr (World) world = world_new ();
  world_add (world, KIND_NOTE, 7, 10, "", "[['p','%s']]", KEY (0));
  assert_home (world, "");
  world_look_as (world, NULL);
  assert_times (world, timeline_new_home (world->viewer, TIMELINE_NOTES), "10");
  assert_times (world, timeline_new_mentions (world->viewer), "");
  assert_times (world, timeline_new_bookmarks (world->viewer), "");
  assert_times (world, timeline_new_follow_set (world->viewer, text_of (""), TIMELINE_NOTES), "");
}

static void
test_newer_than (void)
{
  g_autoptr (World) world = world_with_follows ();
  for (unsigned person = 0; person <= 3; person++)
    world_add (world, KIND_NOTE, person, 10, "", NULL);
  world_add (world, KIND_NOTE, 1, 11, "", NULL);
  assert_home (world, "11 10 10 10 10");

  g_autoptr (Timeline) home = timeline_new_home (world->viewer, TIMELINE_NOTES);
  g_autoptr (GArray) all = read_page (home, world->snapshot, (TimelineRange){ 0 }, 9);
  for (size_t i = 0; i < all->len; i++) {
    TimelineRange range = { .newer_than = &g_array_index (all, EventPosition, i) };
    g_autoptr (GArray) newer = read_page (home, world->snapshot, range, 9);
    g_assert_cmpuint (newer->len, ==, i);
  }

  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  g_cancellable_cancel (cancellable);
  g_assert_false (timeline_read (home, world->snapshot, (TimelineRange){ 0 }, cancellable,
                                 add_position, NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_reposts_fold (void)
{
  g_autoptr (World) world = world_with_follows ();
  const Event *note = world_add (world, KIND_NOTE, 9, 5, "", NULL);
  world_add (world, KIND_REPOST, 8, 9, "", "[['e','%s']]", ID (note));
  const Event *first = world_add (world, KIND_REPOST, 1, 10, "", "[['e','%s']]", ID (note));
  world_add (world, KIND_NOTE, 1, 11, "", NULL);
  world_add (world, KIND_REPOST, 2, 12, "", "[['e','%s']]", ID (note));
  world_add (world, KIND_GENERIC_REPOST, 1, 12, "", "[['e','%s']]", ID (note));
  world_add (world, KIND_REPOST, 2, 13, "no target", NULL);
  world_add (world, KIND_REPOST, 3, 10 * DAY, "", "[['e','%s']]", ID (note));
  assert_home (world, "864000 11 10");

  g_autoptr (Timeline) home = timeline_new_home (world->viewer, TIMELINE_NOTES);
  g_autoptr (GArray) people = timeline_list_reposters (home, world->snapshot, first, NULL);
  Pubkey expected[] = { *test_pubkey (1), *test_pubkey (2) };
  g_assert_cmpmem (people->data, people->len * sizeof (Pubkey), expected, sizeof expected);

  world_add (world, KIND_DELETION, 1, 20, "", "[['e','%s']]", ID (first));
  assert_home (world, "864000 12 11");
  world_list (world, STATE_LIST_MUTED_PEOPLE, KEY (1));
  assert_home (world, "864000 12");
  world_list (world, STATE_LIST_MUTED_PEOPLE, KEY (9));
  assert_home (world, "");
}

static void
test_mutes (void)
{
  g_autoptr (World) world = world_with_follows ();
  const Event *root = world_add (world, KIND_NOTE, 1, 10, "", NULL);
  world_add (world, KIND_NOTE, 1, 11, "", "[['e','%s'],['e','%s']]", ID (root), ABSENT (1));
  world_add (world, KIND_NOTE, 2, 12, "", NULL);
  const Event *art = world_add (world, KIND_NOTE, 1, 13, "Modern ÄRT!", NULL);
  world_add (world, KIND_NOTE, 1, 14, "a party for artists, #catsup", NULL);
  world_add (world, KIND_NOTE, 1, 15, "", "[['t','Cats']]");
  world_add (world, KIND_NOTE, 1, 16, "untagged #CATS", NULL);
  world_add (world, KIND_NOTE, 1, 17, "今日の写真です", NULL);
  world_add (world, KIND_NOTE, 0, 18, "my own art", NULL);
  world_add (world, KIND_REPOST, 3, 19, "", "[['e','%s']]", ID (art));
  assert_home (world, "19 18 17 16 15 14 13 12 11 10");

  world_add (world, KIND_MUTE_LIST, 0, 1, "",
             "[['e','%s'],['p','%s'],['word','art'],['word',' '],['t','']]", ID (root), KEY (2));
  assert_home (world, "18 17 16 15 14");
  world_list (world, STATE_LIST_MUTED_HASHTAGS, "cats");
  world_list (world, STATE_LIST_MUTED_WORDS, "写真");
  assert_home (world, "18 14");

  assert_times (world, timeline_new_author (world->viewer, test_pubkey (2), TIMELINE_NOTES), "12");
  assert_times (world, timeline_new_hashtag (world->viewer, "#cats"), "15");
  assert_times (world, timeline_new_search (world->viewer, "art", NULL), "18 14");
}

static void
test_other_timelines (void)
{
  g_autoptr (World) world = world_with_follows ();
  const Event *mention = world_add (world, KIND_NOTE, 7, 10, "École", "[['p','%s']]", KEY (0));
  world_add (world, KIND_NOTE, 0, 11, "ПРИВЕТ bitcorn", "[['p','%s'],['t','café']]", KEY (0));
  world_add (world, KIND_REACTION, 7, 12, "ecole", "[['p','%s']]", KEY (0));
  world_add (world, KIND_COMMENT, 7, 9, "", "[['P','%s'],['p','%s']]", KEY (0), KEY (8));
  world_add (world, KIND_COMMENT, 7, 8, "", "[['P','%s'],['p','%s']]", KEY (0), KEY (0));
  world_add (world, KIND_NOTE, 7, 7, "", "[['P','%s']]", KEY (0));
  world_add (world, KIND_ARTICLE, 8, 13, "", "[['d','x'],['t','café']]");
  world_add (world, KIND_ARTICLE, 8, 14, "今日の写真です", "[['d','x']]");
  world_add (world, KIND_BOOKMARK_LIST, 0, 1, "", "[['a','30023:%s:x'],['e','%s']]", KEY (8),
             ABSENT (1));
  world_list (world, STATE_LIST_BOOKMARKS, ID (mention));
  world_add (world, KIND_FOLLOW_SET, 0, 1, "", "[['d','b'],['title','Writers'],['p','%s']]",
             KEY (8));
  world_add (world, KIND_FOLLOW_SET, 0, 1, "", "[['d','all'],['p','%s'],['p','%s']]", KEY (7),
             KEY (8));
  world_add (world, KIND_FOLLOW_SET, 0, 1, "", "[['d','mute'],['p','%s']]", KEY (7));
  world_add (world, KIND_FOLLOW_SET, 0, 1, "secret", "[['d','private']]");
  world_look (world);

  Viewer *viewer = world->viewer;
  assert_times (world, timeline_new_mentions (viewer), "10 9 8");
  assert_times (world, timeline_new_hashtag (viewer, "CAFÉ"), "11");
  assert_times (world, timeline_new_bookmarks (viewer), "14 10");
  g_assert_true (viewer_has_bookmark (viewer, mention));
  assert_times (world, timeline_new_follow_set (viewer, text_of ("b"), TIMELINE_NOTES), "14");
  assert_times (world, timeline_new_search (viewer, "ecole", NULL), "10");
  assert_times (world, timeline_new_search (viewer, "привет", NULL), "11");
  assert_times (world, timeline_new_search (viewer, "写真", NULL), "14");
  assert_times (world, timeline_new_search (viewer, "bitcoin", NULL), "");

  g_autoptr (GPtrArray) sets = follow_sets_load (world->snapshot, test_pubkey (0), NULL);
  g_assert_cmpuint (sets->len, ==, 2);
  const FollowSet *all = sets->pdata[0], *writers = sets->pdata[1];
  g_assert_cmpstr (all->title, ==, "all");
  g_assert_cmpuint (all->people, ==, 2);
  g_assert_cmpstr (writers->title, ==, "Writers");
}

static void
test_hashtag_in_any_case (void)
{
  g_autoptr (World) world = world_new ();
  world_add (world, KIND_NOTE, 1, 10, "", "[['t','GrowNostr']]");
  world_add (world, KIND_NOTE, 1, 11, "", "[['t','grownostr'],['t','growNOSTR']]");
  const Event *gone = world_add (world, KIND_NOTE, 1, 12, "", "[['t','GROWnostr']]");
  world_add (world, KIND_NOTE, 1, 13, "", "[['T','grownostr'],['t','Καφές']]");
  world_look (world);
  assert_times (world, timeline_new_hashtag (world->viewer, "grownostR"), "12 11 10");
  assert_times (world, timeline_new_hashtag (world->viewer, "ΚΑΦΈΣ"), "13");

  world_add (world, KIND_DELETION, 1, 14, "", "[['e','%s']]", ID (gone));
  world_look (world);
  assert_times (world, timeline_new_hashtag (world->viewer, "grownostr"), "11 10");

  g_autoptr (Filter) exact = test_filter ("{'#t':['grownostr']}");
  g_autoptr (GString) times = g_string_new (NULL);
  g_assert_true (query_run (exact, world->snapshot, append_time, times, NULL));
  g_assert_cmpstr (times->str, ==, "11");
}

static bool
refresh (World *world)
{
  g_autoptr (Snapshot) snapshot = scratch_store_snapshot (world->scratch);
  bool changed = false;
  g_assert_true (viewer_refresh (&world->viewer, world->state, snapshot, &changed, NULL));
  return changed;
}

static void
test_viewer_refresh (void)
{
  g_autoptr (World) world = world_with_follows ();
  world_look_as (world, NULL);
  g_assert_false (refresh (world));

  g_assert_true (state_publish_settings (world->state, test_pubkey (0), NULL, 0, NULL));
  g_assert_true (refresh (world));
  g_assert_cmpuint (viewer_get_follows (world->viewer)->count, ==, 3);
  world_add (world, KIND_NOTE, 0, 5, "", NULL);
  g_assert_false (refresh (world));

  world_add (world, KIND_FOLLOW_LIST, 0, 2, "", "[['p','%s']]", KEY (4));
  g_assert_true (refresh (world));
  g_assert_true (viewer_follows (world->viewer, test_pubkey (4)));
  g_assert_false (viewer_follows (world->viewer, test_pubkey (1)));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/timeline/home", test_home);
  g_test_add_func ("/timeline/nobody", test_nobody);
  g_test_add_func ("/timeline/newer-than", test_newer_than);
  g_test_add_func ("/timeline/reposts-fold", test_reposts_fold);
  g_test_add_func ("/timeline/mutes", test_mutes);
  g_test_add_func ("/timeline/others", test_other_timelines);
  g_test_add_func ("/timeline/hashtag-in-any-case", test_hashtag_in_any_case);
  g_test_add_func ("/viewer/refresh", test_viewer_refresh);
  return g_test_run ();
}
