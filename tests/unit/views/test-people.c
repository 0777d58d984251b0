#include "store/views/people.h"
#include "tests/unit/views/world.h"

static Profile *
profile_after (World *world, int64_t time, const char *content)
{
  world_add (world, KIND_PROFILE, 1, time, content, NULL);
  world_look (world);
  return profile_load (world->snapshot, test_pubkey (1), NULL);
}

static void
test_tolerant_profiles (void)
{
  static const char *const cases[][2] = {
    { "{\"name\":\"a\",\"nip05\":{}}", "a" },
    { "", NULL },
    { "[\"name\"]", NULL },
    { "{\"name\":\"a\",\"display_name\":\"B\"}", "B" },
    { "{\"name\":7,\"username\":\"c\",\"display_name\":\" \"}", "c" },
    { "{\"name\":\"a\\n\\u001b\\u0000\\u202eb\",\"about\":\"x\\u0000y\"}", "a b" },
  };
  g_autoptr (World) world = world_new ();
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Profile) profile = profile_after (world, 10 + (int64_t) i, cases[i][0]);
    g_assert_true (profile->known);
    g_assert_null (profile->nip05);
    if (cases[i][1] != NULL)
      g_assert_cmpstr (profile->label, ==, cases[i][1]);
    else
      g_assert_true (profile->name == NULL && g_str_has_prefix (profile->label, "npub1"));
  }
}

static void
test_neighbours_have_no_profile (void)
{
  g_autoptr (World) world = world_new ();
  profile_free (profile_after (world, 10, "{\"name\":\"b\"}"));
  for (int step = -1; step <= 1; step++) {
    Pubkey person = *test_pubkey (1);
    person.bytes[31] += step;
    g_autoptr (Profile) profile = profile_load (world->snapshot, &person, NULL);
    g_assert_cmpint (profile->known, ==, step == 0);
  }
}

static void
test_follow_counts (void)
{
  g_autoptr (World) world = world_new ();
  g_autoptr (GString) many = g_string_new (NULL);
  for (unsigned i = 1; i < 12000; i++)
    g_string_append_printf (many, "['p','%064x'],", i);
  world_add (world, KIND_FOLLOW_LIST, 2, 10, "", "[%s['p','%s']]", many->str, KEY (1));
  world_add (world, KIND_FOLLOW_LIST, 3, 10, "", "[['p','%s']]", KEY (1));
  world_add (world, KIND_FOLLOW_LIST, 3, 11, "", NULL);
  world_add (world, KIND_FOLLOW_LIST, 1, 10, "", "[['p','%s'],['p','%s'],['p','x']]", KEY (2),
             KEY (2));
  world_look (world);

  FollowCounts counts;
  g_assert_true (profile_count_follows (world->snapshot, test_pubkey (1), &counts, NULL));
  g_assert_true (counts.follows == 1 && counts.followers == 1);
  g_assert_true (profile_count_follows (world->snapshot, test_pubkey (2), &counts, NULL));
  g_assert_true (counts.follows == 12000 && counts.followers == 1);
}

static void
assert_found (World *world, const char *words, size_t limit, const char *expected)
{
  g_autoptr (GPtrArray) people =
      people_search (world->viewer, world->snapshot, words, limit, NULL, NULL);
  g_autoptr (GString) labels = g_string_new (NULL);
  for (size_t i = 0; i < people->len; i++)
    g_string_append_printf (labels, "%s;", ((Profile *) people->pdata[i])->label);
  g_assert_cmpstr (labels->str, ==, expected);
}

static void
test_search (void)
{
  static const char *const profiles[] = {
    "{\"name\":\"The Fishcake\"}",
    "{\"display_name\":\"CÂKE\"}",
    "{\"name\":\"cakewalk\"}",
    "{\"name\":\"Ann\",\"nip05\":\"ann@cake.invalid\"}",
    "{\"name\":\"Bo\",\"about\":\"cake\"}",
    "{\"name\":\"muted cake\"}",
    "{\"name\":\"山田写真館\"}",
  };
  g_autoptr (World) world = world_new ();
  for (unsigned i = 0; i < G_N_ELEMENTS (profiles); i++)
    world_add (world, KIND_PROFILE, i + 1, 10 + i, profiles[i], NULL);
  world_list (world, STATE_LIST_FOLLOWS, KEY (1));
  world_list (world, STATE_LIST_MUTED_PEOPLE, KEY (6));
  world_look (world);

  assert_found (world, "cake", 9, "The Fishcake;CÂKE;cakewalk;Ann;");
  assert_found (world, "@cake ", 2, "The Fishcake;CÂKE;");
  assert_found (world, "fish the", 9, "The Fishcake;");
  assert_found (world, "写真", 9, "山田写真館;");
  assert_found (world, " ", 9, "");
  assert_found (world, "cake", 0, "");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/profile/tolerant", test_tolerant_profiles);
  g_test_add_func ("/profile/neighbours", test_neighbours_have_no_profile);
  g_test_add_func ("/profile/follow-counts", test_follow_counts);
  g_test_add_func ("/people/search", test_search);
  return g_test_run ();
}
