#include "ui/text/passage.h"

#include <pango/pango.h>

static const PassageLimits ROOMY = { 1000, 100, true };

static void
assert_markup (const char *text, const char *route, PassageLimits limits, const char *expected)
{
  g_autoptr (PassageWriter) writer = passage_writer_new (limits);
  passage_writer_append (writer, text_of (text), route);
  g_autoptr (GPtrArray) passages = passage_writer_finish (writer);
  g_autoptr (GString) joined = g_string_new (NULL);
  for (guint i = 0; i < passages->len; i++)
    g_string_append_printf (joined, "[%s]", ((Passage *) passages->pdata[i])->markup->str);
  g_assert_cmpstr (joined->str, ==, expected);
}

static void
test_text_stays_text (void)
{
  assert_markup ("<b>a</b> &amp;", NULL, ROOMY, "[&lt;b&gt;a&lt;/b&gt; &amp;amp;]");
  assert_markup ("a\x1b\x7f\xc2\x9bz", NULL, ROOMY, "[az]");
  assert_markup ("a\xe2\x80\xaez\xe2\x80\xac \xe2\x81\xa7y\xe2\x81\xa9", NULL, ROOMY, "[az y]");
  assert_markup ("e\u0301\u0301\u0301\u0301\u0301\u0301", NULL, ROOMY,
                 "[e\u0301\u0301\u0301\u0301]");
}

static void
test_white_space (void)
{
  assert_markup ("\n  a\r\n\n\n\n\nb  \n", NULL, ROOMY, "[a\n\nb]");
  assert_markup (" \n ", NULL, ROOMY, "");
}

static void
test_links (void)
{
  assert_markup ("a", "https://x.invalid/?\"&", ROOMY,
                 "[<a href=\"https://x.invalid/?&quot;&amp;\" "
                 "title=\"https://x.invalid/?&amp;quot;&amp;amp;\">a</a>]");
  assert_markup ("a", "tag:b", ROOMY, "[<a href=\"tag:b\">a</a>]");
  assert_markup ("a", "file:///etc/hostname", ROOMY, "[a]");
}

static void
test_limits (void)
{
  assert_markup ("one two three", NULL, (PassageLimits){ 5, 9, true }, "[one two…]");
  assert_markup ("one two  ", NULL, (PassageLimits){ 5, 9, true }, "[one two]");
  assert_markup ("a\nb\nc", NULL, (PassageLimits){ 99, 2, true }, "[a\nb…]");
  assert_markup ("one two three", "tag:b", (PassageLimits){ 5, 9, false },
                 "[<a href=\"tag:b\">one two</a>][<a href=\"tag:b\">three</a>]");
}

static void
test_costly_characters (void)
{
  PassageLimits limits = { 16, 9, true };
  assert_markup ("ab ab, ab ab", NULL, limits, "[ab ab, ab ab]");
  assert_markup ("aб aб, aб aб", NULL, limits, "[aб aб,…]");
  assert_markup ("🙂🙂 🙂🙂 🙂🙂", NULL, limits, "[🙂🙂 🙂🙂…]");
}

/* Whatever is written, each passage is valid markup, is short, and has its emoji where it says. */
static void
test_random_text (void)
{
  static const char *const pieces[] = { "<",    "&",  "\n",     " ",    "\t",
                                        "\x01", "写", "\u0301", "word", "🐦" };
  g_autoptr (GRand) random = g_rand_new_with_seed (7);
  g_autoptr (PassageWriter) writer = passage_writer_new ((PassageLimits){ 30, 4, false });
  for (int i = 0; i < 20000; i++) {
    guint32 choice = g_rand_int (random) % (G_N_ELEMENTS (pieces) + 1);
    passage_writer_set_emphasis (writer, g_rand_int (random) % 16);
    if (choice < G_N_ELEMENTS (pieces))
      passage_writer_append (writer, text_of (pieces[choice]), NULL);
    else
      passage_writer_append_emoji (writer, text_of (":owl:"), text_of ("https://x.invalid/"));
  }

  guint emoji = 0;
  g_autoptr (GPtrArray) passages = passage_writer_finish (writer);
  for (guint i = 0; i < passages->len; i++) {
    const Passage *passage = passages->pdata[i];
    g_autofree char *text = NULL;
    g_assert_true (pango_parse_markup (passage->markup->str, -1, 0, NULL, &text, NULL, NULL));
    g_assert_cmpint (g_utf8_strlen (text, -1), <, 100);
    for (guint j = 0; j < passage->emoji->len; j++, emoji++) {
      EmojiSpan span = g_array_index (passage->emoji, EmojiSpan, j);
      g_assert_cmpmem (text + span.start, span.end - span.start, ":owl:", 5);
    }
  }
  g_assert_cmpuint (emoji, >, 1000);
}

static void
test_plain_line (void)
{
  g_autofree char *whole = passage_plain_line ((Text){ " a\n\nb\0<c> ", 10 }, 20);
  g_autofree char *cut = passage_plain_line (text_of ("写真です"), 2);
  g_autofree char *piled = passage_plain_line (text_of ("a\u0301\u0301\u0301\u0301\u0301b"), 20);
  g_autofree char *blank = passage_plain_line (text_of (" \n"), 20);
  g_assert_cmpstr (piled, ==, "a\u0301\u0301\u0301\u0301b");
  g_assert_cmpstr (blank, ==, "");
  g_assert_cmpstr (whole, ==, "a b<c>");
  g_assert_cmpstr (cut, ==, "写真…");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/passage/text-stays-text", test_text_stays_text);
  g_test_add_func ("/passage/white-space", test_white_space);
  g_test_add_func ("/passage/links", test_links);
  g_test_add_func ("/passage/limits", test_limits);
  g_test_add_func ("/passage/costly-characters", test_costly_characters);
  g_test_add_func ("/passage/random-text", test_random_text);
  g_test_add_func ("/passage/plain-line", test_plain_line);
  return g_test_run ();
}
