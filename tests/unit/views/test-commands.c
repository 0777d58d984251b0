#include "store/event/json-string.h"
#include "store/stated-limits.h"
#include "store/views/json/commands.h"
#include "store/views/note.h"
#include "tests/unit/views/world.h"

/* Takes @taken, the arguments. */
static json_t *
try_run (World *world, const char *name, json_t *taken, GError **error)
{
  g_autoptr (json_t) arguments = taken;
  g_autoptr (GString) json = g_string_new (" ");
  ViewRequest request = { world->viewer, world->snapshot, arguments, NULL, &world->memo };
  ViewReply reply = { .json = json };
  if (!view_command_run (view_command_find (name), &request, &reply, error)) {
    g_assert_cmpstr (json->str, ==, " ");
    return NULL;
  }
  g_assert_null (strchr (json->str, '\n'));
  g_assert_cmpuint (json->len, <, LIMIT_MESSAGE_BYTES);
  json_t *result = json_parse ((Text){ json->str, json->len }, NULL);
  g_assert_true (json_is_object (result));
  return result;
}

static json_t *
run (World *world, const char *name, json_t *arguments)
{
  g_autoptr (GError) error = NULL;
  json_t *result = try_run (world, name, arguments, &error);
  g_assert_no_error (error);
  return result;
}

/* Takes @taken, the expected value. @path is like "items.0.event". */
static void
assert_at (const json_t *value, const char *path, json_t *taken)
{
  g_autoptr (json_t) expected = taken;
  g_auto (GStrv) steps = g_strsplit (path, ".", -1);
  for (char **step = steps; *step != NULL; step++)
    value = json_is_array (value) ? json_array_get (value, g_ascii_digit_value (**step))
                                  : json_object_get (value, *step);
  g_assert_true (json_equal (value, expected));
}

/* Follows "next" to the end, and returns how many items there were. Takes @taken. */
static size_t
count_items (World *world, const char *name, json_t *taken)
{
  g_autoptr (json_t) arguments = taken;
  for (size_t count = 0;;) {
    g_autoptr (json_t) page = run (world, name, json_incref (arguments));
    count += json_array_size (json_object_get (page, "items"));
    if (json_object_set (arguments, "after", json_object_get (page, "next")) != 0)
      return count;
  }
}

static void
test_results (void)
{
  g_autoptr (World) world = world_new ();
  world_add (world, KIND_PROFILE, 1, 1, "{\"name\":\"Ann\"}", NULL);
  const Event *note = world_add (world, KIND_NOTE, 1, 10, "Été #a", "[['content-warning','x']]");
  world_add (world, KIND_NOTE, 0, 11, "", "[['e','%s'],['e','%s']]", ID (note), ABSENT (1));
  world_add (world, KIND_REPOST, 0, 12, "", "[['e','%s']]", ID (note));
  world_look (world);

  g_autoptr (json_t) feed = run (world, "feed", test_json ("{'tokens':true}"));
  assert_at (feed, "items.0.reposted_by", test_json ("['%s']", KEY (0)));
  assert_at (feed, "items.0.reposted.author", test_json ("{'label':'Ann'}"));
  assert_at (feed, "items.0.reposted.content_warning", json_string ("x"));
  assert_at (feed, "items.0.reposted.counts.reposts", json_integer (1));
  assert_at (feed, "items.0.reposted.tokens",
             test_json ("[{'type':'text','text':'Été '},{'type':'hashtag','text':'#a'}]"));
  g_assert_cmpuint (count_items (world, "feed", test_json ("{'limit':1}")), ==, 1);
  g_assert_cmpuint (count_items (world, "feed", test_json ("{'limit':1,'replies':true}")), ==, 2);

  g_autoptr (json_t) search = run (world, "search", test_json ("{'words':'ete'}"));
  assert_at (search, "items.0.matches", test_json ("[[0,5]]"));

  g_autoptr (json_t) thread = run (world, "thread", test_json ("{'id':'%s'}", ID (note)));
  assert_at (thread, "items.1",
             test_json ("{'depth':1,'descendants':1,'missing':{'id':'%s'}}", ABSENT (1)));
  g_assert_cmpuint (count_items (world, "thread", test_json ("{'id':'%s','limit':1}", ID (note))),
                    ==, 3);

  g_autoptr (json_t) profile = run (world, "profile", test_json ("{'key':'%s'}", KEY (1)));
  assert_at (profile, "name", json_string ("Ann"));
  assert_at (profile, "followers", json_integer (0));
}

static void
test_lines (void)
{
  g_autoptr (World) world = world_new ();
  for (int i = 0; i < 3; i++)
    world_add (world, KIND_NOTE, 0, 10 + i, "a\nb", NULL);
  world_look (world);

  g_autoptr (json_t) arguments = test_json ("{'limit':2}");
  g_autoptr (GString) json = g_string_new (NULL);
  ViewRequest request = { world->viewer, world->snapshot, arguments, NULL, &world->memo };
  ViewReply reply = { .json = json, .as_lines = true };
  g_assert_true (view_command_run (view_command_find ("feed"), &request, &reply, NULL));
  g_auto (GStrv) lines = g_strsplit (json->str, "\n", -1);
  g_assert_cmpuint (g_strv_length (lines), ==, 3);
  g_autoptr (json_t) last = json_parse (text_of (lines[1]), NULL);
  assert_at (last, "position", json_string (reply.next));
}

static void
test_big_notes_make_short_pages (void)
{
  g_autoptr (World) world = world_new ();
  g_autoptr (GString) content = g_string_new (NULL);
  while (content->len < 600000)
    g_string_append (content, "#a ");
  for (int i = 0; i < 8; i++)
    world_add (world, KIND_NOTE, 0, 10 + i, content->str, NULL);
  world_look (world);
  g_assert_cmpuint (count_items (world, "feed", test_json ("{'tokens':true}")), ==, 8);
}

static void
test_bad_arguments (void)
{
  static const char *const cases[][3] = {
    { "feed", "{'limt':1}", "limt" },
    { "feed", "{'words':'a'}", "words" },
    { "feed", "{'limit':0}", "limit" },
    { "feed", "{'limit':1001}", "limit" },
    { "feed", "{'limit':1.5}", "limit" },
    { "feed", "{'replies':1}", "replies" },
    { "feed", "{'show':'x'}", "show" },
    { "feed", "{'after':'12'}", "after" },
    { "feed", "{'newer_than':'1:x'}", "newer_than" },
    { "feed", "[]", "object" },
    { "search", "{}", "words" },
    { "search", "{'words':'a\\u0000'}", "words" },
    { "search", "{'words':' '}", "words" },
    { "search", "{'words':'re:invent'}", "words" },
    { "thread", "{'id':'x'}", "id" },
    { "profile", "{'key':'x'}", "key" },
    { "profile", "{}", "key" },
  };
  g_autoptr (World) world = world_new ();
  world_look_as (world, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GError) error = NULL;
    g_assert_null (try_run (world, cases[i][0], test_json ("%s", cases[i][1]), &error));
    g_assert_error (error, ROOST_ERROR, ROOST_ERROR_INVALID);
    g_assert_nonnull (strstr (error->message, cases[i][2]));
  }
  g_assert_null (view_command_find ("nothing"));
}

static void
view_real_note (World *world, const Event *event)
{
  g_autoptr (json_t) note =
      run (world, "note", test_json ("{'id':'%s','tokens':true}", ID (event)));
  assert_at (note, "event.id", json_string (ID (event)));

  g_autoptr (GString) joined = g_string_new (NULL);
  const json_t *tokens = json_object_get (note, "tokens");
  for (size_t i = 0; i < json_array_size (tokens); i++) {
    Text text = json_string_text (json_object_get (json_array_get (tokens, i), "text"));
    g_string_append_len (joined, text.data, (gssize) text.length);
  }
  if (!note_is_repost (event))
    g_assert_cmpmem (joined->str, joined->len, event->body, event->content_length);
  if (event->kind == KIND_NOTE || event->kind == KIND_COMMENT || event->kind == KIND_ARTICLE)
    json_decref (run (world, "thread", test_json ("{'id':'%s','limit':2}", ID (event))));
}

static void
view_as_real_author (World *world, const Pubkey *author)
{
  world_look_as (world, author);
  static const char *const names[] = { "feed",      "mentions", "notes",
                                       "bookmarks", "profile",  "follow-sets" };
  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    json_decref (run (world, names[i], NULL));
}

static void
test_real_events_in_every_view (void)
{
  g_autoptr (GPtrArray) events = test_real_events ();
  if (events == NULL)
    return;
  g_autoptr (World) world = world_new ();
  for (size_t i = 0; i < events->len; i++)
    world_store (world, events->pdata[i]);
  world_look_as (world, NULL);

  size_t texts = 0;
  g_autoptr (GHashTable) seen = g_hash_table_new (bytes32_table_hash, bytes32_table_equal);
  g_autoptr (GHashTable) authors = g_hash_table_new (bytes32_table_hash, bytes32_table_equal);
  for (size_t i = 0; i < events->len; i++) {
    Event *event = events->pdata[i];
    const Event *held = NULL;
    g_assert_true (snapshot_find (world->snapshot, &event->id, &held, NULL));
    if (held == NULL || !g_hash_table_add (seen, &event->id))
      continue;
    view_real_note (world, held);
    g_hash_table_add (authors, &event->pubkey);
    texts += event->kind == KIND_NOTE || event->kind == KIND_COMMENT || event->kind == KIND_ARTICLE;
  }

  g_assert_cmpuint (count_items (world, "search", test_json ("{'words':'-zq9xj7'}")), ==, texts);
  g_assert_cmpuint (count_items (world, "feed", test_json ("{'show':'all'}")), >, texts);
  g_assert_cmpuint (count_items (world, "hashtag", test_json ("{'hashtag':'nostr'}")), >, 0);
  g_assert_cmpuint (count_items (world, "people", test_json ("{'words':'a'}")), ==,
                    VIEW_DEFAULT_LIMIT);

  GHashTableIter iter;
  void *author = NULL;
  for (g_hash_table_iter_init (&iter, authors); g_hash_table_iter_next (&iter, &author, NULL);)
    view_as_real_author (world, author);
}

/* The layout of the first page lasts, but each note is shown as it is now. */
static void
test_thread_changes_between_pages (void)
{
  g_autoptr (World) world = world_new ();
  const Event *root = world_add (world, KIND_NOTE, 1, 10, "", NULL);
  const Event *reply = world_add (world, KIND_NOTE, 2, 11, "", "[['e','%s']]", ID (root));
  world_look (world);
  g_autoptr (json_t) first = run (world, "thread", test_json ("{'id':'%s','limit':1}", ID (root)));
  assert_at (first, "next", json_string (ID (root)));

  world_add (world, KIND_DELETION, 2, 12, "", "[['e','%s']]", ID (reply));
  world_add (world, KIND_NOTE, 3, 13, "late", "[['e','%s']]", ID (root));
  world_look (world);
  g_autoptr (json_t) rest = test_json ("{'id':'%s','after':'%s'}", ID (root), ID (root));
  g_autoptr (json_t) second = run (world, "thread", json_incref (rest));
  assert_at (second, "items",
             test_json ("[{'depth':1,'descendants':0,'missing':{'id':'%s'}}]", ID (reply)));
  g_autoptr (json_t) afresh = run (world, "thread", json_incref (rest));
  assert_at (afresh, "items.0.event.content", json_string ("late"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/commands/results", test_results);
  g_test_add_func ("/commands/lines", test_lines);
  g_test_add_func ("/commands/big-notes-make-short-pages", test_big_notes_make_short_pages);
  g_test_add_func ("/commands/bad-arguments", test_bad_arguments);
  g_test_add_func ("/commands/real-events", test_real_events_in_every_view);
  g_test_add_func ("/commands/thread-changes-between-pages", test_thread_changes_between_pages);
  return g_test_run ();
}
