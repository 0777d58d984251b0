#include "ui/text/markdown.h"

#include "tests/support/support.h"

/* Each passage as [its role's letter, its indent and marker, its markup or its image]. */
static void
assert_formatted (const char *markdown, const char *expected)
{
  static const char letters[] = {
    [PASSAGE_BODY] = 'p',  [PASSAGE_HEADING] = 'H', [PASSAGE_SUBHEADING] = 'h',
    [PASSAGE_QUOTE] = 'q', [PASSAGE_CODE] = 'c',    [PASSAGE_RULE] = 'r',
    [PASSAGE_IMAGE] = 'i',
  };
  g_autoptr (ScratchStore) scratch = scratch_store_new ();
  g_autoptr (Snapshot) snapshot = scratch_store_snapshot (scratch);
  g_autoptr (PassageWriter) writer = passage_writer_new ((PassageLimits){ 1000, 100, false });
  markdown_append (writer, snapshot, text_of (markdown));

  g_autoptr (GPtrArray) passages = passage_writer_finish (writer);
  g_autoptr (GString) found = g_string_new (NULL);
  for (guint i = 0; i < passages->len; i++) {
    const Passage *passage = passages->pdata[i];
    g_string_append_printf (found, "[%c%u%s%s %s]", letters[passage->role], passage->indent,
                            passage->marker != NULL ? ":" : "",
                            passage->marker != NULL ? passage->marker : "",
                            passage->role == PASSAGE_IMAGE ? passage->image : passage->markup->str);
  }
  g_assert_cmpstr (found->str, ==, expected);
}

static void
test_blocks (void)
{
  assert_formatted ("# A\n### B\none\ntwo\n\n> C\n\n---\n```\n  x #y\n```\n"
                    "3. d\n\n4. e\n   - f\n\n![alt](https://x.invalid/i.png) **g** &amp; &#x41;",
                    "[H0 A][h0 B][p0 one two][q0 C][r0 ][c0   x #y][p1:3. d][p1:4. e][p2:• f]"
                    "[i0 https://x.invalid/i.png][p0 <span weight=\"bold\">g</span> &amp; A]");
  assert_formatted ("- a\n\n  b\n-\n\nc", "[p1:• a][p1 b][p0 c]");
}

static void
test_nothing_is_smuggled_in (void)
{
  assert_formatted ("<span size='900000'>a</span> [b](file:///etc/hostname) ![c](file:///i.png)"
                    "[d](relays)&#x202e;",
                    "[p0 &lt;span size=&apos;900000&apos;&gt;a&lt;/span&gt; b d]");
}

static void
test_bare_links_stay_whole (void)
{
  assert_formatted ("https://x.invalid/a_b_c",
                    "[p0 <a href=\"https://x.invalid/a_b_c\" "
                    "title=\"https://x.invalid/a_b_c\">x.invalid/a_b_c</a>]");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/markdown/blocks", test_blocks);
  g_test_add_func ("/markdown/nothing-is-smuggled-in", test_nothing_is_smuggled_in);
  g_test_add_func ("/markdown/bare-links-stay-whole", test_bare_links_stay_whole);
  return g_test_run ();
}
