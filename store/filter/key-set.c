/* The KeySet of filter.h. */
#include "store/filter/filter.h"

#include <stdlib.h>

enum {
  MAX_BUCKET_BITS = 16,
  SMALL_BUCKET = 12,
};

static int
compare_items (const void *a, const void *b)
{
  return bytes32_compare (a, b);
}

static inline uint64_t
leading_bytes (const Bytes32 *item)
{
  uint64_t leading;
  memcpy (&leading, item->bytes, sizeof leading);
  return GUINT64_FROM_BE (leading);
}

static inline bool
is_before (const Bytes32 *a, const Bytes32 *b)
{
  uint64_t left = leading_bytes (a), right = leading_bytes (b);
  return left != right ? left < right : bytes32_compare (a, b) < 0;
}

static void
sort_bucket (Bytes32 *items, size_t count)
{
  if (count > SMALL_BUCKET) {
    qsort (items, count, sizeof *items, compare_items);
    return;
  }
  for (size_t i = 1; i < count; i++)
    for (size_t j = i; j > 0 && is_before (&items[j], &items[j - 1]); j--) {
      Bytes32 moved = items[j];
      items[j] = items[j - 1];
      items[j - 1] = moved;
    }
}

/* Keys are nearly uniform, so dealing them into buckets by their first bits leaves little to sort.
 * A general sort of a feed's authors would take longer than the feed's query. */
static void
sort_into (const Bytes32 *items, size_t count, Bytes32 *out)
{
  unsigned bits = MIN (g_bit_storage (count), MAX_BUCKET_BITS);
  size_t buckets = (size_t) 1 << bits;
  g_autofree uint32_t *next = g_new0 (uint32_t, buckets + 1);

  for (size_t i = 0; i < count; i++)
    next[(leading_bytes (&items[i]) >> (64 - bits)) + 1]++;
  for (size_t bucket = 1; bucket < buckets; bucket++)
    next[bucket] += next[bucket - 1];
  for (size_t i = 0; i < count; i++)
    out[next[leading_bytes (&items[i]) >> (64 - bits)]++] = items[i];
  for (size_t bucket = 0, start = 0; bucket < buckets; start = next[bucket++])
    sort_bucket (out + start, next[bucket] - start);
}

KeySet *
key_set_new (const Bytes32 *items, size_t count)
{
  size_t words = (size_t) 1 << g_bit_storage (MAX (count, 1) - 1);
  KeySet *set = g_malloc (sizeof *set + words * sizeof (uint64_t) + count * sizeof *items);
  uint64_t *hint_bits = memset (set + 1, 0, words * sizeof (uint64_t));
  Bytes32 *sorted = (Bytes32 *) (hint_bits + words);
  *set = (KeySet){ .items = sorted, .hint_bits = hint_bits, .hint_mask = words * 64 - 1 };

  sort_into (items, count, sorted);
  for (size_t i = 0; i < count; i++) {
    if (set->count > 0 && bytes32_equal (&sorted[set->count - 1], &sorted[i]))
      continue;
    uint32_t bit = bytes32_hint (&sorted[i]) & set->hint_mask;
    hint_bits[bit / 64] |= (uint64_t) 1 << (bit % 64);
    sorted[set->count++] = sorted[i];
  }
  return set;
}

void
key_set_free (KeySet *set)
{
  g_free (set);
}

bool
key_set_contains (const KeySet *set, const Bytes32 *item)
{
  if (!key_set_may_contain (set, bytes32_hint (item)))
    return false;

  /* Narrows down to the last item that is not after @item, without a branch to mispredict. */
  const Bytes32 *low = set->items;
  for (size_t count = set->count; count > 1; count -= count / 2)
    low += count / 2 * !is_before (item, low + count / 2);
  return bytes32_equal (low, item);
}
