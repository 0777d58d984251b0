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

static inline size_t
bucket_of (const KeySet *set, const Bytes32 *item)
{
  return leading_bytes (item) >> (64 - set->bucket_bits);
}

/* Keys are nearly uniform, so dealing them into buckets by their first bits leaves little to sort,
 * and little to search. A general sort of a feed's authors would take longer than its query. */
static void
fill (KeySet *set, const Bytes32 *items, size_t count)
{
  size_t buckets = (size_t) 1 << set->bucket_bits;
  uint32_t *starts = (uint32_t *) set->bucket_starts;
  uint64_t *hint_bits = (uint64_t *) set->hint_bits;
  Bytes32 *out = (Bytes32 *) set->items;

  for (size_t i = 0; i < count; i++)
    starts[bucket_of (set, &items[i])]++;
  for (size_t bucket = 1; bucket <= buckets; bucket++)
    starts[bucket] += starts[bucket - 1];
  for (size_t i = 0; i < count; i++)
    out[--starts[bucket_of (set, &items[i])]] = items[i];

  for (size_t bucket = 0; bucket < buckets; bucket++) {
    size_t start = starts[bucket], end = starts[bucket + 1];
    sort_bucket (out + start, end - start);
    starts[bucket] = (uint32_t) set->count;
    for (size_t i = start; i < end; i++)
      if (i == start || !bytes32_equal (&out[set->count - 1], &out[i]))
        out[set->count++] = out[i];
  }
  starts[buckets] = (uint32_t) set->count;

  for (size_t i = 0; i < set->count; i++) {
    uint32_t hint = bytes32_hint (&out[i]);
    for (unsigned turn = 0; turn < 3; turn++)
      hint_bits[hint & set->hint_mask] |= key_set_hint_bit (hint, turn);
  }
}

KeySet *
key_set_new (const Bytes32 *items, size_t count)
{
  unsigned bucket_bits = MIN (g_bit_storage (count), MAX_BUCKET_BITS);
  size_t words = (size_t) 1 << g_bit_storage (2 * count);
  size_t tables = words * sizeof (uint64_t) + (((size_t) 1 << bucket_bits) + 1) * sizeof (uint32_t);

  KeySet *set = g_malloc (sizeof *set + tables + count * sizeof *items);
  const uint64_t *hint_bits = memset (set + 1, 0, tables);
  *set = (KeySet){
    .items = (const Bytes32 *) ((const uint8_t *) hint_bits + tables),
    .hint_bits = hint_bits,
    .hint_mask = (uint32_t) words - 1,
    .bucket_bits = bucket_bits,
    .bucket_starts = (const uint32_t *) (hint_bits + words),
  };
  fill (set, items, count);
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
  const uint32_t *start = &set->bucket_starts[bucket_of (set, item)];
  if (start[0] == start[1])
    return false;

  /* Narrows down to the last item that is not after @item. */
  const Bytes32 *low = set->items + start[0];
  for (size_t count = start[1] - start[0]; count > 1; count -= count / 2)
    low += count / 2 * !is_before (item, low + count / 2);
  return bytes32_equal (low, item);
}
