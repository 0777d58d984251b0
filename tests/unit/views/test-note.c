#include "store/event/event-json.h"
#include "store/views/counts.h"
#include "store/views/note.h"
#include "store/views/repost.h"
#include "tests/unit/views/world.h"

/* In @tags, $1 to $3 are ids and $A is an article's address. */
static Event *
event_with (uint16_t kind, const char *content, const char *tags)
{
  g_autoptr (GString) text = g_string_new (tags);
  g_string_replace (text, "$A", "30023:$3:a:b", 0);
  g_string_replace (text, "$1", KEY (1), 0);
  g_string_replace (text, "$2", KEY (2), 0);
  g_string_replace (text, "$3", KEY (3), 0);
  return test_event (kind, 1, 1000, content, "%s", text->str);
}

static char
name_of (Pointer pointer)
{
  for (unsigned i = 1; i <= 3; i++)
    if (pointer.type == POINTER_EVENT && bytes32_equal (&pointer.id, test_pubkey (i)))
      return (char) ('0' + i);
  return "-??A"[pointer.type];
}

static void
test_pointers (void)
{
  static const struct {
    uint16_t kind;
    const char *tags;
    const char *root_parent_target;
  } cases[] = {
    { 1, "[[],['e'],['e','xyz'],['q','$1'],['e','$2','','mention'],['a','$A']]", "---" },
    { 1, "[['e','$1']]", "11-" },
    { 1, "[['e','$1'],['e','$2'],['e','$3','wss://a.invalid']]", "13-" },
    { 1, "[['e','$1','','$3'],['e','$2','','','$3']]", "12-" },
    { 1, "[['e','$1','','root'],['e','$2']]", "11-" },
    { 1, "[['e','$2','','reply'],['e','$3','','mention'],['e','$1','','root']]", "12-" },
    { 1, "[['e','$2','','reply']]", "22-" },
    { 1, "[['e','$1'],['e','$2','','reply']]", "12-" },
    { 1, "[['a','$A','','root'],['e','$1','','root']]", "AA-" },
    { 1, "[['a','$A','','root'],['e','$1','','reply']]", "A1-" },
    { 1111, "[['E','$1'],['K','1'],['e','$2'],['k','1111']]", "12-" },
    { 1111, "[['A','$A'],['K','30023'],['a','$A'],['e','$1'],['k','30023']]", "AA-" },
    { 1111, "[['A','$A'],['a','$A'],['e','$1'],['k','1111']]", "A1-" },
    { 1111, "[['I','https://a.invalid'],['i','https://a.invalid']]", "---" },
    { 7, "[['e','$1'],['e','$2']]", "--2" },
    { 7, "[['e','$1'],['a','$A'],['p','$3']]", "--A" },
    { 7, "[['a','$A','','root'],['e','$1']]", "--1" },
    { 6, "[['e','$1']]", "--1" },
    { 16, "[['a','$A']]", "--A" },
    { 9735, "[['p','$2']]", "---" },
    { 30023, "[['e','$1']]", "---" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Event) event = event_with (cases[i].kind, "", cases[i].tags);
    NoteAncestry ancestry = note_ancestry (event);
    char found[] = { name_of (ancestry.root), name_of (ancestry.parent),
                     name_of (note_target (event)), '\0' };
    g_test_message ("%s", cases[i].tags);
    g_assert_cmpstr (found, ==, cases[i].root_parent_target);
    g_assert_cmpint (note_is_reply (event), ==, found[1] != '-' || cases[i].kind == KIND_COMMENT);
  }
}

static void
test_cited_tag_is_a_quote (void)
{
  g_autoptr (Event) quote = event_with (KIND_NOTE, "look: #[1]", "[['p','$2'],['e','$1']]");
  g_assert_false (note_is_reply (quote));
  g_autoptr (Event) reply = event_with (KIND_NOTE, "like #[1]?", "[['e','$2'],['e','$1']]");
  g_assert_cmpint (name_of (note_ancestry (reply).parent), ==, '2');
}

static bool
describe (NoteRole role, const Pointer *pointer, void *data)
{
  g_string_append_printf (data, "%c%c%s%.*s ", "PRTQM"[role], name_of (*pointer),
                          pointer -> has_author ? "+" : "", (int) pointer->relay.length,
                          pointer->relay.data);
  return true;
}

static void
test_context (void)
{
  g_autoptr (Event) event =
      event_with (KIND_NOTE, "#[0]",
                  "[['p','$1'],['e','$1','r','root','$2'],['e','$2','','reply'],['q','$A']]");
  g_autoptr (GString) seen = g_string_new (NULL);
  note_foreach_pointer (event, describe, seen);
  g_assert_cmpstr (seen->str, ==, "P2 R1+r M?+ QA+ ");
}

static void
test_warning_and_article (void)
{
  g_autoptr (Event) plain = event_with (KIND_ARTICLE, "", "[['published_at','soon']]");
  g_assert_false (note_content_warning (plain, NULL));
  g_assert_cmpint (note_article (plain).published_at, ==, 1000);

  g_autoptr (Event) event =
      event_with (KIND_ARTICLE, "", "[['content-warning'],['title','Hi'],['published_at','5']]");
  Text reason = text_of ("unset");
  g_assert_true (note_content_warning (event, &reason));
  g_assert_cmpuint (reason.length, ==, 0);
  Article article = note_article (event);
  g_assert_cmpmem (article.title.data, article.title.length, "Hi", 2);
  g_assert_cmpint (article.published_at, ==, 5);
}

static bool
shows_embedded (World *world, const Event *embedded, const Event *tagged)
{
  g_autoptr (GString) json = g_string_new (NULL);
  event_append_json (embedded, json);
  const Event *repost =
      world_add (world, KIND_REPOST, 2, 50, json->str, "[['e','%s']]", ID (tagged));
  world_look (world);

  g_autoptr (Event) target = NULL;
  g_assert_true (repost_load_target (world->snapshot, repost, &target, NULL));
  if (target != NULL)
    g_assert_cmpstr (target->body, ==, tagged->body);
  return target != NULL;
}

static void
test_repost_target (void)
{
  g_autoptr (World) world = world_new ();
  const Event *note = world_draft (world, KIND_NOTE, 1, 10, "real", NULL);
  const Event *expired = world_draft (world, KIND_NOTE, 1, 10, "old", "[['expiration','20']]");
  g_autoptr (Event) forged = event_copy (note);
  forged->body[0] = 'R';
  g_autoptr (Event) unsigned_note = event_copy (note);
  unsigned_note->sig[63] ^= 1;

  g_assert_true (shows_embedded (world, note, note));
  g_assert_false (shows_embedded (world, forged, note));
  g_assert_false (shows_embedded (world, unsigned_note, note));
  g_assert_false (shows_embedded (world, note, expired));
  g_assert_false (shows_embedded (world, expired, expired));

  world_store (world, note);
  g_assert_true (shows_embedded (world, forged, note));
  world_add (world, KIND_DELETION, 1, 60, "", "[['e','%s']]", ID (note));
  g_assert_false (shows_embedded (world, note, note));
}

static void
assert_counts (World *world, const Event *note, const char *expected)
{
  NoteCounts counts;
  g_assert_true (note_counts_load (world->snapshot, note, &counts, NULL));
  g_autofree char *found =
      g_strdup_printf ("%u replies %u reposts +%u -%u %u zaps", counts.replies, counts.reposts,
                       counts.reactions, counts.dislikes, counts.zaps);
  g_assert_cmpstr (found, ==, expected);
}

static void
test_counts (void)
{
  g_autoptr (World) world = world_new ();
  const Event *note = world_add (world, KIND_NOTE, 1, 10, "", NULL);
  g_autofree char *tag = g_strdup_printf ("['e','%s']", ID (note));
  const Event *reply = world_add (world, KIND_NOTE, 2, 11, "", "[%s]", tag);
  world_add (world, KIND_COMMENT, 3, 11, "", "[%s,['expiration','4000000000']]", tag);
  world_add (world, KIND_NOTE, 3, 12, "deeper", "[%s,['e','%s']]", tag, ID (reply));
  world_add (world, KIND_NOTE, 3, 12, "quote", "[['e','%s','','mention']]", ID (note));
  world_add (world, KIND_REACTION, 5, 12, "+", "[%s,['e','%s']]", tag, ID (reply));
  world_add (world, KIND_REPOST, 2, 12, "", "[%s]", tag);
  world_add (world, KIND_REPOST, 2, 13, "", "[%s]", tag);
  world_add (world, KIND_REACTION, 2, 12, "", "[%s,%s]", tag, tag);
  world_add (world, KIND_REACTION, 2, 13, "🍕", "[%s]", tag);
  world_add (world, KIND_REACTION, 3, 12, "+", "[%s]", tag);
  const Event *dislike = world_add (world, KIND_REACTION, 3, 13, "-", "[%s]", tag);
  world_add (world, KIND_ZAP_RECEIPT, 4, 12, "", "[%s]", tag);
  world_add (world, KIND_ZAP_RECEIPT, 4, 13, "", "[%s]", tag);
  world_look (world);
  assert_counts (world, note, "2 replies 1 reposts +1 -1 2 zaps");

  world_add (world, KIND_DELETION, 2, 20, "", "[['e','%s']]", ID (reply));
  world_add (world, KIND_DELETION, 3, 20, "", "[['e','%s']]", ID (dislike));
  world_look (world);
  assert_counts (world, note, "1 replies 1 reposts +2 -0 2 zaps");
  snapshot_set_time (world->snapshot, 4000000000);
  assert_counts (world, note, "0 replies 1 reposts +2 -0 2 zaps");
}

static void
test_counts_follow_an_article (void)
{
  g_autoptr (World) world = world_new ();
  const Event *old = world_add (world, KIND_ARTICLE, 1, 10, "", "[['d','x']]");
  const Event *new = world_add (world, KIND_ARTICLE, 1, 20, "", "[['d','x']]");
  world_add (world, KIND_REACTION, 2, 11, "+", "[['e','%s'],['a','30023:%s:x']]", ID (old),
             KEY (1));
  world_add (world, KIND_COMMENT, 2, 21, "", "[['e','%s'],['a','30023:%s:x']]", ID (new), KEY (1));
  world_add (world, KIND_ZAP_RECEIPT, 2, 21, "", "[['e','%s']]", ID (new));
  world_look (world);
  assert_counts (world, new, "1 replies 0 reposts +1 -0 1 zaps");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/note/pointers", test_pointers);
  g_test_add_func ("/note/cited-tag-is-a-quote", test_cited_tag_is_a_quote);
  g_test_add_func ("/note/context", test_context);
  g_test_add_func ("/note/warning-and-article", test_warning_and_article);
  g_test_add_func ("/repost/target", test_repost_target);
  g_test_add_func ("/counts/deletion-and-expiry", test_counts);
  g_test_add_func ("/counts/follow-an-article", test_counts_follow_an_article);
  return g_test_run ();
}
