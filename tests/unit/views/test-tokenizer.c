#include "store/event/plain.h"
#include "store/text/tokenizer.h"
#include "tests/unit/views/world.h"

/* The text with each token but plain text marked, as in "see <link:https://a.invalid>". Checks on
 * the way that the tokens tile the text. */
static char *
mark_up (Text text, const Event *event)
{
  static const char *const names[] = { "", "link", "media", "tag", "ref", "emoji" };
  GString *out = g_string_new (NULL);
  g_autoptr (Tokenizer) tokenizer = tokenizer_new (text, event);
  size_t covered = 0;
  Token token;
  while (tokenizer_next (tokenizer, &token)) {
    g_assert_true (token.source.data == text.data + covered);
    g_assert_cmpuint (token.source.length, >, 0);
    g_assert_cmpint (token.source.data[0] & 0xc0, !=, 0x80);
    covered += token.source.length;

    if (token.type != TOKEN_TEXT)
      g_string_append_printf (out, "<%s:", names[token.type]);
    g_string_append_len (out, token.source.data, (gssize) token.source.length);
    if (token.type != TOKEN_TEXT)
      g_string_append_c (out, '>');
  }
  g_assert_cmpuint (covered, ==, text.length);
  return g_string_free (out, false);
}

static void
assert_marked (const char *text, const Event *event, const char *expected)
{
  g_autofree char *marked = mark_up (text_of (text), event);
  g_assert_cmpstr (marked, ==, expected != NULL ? expected : text);
}

static void
test_links_and_hashtags (void)
{
  static const char *const cases[][2] = {
    { "", NULL },
    { "#café #写真", "<tag:#café> <tag:#写真>" },
    { "今日の#写真。#a#b_2", "今日の<tag:#写真>。<tag:#a><tag:#b_2>" },
    { "#हिन्दी, #cafe\u0301!", "<tag:#हिन्दी>, <tag:#cafe\u0301>!" },
    { "C# a#b #1 # ## &#x27; a/#b #️⃣a", NULL },
    { "See https://a.invalid/x?y=1#z.", "See <link:https://a.invalid/x?y=1#z>." },
    { "(HTTP://a.invalid/b_(c))", "(<link:HTTP://a.invalid/b_(c)>)" },
    { "[a](https://a.invalid), ok", "[a](<link:https://a.invalid>), ok" },
    { "https://a.invalidです", "<link:https://a.invalid>です" },
    { "https://a.invalid/写真。次", "<link:https://a.invalid/写真>。次" },
    { "https://a.invalid/\"><b>", "<link:https://a.invalid/>\"><b>" },
    { "https://a.invalid/a\u202egpj\u202c", "<link:https://a.invalid/a>\u202egpj\u202c" },
    { "http://[::1]:80/a", "<link:http://[::1]:80/a>" },
    { "https:// http://. http://[ http:// ftp://a javascript:a() https://", NULL },
    { "https://a.invalid/b.JPG?w=1 https://a.png",
      "<media:https://a.invalid/b.JPG?w=1> <link:https://a.png>" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_marked (cases[i][0], NULL, cases[i][1]);
}

static char *
with_npub (const char *pattern)
{
  g_autofree char *npub = reference_encode_npub (test_pubkey (1));
  GString *text = g_string_new (pattern);
  g_string_replace (text, "NPUB", npub, 0);
  return g_string_free (text, false);
}

static void
test_codes (void)
{
  static const char *const cases[][2] = {
    { "hi nostr:NPUB, @NPUB NPUB's", "hi <ref:nostr:NPUB>, <ref:@NPUB> <ref:NPUB>'s" },
    { "nostr:NPUBnostr:NPUBさん", "<ref:nostr:NPUB><ref:nostr:NPUB>さん" },
    { "https://a.invalid/NPUB", "<link:https://a.invalid/NPUB>" },
    { "a.invalid/NPUB NPUB@a.invalid xNPUB nostr:npub1q nostr:",
      "a.invalid/NPUB NPUB@a.invalid xNPUB nostr:npub1q nostr:" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *text = with_npub (cases[i][0]);
    g_autofree char *expected = with_npub (cases[i][1]);
    assert_marked (text, NULL, expected);
  }
}

static void
test_code_keeps_hints (void)
{
  Address address = { KIND_ARTICLE, *test_pubkey (1), text_of ("a:b") };
  Pointer pointer = pointer_to_address (&address);
  pointer.relay = text_of ("wss://a.invalid");
  g_autofree char *code = pointer_encode (&pointer);
  g_autofree char *text = g_strconcat ("read nostr:", code, NULL);

  g_autoptr (Tokenizer) tokenizer = tokenizer_new (text_of (text), NULL);
  Token token;
  g_assert_true (tokenizer_next (tokenizer, &token) && tokenizer_next (tokenizer, &token));
  g_assert_true (pointer_equal (&token.pointer, &pointer));
  g_assert_cmpint (plain_compare (token.pointer.relay, pointer.relay), ==, 0);
}

static void
test_tags (void)
{
  g_autoptr (Event) event = test_event (
      KIND_NOTE, 1, 1, "",
      "[['p','%s'],['t','x'],['emoji','cat','https://a.invalid/c'],['emoji','bad','file:///x'],"
      "['imeta','url https://a.invalid/f','m image/png','dim 640x480','alt A fox'],"
      "['imeta','url https://a.invalid/g.gif','dim 99999x-1']]",
      KEY (2));
  assert_marked ("#[0] #[1] #[9] #[] #[0", event, "<ref:#[0]> #[1] #[9] #[] #[0");
  assert_marked (":dog:cat::cat: :bad: 1:2:3", event, ":dog<emoji::cat:><emoji::cat:> :bad: 1:2:3");

  g_autoptr (Tokenizer) tokenizer =
      tokenizer_new (text_of ("https://a.invalid/f https://a.invalid/g.gif"), event);
  Token token;
  g_assert_true (tokenizer_next (tokenizer, &token));
  g_assert_cmpint (token.media.type, ==, MEDIA_IMAGE);
  g_assert_true (token.media.width == 640 && token.media.height == 480);
  g_assert_cmpmem (token.media.description.data, token.media.description.length, "A fox", 5);
  g_assert_true (tokenizer_next (tokenizer, &token) && tokenizer_next (tokenizer, &token));
  g_assert_true (token.type == TOKEN_MEDIA && token.media.width == 0 && token.media.height == 0);
}

static const char *const pieces[] = {
  "http://",
  "https://a",
  "#",
  "#[",
  "0]",
  ":",
  "a",
  "1",
  "(",
  ")",
  ".",
  " ",
  "写",
  "é",
  "@",
  "nostr:",
  "nevent1",
  "npub1",
  "qqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq",
};

static void
test_random_text_is_tiled (void)
{
  g_autoptr (Event) event =
      test_event (KIND_NOTE, 1, 1, "", "[['e','%s'],['emoji','a','http://a']]", KEY (2));
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  for (int round = 0; round < 5000; round++) {
    g_autoptr (GString) text = g_string_new (NULL);
    for (int i = g_rand_int_range (random, 1, 12); i > 0; i--)
      g_string_append (text, pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))]);
    /* Without a NUL after it, so that the sanitizer sees any read past the end. */
    g_autofree char *exact = g_memdup2 (text->str, text->len);
    g_free (mark_up ((Text){ exact, text->len }, event));
  }
}

/* Quadratic time on any of these would take minutes. */
static void
test_long_repeats (void)
{
  static const char *const starts[] = { "", "#", ":", "http://a", "http://[" };
  for (size_t i = 0; i < G_N_ELEMENTS (pieces) * G_N_ELEMENTS (starts); i++) {
    g_autoptr (GString) text = g_string_new (starts[i / G_N_ELEMENTS (pieces)]);
    while (text->len < 200000)
      g_string_append (text, pieces[i % G_N_ELEMENTS (pieces)]);
    g_free (mark_up ((Text){ text->str, text->len }, NULL));
  }
}

static void
test_one_line (void)
{
  g_autofree char *line = plain_one_line (text_of (" a\n\t b\033\u202ec 写真です "), 7);
  g_assert_cmpstr (line, ==, "a bc 写真…");
  g_assert_null (plain_one_line (text_of (" \u200b\n"), 7));
  g_assert_cmpuint (plain_cut (text_of ("a写真"), 6).length, ==, 4);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/tokenizer/links-and-hashtags", test_links_and_hashtags);
  g_test_add_func ("/tokenizer/codes", test_codes);
  g_test_add_func ("/tokenizer/code-keeps-hints", test_code_keeps_hints);
  g_test_add_func ("/tokenizer/tags", test_tags);
  g_test_add_func ("/tokenizer/random-text-is-tiled", test_random_text_is_tiled);
  g_test_add_func ("/tokenizer/long-repeats", test_long_repeats);
  g_test_add_func ("/plain/one-line", test_one_line);
  return g_test_run ();
}
