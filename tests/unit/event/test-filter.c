#include "store/event/json-string.h"
#include "store/event/kinds.h"
#include "store/filter/filter.h"
#include "store/stated-limits.h"
#include "tests/support/support.h"

#define HEX "00112233445566778899aabbccddeeff0123456789abcdef0123456789abcdef"

static void
test_conditions (void)
{
  static const struct {
    const char *filter;
    bool matches;
  } cases[] = {
    { "{}", true },
    { "{'limit':0}", true },
    { "{'since':100,'until':100}", true },
    { "{'since':101}", false },
    { "{'until':99}", false },
    { "{'kinds':[7,1,0]}", true },
    { "{'kinds':[0,2,65535]}", false },
    { "{'kinds':[]}", false },
    { "{'ids':[]}", false },
    { "{'authors':[]}", false },
    { "{'authors':['" HEX "']}", false },
    { "{'#t':[]}", false },
    { "{'#t':['a']}", false },
    { "{'#t':['z','a\\u0000b']}", true },
    { "{'#t':['second']}", false },
    { "{'#t':['']}", false },
    { "{'#r':['']}", true },
    { "{'#E':['" HEX "']}", true },
    { "{'#e':['" HEX "']}", false },
    { "{'#E':['" HEX "'],'#t':['a']}", false },
    { "{'search':'ecole'}", true },
    { "{'search':'ecole','kinds':[7]}", false },
    { "{'search':'absent'}", false },
    { "{'search':' '}", true },
  };
  g_autoptr (Event) event = test_event (
      KIND_NOTE, 1, 100, "École", "[[],['t'],['t','a\\u0000b','second'],['r',''],['E','" HEX "']]");

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_test_message ("%s", cases[i].filter);
    g_autoptr (Filter) filter = test_filter ("%s", cases[i].filter);
    g_autoptr (Filter) copy = filter_copy (filter);
    g_assert_cmpint (filter_matches (filter, event), ==, cases[i].matches);
    g_assert_cmpint (filter_matches (copy, event), ==, cases[i].matches);
  }

  g_autoptr (Filter) own = test_filter ("{'ids':['%s'],'authors':['" HEX "','%s']}",
                                        TEST_HEX (&event->id), TEST_HEX (&event->pubkey));
  g_assert_true (filter_matches (own, event));
}

static void
assert_json (const Filter *filter, const char *expected)
{
  g_autoptr (GString) json = g_string_new (NULL);
  filter_append_json (filter, json);
  g_assert_cmpstr (g_strdelimit (json->str, "\"", '\''), ==, expected);
}

static void
test_json_form (void)
{
  static const char *const cases[][2] = {
    { "{}", "{}" },
    { "{'kinds':[7,1,7],'ids':[]}", "{'ids':[],'kinds':[1,7]}" },
    { "{'#t':['b,','" HEX "','a','b,']}", "{'#t':['a','b,','" HEX "']}" },
    { "{'limit':0,'until':0,'since':3,'search':'a b','authors':['" HEX "','" HEX "']}",
      "{'authors':['" HEX "'],'search':'a b','since':3,'until':0,'limit':0}" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Filter) filter = test_filter ("%s", cases[i][0]);
    g_autoptr (Filter) copy = filter_copy (filter);
    assert_json (filter, cases[i][1]);
    assert_json (copy, cases[i][1]);
  }
}

static void
test_narrowing_from_its_own_sets (void)
{
  g_autoptr (Filter) filter = test_filter ("{'authors':['" HEX "'],'kinds':[1,7],'#t':['a','b']}");
  filter_set_authors (filter, filter->authors->items, 1);
  filter_set_kinds (filter, filter->kinds->items + 1, 1);
  filter_set_tag (filter, 't', filter->tags[0].values + 1, 1);
  filter_set_tag_keys (filter, 'p', filter->authors->items, 1);
  assert_json (filter, "{'authors':['" HEX "'],'kinds':[7],'#t':['b'],'#p':['" HEX "']}");
}

static void
test_faults_name_their_field (void)
{
  static const char *const cases[][2] = {
    { "{'since':100.5}", "\"since\"" },
    { "{'until':-1}", "\"until\"" },
    { "{'limit':'5'}", "\"limit\"" },
    { "{'kinds':'1'}", "\"kinds\"" },
    { "{'kinds':[65537]}", "\"kinds\"" },
    { "{'kinds':['1']}", "\"kinds\"" },
    { "{'ids':['abcd']}", "\"ids\"" },
    { "{'authors':'" HEX "'}", "\"authors\"" },
    { "{'#t':[1]}", "\"#t\"" },
    { "{'#':[]}", "\"#\"" },
    { "{'#title':['a']}", "\"#title\"" },
    { "{'search':1}", "\"search\"" },
    { "{'search':'a\\u0000b'}", "\"search\"" },
    { "{'search':'from:npub1x'}", "\"search\"" },
    { "{'colour\\u001b':1}", "\"colour\\033\"" },
    { "[]", "object" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_test_message ("%s", cases[i][0]);
    g_autoptr (json_t) object = test_json ("%s", cases[i][0]);
    g_autoptr (GError) error = NULL;
    g_assert_null (filter_from_json (object, &error));
    g_assert_nonnull (strstr (error->message, cases[i][1]));
  }
}

static void
test_limit_counts_all_lists (void)
{
  g_autoptr (json_t) object = test_json ("{'kinds':[1],'#t':[]}");
  json_t *values = json_object_get (object, "#t");
  for (int i = 1; i < LIMIT_FILTER_VALUES; i++)
    json_array_append_new (values, json_sprintf ("%d", i));
  g_autoptr (Filter) filter = filter_from_json (object, NULL);
  g_autoptr (Event) event = test_event (KIND_NOTE, 1, 1, "", "[['t','0'],['t','19999']]");
  g_assert_true (filter_matches (filter, event));

  json_array_append_new (values, json_string ("one more"));
  g_autoptr (GError) error = NULL;
  g_assert_null (filter_from_json (object, &error));
  g_assert_error (error, ROOST_ERROR, ROOST_ERROR_LIMIT);
}

/* Of few values, so that keys repeat, and share their buckets, leading bytes and hints. */
static Bytes32
random_key (GRand *random, bool clustered)
{
  Bytes32 key = { { 0 } };
  key.bytes[0] = g_rand_int_range (random, 0, clustered ? 2 : 256);
  key.bytes[12] = g_rand_int_range (random, 0, 16);
  key.bytes[28] = g_rand_int_range (random, 0, 3);
  return key;
}

static void
test_key_set_against_hash_table (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  for (size_t count = 0; count < 3000; count += 1 + count / 4) {
    bool clustered = count % 2 == 0;
    g_autofree Bytes32 *keys = g_new (Bytes32, count);
    g_autoptr (GHashTable) model = g_hash_table_new (bytes32_table_hash, bytes32_table_equal);
    for (size_t i = 0; i < count; i++) {
      keys[i] = random_key (random, clustered);
      g_hash_table_add (model, &keys[i]);
    }

    g_autoptr (KeySet) set = key_set_new (keys, count);
    g_assert_cmpuint (set->count, ==, g_hash_table_size (model));
    for (size_t i = 1; i < set->count; i++)
      g_assert_cmpint (bytes32_compare (&set->items[i - 1], &set->items[i]), <, 0);
    for (size_t i = 0; i < count + 200; i++) {
      Bytes32 key = i < count ? keys[i] : random_key (random, clustered);
      g_assert_cmpint (key_set_contains (set, &key), ==, g_hash_table_contains (model, &key));
      g_assert_true (i >= count || key_set_may_contain (set, bytes32_hint (&key)));
    }
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/filter/conditions", test_conditions);
  g_test_add_func ("/filter/json-form", test_json_form);
  g_test_add_func ("/filter/narrowing", test_narrowing_from_its_own_sets);
  g_test_add_func ("/filter/faults", test_faults_name_their_field);
  g_test_add_func ("/filter/limit", test_limit_counts_all_lists);
  g_test_add_func ("/key-set/model", test_key_set_against_hash_table);
  return g_test_run ();
}
