/* NIP-01 filters. A filter is built by one thread; from its first use on it is read-only and may be
 * shared. Its fields are there to be read, and its sets are changed only through the functions. */
#pragma once

#include <jansson.h>

#include "store/event/tags.h"

typedef struct SearchTerms SearchTerms; /* store/filter/search-terms.h */

/* Sorted, without repeats. */
typedef struct {
  const Bytes32 *items;
  size_t count;
  const uint64_t *hint_bits; /* about 64 bits an item, one of them set for each item's hint */
  uint32_t hint_mask;
} KeySet;

/* Sorted, without repeats. */
typedef struct {
  const uint16_t *items;
  size_t count;
} KindSet;

typedef struct {
  char letter;
  bool ignores_case;      /* only by filter_set_hashtag(); the values are then in lower case */
  const TagValue *values; /* sorted, without repeats */
  size_t count;
} TagCondition;

#define FILTER_NO_LIMIT UINT64_MAX

/* A NULL set is no condition; an empty one matches nothing. */
typedef struct {
  KeySet *ids;
  KeySet *authors;
  KindSet *kinds;
  TagCondition *tags;
  size_t tag_count;
  SearchTerms *search;
  int64_t since; /* inclusive; 0 if not given */
  int64_t until; /* inclusive; INT64_MAX if not given */
  uint64_t limit;
} Filter;

/* False means that no item has this bytes32_hint(); true, that one probably has. */
static inline bool
key_set_may_contain (const KeySet *set, uint32_t hint)
{
  uint32_t bit = hint & set->hint_mask;
  return (set->hint_bits[bit / 64] >> (bit % 64) & 1) != 0;
}

KeySet *key_set_new (const Bytes32 *items, size_t count);
void key_set_free (KeySet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (KeySet, key_set_free)
bool key_set_contains (const KeySet *set, const Bytes32 *item);

bool kind_set_contains (const KindSet *set, uint16_t kind);

/* A filter that matches everything. */
Filter *filter_new (void);
Filter *filter_copy (const Filter *filter);
Filter *filter_ref (Filter *filter);
void filter_unref (Filter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Filter, filter_unref)

/* Each of these copies its input and replaces the condition that was there. A blank search is
 * no condition. */
void filter_set_ids (Filter *filter, const EventId *ids, size_t count);
void filter_set_authors (Filter *filter, const Pubkey *authors, size_t count);
void filter_set_kinds (Filter *filter, const uint16_t *kinds, size_t count);
void filter_set_tag (Filter *filter, char letter, const TagValue *values, size_t count);
void filter_set_tag_keys (Filter *filter, char letter, const Bytes32 *values, size_t count);
bool filter_set_search (Filter *filter, const char *words, GError **error);

/* A `t` tag of @hashtag in any case, which NIP-01 has no way to ask for. */
void filter_set_hashtag (Filter *filter, Text hashtag);

/* An error names the field at fault. */
Filter *filter_from_json (const json_t *object, GError **error);

/* Appends @filter as compact JSON. */
void filter_append_json (const Filter *filter, GString *out);

/* Every condition but the limit. Expiry is not a filter's business. */
bool filter_matches (const Filter *filter, const Event *event);

/* An empty array that owns Filters, and whether one in such an array matches. */
GPtrArray *filter_list_new (void);
bool filter_list_matches (const GPtrArray *filters, const Event *event);
