#include "store/event/reference.h"
#include "store/event/search-text.h"
#include "store/filter/search-terms.h"
#include "tests/support/support.h"

static bool
finds (const char *search, uint16_t kind, unsigned author, const char *content)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SearchTerms) terms = search_terms_parse (search, &error);
  g_assert_no_error (error);
  g_assert_cmpstr (search_terms_get_text (terms), ==, search);
  g_autoptr (Event) event = test_event (kind, author, 1, content, NULL);
  return search_terms_match (terms, event);
}

static void
test_words (void)
{
  static const struct {
    const char *search, *content;
    bool found;
  } cases[] = {
    { "ecole", "École", true },
    { "ÉCOLE", "École", true },
    { "привет", "ПРИВЕТ", true },
    { "写真", "今日の写真です", true },
    { "bitcoin", "bitcorn", false },
    { "cake", "The Fishcake", true },
    { "かき", "かぎ", false },
    { "b a", "a and b", true },
    { "b\u3000a", "a and b", true },
    { "a c", "a and b", false },
    { "\"good morning\"", "Good\n  Morning!", true },
    { "“good morning”", "morning, good", false },
    { "\"good mor", "good morning", true },
    { "tea -milk", "tea with MILK", false },
    { "tea -milk", "tea", true },
    { "-\"with milk\"", "milk with tea", true },
    { "a - b", "a b", false },
    { "\"-5\"", "it is -5", true },
    { "don't", "don’t", true },
    { "tea language:en include:spam", "tea", true },
    { "\"language:en\"", "tea", false },
    { "https://a.invalid/x", "tea", false },
    { "https://a.invalid/x", "see https://a.invalid/x", true },
    { "nostr:note1abc", "tea", false },
    { "12:30", "tea", false },
    { "std::vector", "tea", false },
    { "\"\" -\"\"", "tea", true },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    if (finds (cases[i].search, KIND_NOTE, 1, cases[i].content) != cases[i].found)
      g_test_fail_printf ("%s in %s", cases[i].search, cases[i].content);
}

static bool
contradicts (const char *search)
{
  g_autoptr (SearchTerms) terms = search_terms_parse (search, NULL);
  return search_terms_contradict (terms);
}

static void
test_contradictions (void)
{
  g_assert_true (contradicts ("tea Bitcoin -milk -COIN"));
  g_assert_true (contradicts ("\"green tea\" -\"n t\""));
  g_assert_false (contradicts ("coin -bitcoin"));
  g_assert_false (contradicts ("green tea -\"green tea\""));
}

static void
test_kinds (void)
{
  g_assert_true (finds ("cake", KIND_PROFILE, 1, "{\"name\":\"The Fishcake\"}"));
  g_assert_false (finds ("name", KIND_PROFILE, 1, "{\"name\":\"The Fishcake\"}"));
  g_assert_false (finds ("\"a b\"", KIND_PROFILE, 1, "{\"name\":\"a\",\"display_name\":\"b\"}"));
  g_assert_false (finds ("secret", KIND_DIRECT_MESSAGE, 1, "secret"));
  g_assert_false (finds ("-other", KIND_GIFT_WRAP, 1, "secret"));
}

static void
test_authors (void)
{
  g_autofree char *npub = reference_encode_npub (test_pubkey (1));
  g_autofree char *either =
      g_strdup_printf ("tea from:%s from:%s", npub, TEST_HEX (test_pubkey (2)));
  g_assert_true (finds (either, KIND_NOTE, 1, "tea"));
  g_assert_true (finds (either, KIND_NOTE, 2, "tea"));
  g_assert_false (finds (either, KIND_NOTE, 3, "tea"));
  g_assert_false (finds (either, KIND_NOTE, 1, "milk"));

  g_autofree char *others = g_strdup_printf ("-from:nostr:%s", npub);
  g_assert_false (finds (others, KIND_NOTE, 1, "tea"));
  g_assert_true (finds (others, KIND_NOTE, 2, "tea"));

  g_autoptr (SearchTerms) terms = search_terms_parse (either, NULL);
  g_assert_cmpuint (search_terms_get_authors (terms)->count, ==, 2);
}

static void
assert_refused (const char *search, int code)
{
  g_autoptr (GError) error = NULL;
  g_assert_null (search_terms_parse (search, &error));
  g_assert_error (error, ROOST_ERROR, code);
}

static void
test_refusals (void)
{
  assert_refused ("from:alice", ROOST_ERROR_INVALID);
  assert_refused ("caf\xe9", ROOST_ERROR_INVALID);

  g_autofree char *too_long = g_strnfill (SEARCH_MAX_BYTES + 1, 'a');
  assert_refused (too_long, ROOST_ERROR_LIMIT);
  g_autoptr (GString) words = g_string_new (NULL);
  for (int i = 0; i < SEARCH_MAX_TERMS; i++)
    g_string_append (words, "a ");
  g_assert_true (finds (words->str, KIND_NOTE, 1, "a"));
  assert_refused (g_string_append (words, "a")->str, ROOST_ERROR_LIMIT);
}

static void
test_ranges (void)
{
  static const char *const cases[][3] = {
    { "ecole", "L’École, l'ecole", "L’[École], l'[ecole]" },
    { "cafe", "cafe\u0301 noir", "[cafe\u0301] noir" },
    { "stras", "Straße", "[Straß]e" },
    { "\"a b\"", "xA \n By", "x[A \n B]y" },
    { "abc bcd -x", "abcd x", "[abcd] x" },
    { "ガ 真", "ｶﾞｽの写真", "[ｶﾞ]ｽの写[真]" },
    { "z", "", "" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (SearchTerms) terms = search_terms_parse (cases[i][0], NULL);
    g_autoptr (GArray) ranges = search_terms_find_ranges (terms, text_of (cases[i][1]));
    g_autoptr (GString) marked = g_string_new (cases[i][1]);
    for (unsigned n = ranges->len; n-- > 0;) {
      g_string_insert_c (marked, g_array_index (ranges, MatchRange, n).end, ']');
      g_string_insert_c (marked, g_array_index (ranges, MatchRange, n).start, '[');
    }
    g_assert_cmpstr (marked->str, ==, cases[i][2]);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/terms/words", test_words);
  g_test_add_func ("/terms/contradictions", test_contradictions);
  g_test_add_func ("/terms/kinds", test_kinds);
  g_test_add_func ("/terms/authors", test_authors);
  g_test_add_func ("/terms/refusals", test_refusals);
  g_test_add_func ("/terms/ranges", test_ranges);
  return g_test_run ();
}
