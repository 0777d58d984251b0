#include "store/filter/search-terms.h"

#include "store/event/fold.h"
#include "store/event/reference.h"
#include "store/event/search-text.h"

#define FROM_PREFIX "from:"

struct SearchTerms {
  char *text;
  char *folded;                  /* the needles point into it */
  GArray *required, *excluded;   /* Needle */
  KeySet *authors, *not_authors; /* NULL if there are none */
};

typedef struct {
  Text text;
  bool negated;
  bool quoted;
} Term;

/* A phrase that is still being typed ends with the text. */
static Term
take_term (const char **cursor)
{
  const char *at = *cursor;
  Term term = { .negated = at[0] == '-' && at[1] != ' ' && at[1] != '\0' };
  at += term.negated;
  term.quoted = *at == '"';
  at += term.quoted;

  const char *end = strchrnul (at, term.quoted ? '"' : ' ');
  *cursor = *end != '\0' ? end + 1 : end;
  while (at < end && *at == ' ')
    at++;
  while (at < end && end[-1] == ' ')
    end--;
  term.text = (Text){ at, (size_t) (end - at) };
  return term;
}

/* NIP-50: "two words separated by colon". That leaves out URLs, 12:30 and std::vector. */
static bool
is_extension (const char *word)
{
  const char *colon = word + strspn (word, "abcdefghijklmnopqrstuvwxyz_");
  if (colon == word || *colon != ':' || g_str_has_prefix (word, REFERENCE_SCHEME))
    return false;
  size_t length = strspn (colon + 1, "abcdefghijklmnopqrstuvwxyz0123456789_-.");
  return length > 0 && colon[1 + length] == '\0';
}

static bool
add_author (const char *key, GArray *authors, GError **error)
{
  Pubkey author;
  if (!reference_parse_pubkey (key, &author, error)) {
    g_prefix_error (error, "after " FROM_PREFIX " ");
    return false;
  }
  g_array_append_val (authors, author);
  return true;
}

static KeySet *
key_set_unless_empty (const GArray *keys)
{
  return keys->len > 0 ? key_set_new ((const Pubkey *) keys->data, keys->len) : NULL;
}

static int
compare_longest_first (const void *a, const void *b)
{
  return (int) ((const Needle *) b)->text.length - (int) ((const Needle *) a)->text.length;
}

static bool
read_terms (SearchTerms *terms, GError **error)
{
  g_autoptr (GArray) authors = g_array_new (false, false, sizeof (Pubkey));
  g_autoptr (GArray) not_authors = g_array_new (false, false, sizeof (Pubkey));

  for (const char *cursor = terms->folded; *cursor != '\0';) {
    Term term = take_term (&cursor);
    if (term.text.length == 0)
      continue;
    g_autofree char *word = g_strndup (term.text.data, term.text.length);
    if (!term.quoted && g_str_has_prefix (word, FROM_PREFIX) &&
        term.text.length > strlen (FROM_PREFIX)) {
      if (!add_author (word + strlen (FROM_PREFIX), term.negated ? not_authors : authors, error))
        return false;
    } else if (term.quoted || !is_extension (word)) {
      Needle needle = needle_make (term.text);
      g_array_append_val (term.negated ? terms->excluded : terms->required, needle);
    }
  }
  if (terms->required->len + terms->excluded->len > SEARCH_MAX_TERMS)
    return roost_fail (error, ROOST_ERROR_LIMIT, "a search has at most %d words and phrases",
                       SEARCH_MAX_TERMS);

  g_array_sort (terms->required, compare_longest_first);
  terms->authors = key_set_unless_empty (authors);
  terms->not_authors = key_set_unless_empty (not_authors);
  return true;
}

SearchTerms *
search_terms_parse (const char *text, GError **error)
{
  if (strnlen (text, SEARCH_MAX_BYTES + 1) > SEARCH_MAX_BYTES) {
    roost_set_error (error, ROOST_ERROR_LIMIT, "a search has at most %d bytes", SEARCH_MAX_BYTES);
    return NULL;
  }
  if (!g_utf8_validate (text, -1, NULL)) {
    roost_set_error (error, ROOST_ERROR_INVALID, "the search is not valid UTF-8");
    return NULL;
  }

  g_autoptr (SearchTerms) terms = g_atomic_rc_box_new0 (SearchTerms);
  terms->text = g_strdup (text);
  /* Folding comes first, so that wide spaces and curly quotes work as the plain ones do. */
  terms->folded = fold_text (text_of (text));
  terms->required = g_array_new (false, false, sizeof (Needle));
  terms->excluded = g_array_new (false, false, sizeof (Needle));
  return read_terms (terms, error) ? g_steal_pointer (&terms) : NULL;
}

SearchTerms *
search_terms_ref (SearchTerms *terms)
{
  return g_atomic_rc_box_acquire (terms);
}

static void
clear_terms (void *data)
{
  SearchTerms *terms = data;
  g_free (terms->text);
  g_free (terms->folded);
  g_array_unref (terms->required);
  g_array_unref (terms->excluded);
  g_clear_pointer (&terms->authors, key_set_free);
  g_clear_pointer (&terms->not_authors, key_set_free);
}

void
search_terms_unref (SearchTerms *terms)
{
  if (terms != NULL)
    g_atomic_rc_box_release_full (terms, clear_terms);
}

const char *
search_terms_get_text (const SearchTerms *terms)
{
  return terms->text;
}

bool
search_terms_is_empty (const SearchTerms *terms)
{
  return terms->required->len == 0 && terms->excluded->len == 0 && terms->authors == NULL &&
         terms->not_authors == NULL;
}

bool
search_terms_contradict (const SearchTerms *terms)
{
  for (unsigned i = 0; i < terms->required->len; i++)
    for (unsigned j = 0; j < terms->excluded->len; j++)
      if (needle_occurs (&g_array_index (terms->excluded, Needle, j),
                         g_array_index (terms->required, Needle, i).text))
        return true;
  return false;
}

bool
search_terms_require_some (const SearchTerms *terms, GError **error)
{
  return (terms != NULL && !search_terms_is_empty (terms)) ||
         roost_fail (error, ROOST_ERROR_INVALID,
                     "there are no words to search for; one like key:value needs quotes");
}

const KeySet *
search_terms_get_authors (const SearchTerms *terms)
{
  return terms->authors;
}

const Needle *
search_terms_get_required (const SearchTerms *terms, size_t *count)
{
  *count = terms->required->len;
  return (const Needle *) terms->required->data;
}

static inline bool
term_holds (const SearchTerms *terms, unsigned number, Text folded)
{
  unsigned required = terms->required->len;
  return number < required
             ? needle_occurs (&g_array_index (terms->required, Needle, number), folded)
             : !needle_occurs (&g_array_index (terms->excluded, Needle, number - required), folded);
}

bool
search_terms_match_next (const SearchTerms *terms, Text folded, unsigned *suspect)
{
  unsigned count = terms->required->len + terms->excluded->len;
  if (count > 0 && !term_holds (terms, *suspect, folded))
    return false;
  for (unsigned number = 0; number < count; number++)
    if (number != *suspect && !term_holds (terms, number, folded)) {
      *suspect = number;
      return false;
    }
  return true;
}

bool
search_terms_match_folded (const SearchTerms *terms, Text folded)
{
  return search_terms_match_next (terms, folded, &(unsigned){ 0 });
}

bool
search_terms_match (const SearchTerms *terms, const Event *event)
{
  return kind_is_searched (event->kind) &&
         (terms->authors == NULL || key_set_contains (terms->authors, &event->pubkey)) &&
         (terms->not_authors == NULL || !key_set_contains (terms->not_authors, &event->pubkey)) &&
         search_terms_match_folded (terms, event_search_text (event));
}

static void
mark_matches (const Needle *needle, const GString *folded, bool *marks)
{
  const char *end = folded->str + folded->len;
  Text text = needle->text;
  for (const char *at = folded->str;
       (at = memmem (at, (size_t) (end - at), text.data, text.length)) != NULL; at += text.length)
    memset (marks + (at - folded->str), true, text.length);
}

GArray *
search_terms_find_ranges (const SearchTerms *terms, Text text)
{
  g_autoptr (GArray) origins = g_array_new (false, false, sizeof (uint32_t));
  g_autoptr (GString) folded = fold_with_origins (text, origins);
  g_autofree bool *marks = g_new0 (bool, folded->len + 1);
  for (unsigned i = 0; i < terms->required->len; i++)
    mark_matches (&g_array_index (terms->required, Needle, i), folded, marks);

  /* A character is taken whole, with the accents that folding dropped after it. */
  GArray *ranges = g_array_new (false, false, sizeof (MatchRange));
  const uint32_t *origin = (const uint32_t *) origins->data;
  for (size_t at = 0; at < folded->len;) {
    MatchRange range = { .start = origin[at] };
    bool marked = false;
    for (; at < folded->len && origin[at] == range.start; at++)
      marked |= marks[at];
    range.end = at < folded->len ? origin[at] : (uint32_t) text.length;

    MatchRange *last =
        ranges->len > 0 ? &g_array_index (ranges, MatchRange, ranges->len - 1) : NULL;
    if (marked && last != NULL && last->end == range.start)
      last->end = range.end;
    else if (marked)
      g_array_append_val (ranges, range);
  }
  return ranges;
}
