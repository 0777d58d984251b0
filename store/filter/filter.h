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
  /* A few words an item, in one of which its hint sets three bits. */
  const uint64_t *hint_bits;
  uint32_t hint_mask;
  /* For each value of an item's first bits, and one more: where those items begin. */
  unsigned bucket_bits;
  const uint32_t *bucket_starts;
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

/* The bit for @hint in its word; @turn is 0, 1 or 2. */
static inline uint64_t
key_set_hint_bit (uint32_t hint, unsigned turn)
{
  return (uint64_t) 1 << ((hint >> (26 - 6 * turn)) % 64);
}

/* False means that no item has this bytes32_hint(); true, that one nearly surely has. */
static inline bool
key_set_may_contain (const KeySet *set, uint32_t hint)
{
  uint64_t word = set->hint_bits[hint & set->hint_mask];
  return (word & key_set_hint_bit (hint, 0)) != 0 &&
         (~word & (key_set_hint_bit (hint, 1) | key_set_hint_bit (hint, 2))) == 0;
}

KeySet *key_set_new (const Bytes32 *items, size_t count);
void key_set_free (KeySet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (KeySet, key_set_free)
bool key_set_contains (const KeySet *set, const Bytes32 *item);

static inline bool
kind_set_contains (const KindSet *set, uint16_t kind)
{
  const uint16_t *low = set->items;
  for (size_t count = set->count; count > 1; count -= count / 2)
    low += count / 2 * (low[count / 2] <= kind);
  return set->count > 0 && *low == kind;
}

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
