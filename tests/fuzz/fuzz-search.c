/* Search words on the first line, and the text of a note after it. */
#include "tests/fuzz/fuzz.h"

#include "store/event/event-builder.h"
#include "store/event/fold.h"
#include "store/event/kinds.h"
#include "store/filter/search-terms.h"

static void
check_ranges (const SearchTerms *terms, Text text)
{
  g_autoptr (GArray) ranges = search_terms_find_ranges (terms, text);
  uint32_t covered = 0;
  for (unsigned i = 0; i < ranges->len; i++) {
    MatchRange range = g_array_index (ranges, MatchRange, i);
    g_assert_true (covered <= range.start && range.start < range.end && range.end <= text.length);
    g_assert_true (g_utf8_validate_len (text.data + range.start, range.end - range.start, NULL));
    covered = range.end;
  }
}

void
fuzz_one (Text input)
{
  g_autofree char *words = fuzz_take_line (&input);
  g_autoptr (SearchTerms) terms = search_terms_parse (words, NULL);
  g_autofree char *folded = fold_text (input);
  if (!g_utf8_validate_len (input.data, input.length, NULL))
    return;

  g_autofree char *folded_twice = fold_text (text_of (folded));
  g_assert_cmpstr (folded_twice, ==, folded);
  if (terms == NULL)
    return;
  check_ranges (terms, input);

  /* A note keeps folded text only where it must, which may not change what is found. */
  g_autoptr (Event) note = event_new (KIND_NOTE, 1, NULL, NULL, input.data);
  if (strstr (words, ":") == NULL)
    g_assert_true (search_terms_match (terms, note) ==
                   search_terms_match_folded (terms, text_of (folded)));
}
