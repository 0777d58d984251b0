/* What a person searches for (NIP-50; docs/search.md).
 *
 *   word  "a phrase"  -word  -"a phrase"  from:KEY  -from:KEY
 *
 * Words and phrases match anywhere in the folded text, inside other words too, and all must match.
 * Several from: are alternatives. Any other key:value is ignored; a URL or `nostr:` reference is a
 * word. Terms never change, and may be shared between threads. */
#pragma once

#include "store/filter/filter.h"
#include "store/filter/needle.h"

enum {
  SEARCH_MAX_BYTES = 8192,
  SEARCH_MAX_TERMS = 64,
};

typedef struct {
  uint32_t start, end; /* in bytes; the end is exclusive */
} MatchRange;

/* Fails for text that is not UTF-8, a from: that is no key, and past the limits above. */
SearchTerms *search_terms_parse (const char *text, GError **error);
SearchTerms *search_terms_ref (SearchTerms *terms);
void search_terms_unref (SearchTerms *terms);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SearchTerms, search_terms_unref)

/* As it was given. */
const char *search_terms_get_text (const SearchTerms *terms);

/* Whether nothing is asked for, so that every event of a searched kind matches. */
bool search_terms_is_empty (const SearchTerms *terms);

/* Whether an exclusion is part of a required term, as in `bitcoin -coin`, so that nothing matches.
 */
bool search_terms_contradict (const SearchTerms *terms);

/* Fails if @terms are empty or NULL. NIP-50 has those match every note, which is no answer for
 * someone who typed re:invent, and no filter to remove events by. */
bool search_terms_require_some (const SearchTerms *terms, GError **error);

/* The from: keys, or NULL if there are none. */
const KeySet *search_terms_get_authors (const SearchTerms *terms);

/* The words and phrases that must occur, longest first. */
const Needle *search_terms_get_required (const SearchTerms *terms, size_t *count);

/* Every condition. An event of a kind that is not searched never matches. */
bool search_terms_match (const SearchTerms *terms, const Event *event);

/* The words, phrases and exclusions alone, against folded text or an event_search_text(). */
bool search_terms_match_folded (const SearchTerms *terms, Text folded);

/* The same for one text after another. @suspect starts at 0, and remembers the term that ruled out
 * the last text, which is tried first. It counts the required ones first. */
bool search_terms_match_next (const SearchTerms *terms, Text folded, unsigned *suspect);

/* For highlighting: where the required words and phrases are in @text, which is any text as it was
 * written. The MatchRanges are in order, apart from each other, and on character boundaries. */
GArray *search_terms_find_ranges (const SearchTerms *terms, Text text);
