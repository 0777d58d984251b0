#include "store/event/fold.h"
#include "store/event/search-text.h"
#include "store/filter/needle.h"
#include "tests/support/support.h"

static void
test_rules (void)
{
  static const char *const cases[][2] = {
    { "École", "ecole" },
    { "E\u0301COLE", "ecole" },
    { "ПРИВЕТ ёж", "привет еж" },
    { "Straße", "strasse" },
    { "ΟΔΌΣ οδός", "οδοσ οδοσ" },
    { "İstanbul ırmak", "istanbul irmak" },
    { "Łódź Søren Œuvre", "lodz soren oeuvre" },
    { "Tiếng Việt đẹp", "tieng viet dep" },
    { "ＮＯＳＴＲ 𝐁𝐨𝐥𝐝 ﬁn", "nostr bold fin" },
    { "don’t “quote”", "don't \"quote\"" },
    { "a \t\n\u00a0\u3000b", "a b" },
    { "zero\u200bwidth soft\u00adhyphen ❤\ufe0f", "zerowidth softhyphen ❤" },
    { "שָׁלוֹם", "שלום" },
    { "مَرْحَبًا", "مرحبا" },
    /* What spells stays, in its composed form. */
    { "がか\u3099ｶﾞ", "ががガ" },
    { "한\u1112\u1161\u11ab", "한한" },
    { "किताब", "किताब" },
    { "น้ำ", "น้\u0e4d\u0e32" },
    { "a≠b", "a≠b" },
    { "A\xff\xc3", "a\xff\xc3" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *folded = fold_text (text_of (cases[i][0]));
    g_assert_cmpstr (folded, ==, cases[i][1]);
  }
}

/* Also that a text said to be unchanged needs no more than fold_finish(), on which the records
 * without a search text rely. */
static void
test_every_character_settles (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) once = g_string_new (NULL);
  g_autoptr (GString) again = g_string_new (NULL);
  for (gunichar c = 1; c < 0x30000; c++) {
    if (!g_unichar_validate (c))
      continue;
    g_string_append (g_string_append_unichar (g_string_assign (text, "Aか"), c), " z");
    if (!fold_append ((Text){ text->str, text->len }, g_string_truncate (once, 0))) {
      fold_finish ((Text){ text->str, text->len }, again);
      g_assert_cmpstr (again->str, ==, once->str);
    }
    fold_append ((Text){ once->str, once->len }, g_string_truncate (again, 0));
    g_assert_cmpstr (again->str, ==, once->str);
  }
}

static void
append_random (GRand *random, int most, GString *out)
{
  static const char *const pieces[] = { "a",  "A", "b", "B", " ", "\n",
                                        "\t", "@", "`", "!", "д", "写" };
  for (int n = g_rand_int_range (random, 1, most); n > 0; n--)
    g_string_append (out, pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))]);
}

static void
test_needle_agrees_with_strstr (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  unsigned found = 0, missed = 0;
  for (int round = 0; round < 30000; round++) {
    g_autoptr (GString) word = g_string_new (NULL);
    g_autoptr (GString) text = g_string_new (NULL);
    append_random (random, round % 10 == 0 ? 60 : 5, word);
    append_random (random, round % 7 == 0 ? 200 : 50, text);
    if (round % 3 == 0)
      append_random (random, round % 2 ? 2 : 20, g_string_append (text, word->str));

    g_autofree char *folded_word = g_strstrip (fold_text (text_of (word->str)));
    g_autofree char *folded_text = fold_text (text_of (text->str));
    g_autofree char *exact = g_memdup2 (text->str, text->len); /* so that ASan sees an over-read */
    if (*folded_word == '\0')
      continue;
    Needle needle = needle_make (text_of (folded_word));
    bool expected = strstr (folded_text, folded_word) != NULL;
    g_assert_cmpint (needle_occurs (&needle, (Text){ exact, text->len }), ==, expected);
    Needle quick = needle_make_for_finished (needle.text);
    g_assert_cmpint (needle_occurs (&quick, text_of (folded_text)), ==, expected);
    g_assert_true (!expected || needle_find_candidate (&quick, text_of (folded_text)) <=
                                    strstr (folded_text, folded_word));
    found += expected;
    missed += !expected;
  }
  g_assert_cmpuint (MIN (found, missed), >, 5000);
}

#define assert_search_text(event, is_kept, expected)                                               \
  do {                                                                                             \
    g_autoptr (Event) built = (event);                                                             \
    Text text = event_search_text (built);                                                         \
    g_assert_cmpint ((built->flags & EVENT_FLAG_HAS_SEARCH_TEXT) != 0, ==, is_kept);               \
    g_assert_cmpmem (text.data, text.length, expected, sizeof (expected) - 1);                     \
  } while (0)

static void
test_search_text (void)
{
  assert_search_text (test_event (KIND_NOTE, 1, 1, "Plain\nTEXT", NULL), false, "Plain\nTEXT");
  assert_search_text (test_event (KIND_NOTE, 1, 1, "GM 写真です🤙", NULL), false,
                      "GM 写真です🤙");
  assert_search_text (test_event (KIND_COMMENT, 1, 1, "Café", NULL), true, "cafe");
  assert_search_text (test_event (KIND_DIRECT_MESSAGE, 1, 1, "Café", NULL), false, "");
  assert_search_text (
      test_event (KIND_ARTICLE, 1, 1, "Body", "[['summary','Short'],['title','Été']]"), true,
      "ete\0short\0body");
  assert_search_text (test_event (KIND_PROFILE, 1, 1,
                                  "{\"about\":\"Hi\",\"name\":\"Zo\\u00eb\\u0000\",\"nip05\":{},"
                                  "\"picture\":\"https://p.invalid\"}",
                                  NULL),
                      true, "zoe\x01\0\0\0\0\0hi\0");
  assert_search_text (test_event (KIND_PROFILE, 1, 1, "not JSON", NULL), true, "\0\0\0\0\0\0");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/fold/rules", test_rules);
  g_test_add_func ("/fold/every-character-settles", test_every_character_settles);
  g_test_add_func ("/needle/agrees-with-strstr", test_needle_agrees_with_strstr);
  g_test_add_func ("/text/kept-only-where-needed", test_search_text);
  return g_test_run ();
}
