#include "relay/wire/negentropy-set-private.h"

#include <stdlib.h>

#include "store/verify/sha256.h"

/* A fingerprint hashes the sum of a span's ids, which is the difference of two running sums. Every
 * SUM_STRIDE-th of those is kept, so that a peer cannot make us add up the set for each frame. */
enum {
  SUM_STRIDE = 32
};

/* Modulo 2^256, least significant word first. */
typedef struct {
  uint64_t words[4];
} Sum;

struct NegentropySet {
  NegentropyItem *items;
  size_t count;
  size_t capacity;
  Sum *running_sums; /* entry i sums the first i * SUM_STRIDE ids; NULL until sealed */
};

NegentropySet *
negentropy_set_new (void)
{
  NegentropySet *set = g_new0 (NegentropySet, 1);
  set->capacity = 64;
  set->items = g_new (NegentropyItem, set->capacity);
  return set;
}

void
negentropy_set_free (NegentropySet *set)
{
  g_free (set->items);
  g_free (set->running_sums);
  g_free (set);
}

void
negentropy_set_add (NegentropySet *set, int64_t created_at, const EventId *id)
{
  g_return_if_fail (set->running_sums == NULL && created_at >= 0);

  if (set->count == set->capacity) {
    set->capacity *= 2;
    set->items = g_renew (NegentropyItem, set->items, set->capacity);
  }
  set->items[set->count++] = (NegentropyItem){ (uint64_t) created_at, *id };
}

static int
compare_items (const void *a, const void *b)
{
  return negentropy_item_compare (a, b);
}

static void
reverse (NegentropyItem *items, size_t count)
{
  for (size_t i = 0; i < count / 2; i++) {
    NegentropyItem swapped = items[i];
    items[i] = items[count - 1 - i];
    items[count - 1 - i] = swapped;
  }
}

/* NIP-01 order becomes ours by reversing each second and then the whole. */
static void
sort_items (NegentropyItem *items, size_t count)
{
  for (size_t begin = 0, end = 0; begin < count; begin = end) {
    while (end < count && items[end].timestamp == items[begin].timestamp)
      end++;
    reverse (items + begin, end - begin);
  }
  reverse (items, count);

  for (size_t i = 1; i < count; i++)
    if (negentropy_item_compare (&items[i - 1], &items[i]) > 0) {
      qsort (items, count, sizeof *items, compare_items);
      return;
    }
}

static size_t
drop_repeats (NegentropyItem *items, size_t count)
{
  size_t kept = 0;
  for (size_t i = 0; i < count; i++)
    if (kept == 0 || negentropy_item_compare (&items[kept - 1], &items[i]) != 0)
      items[kept++] = items[i];
  return kept;
}

static void
sum_add (Sum *sum, const EventId *id)
{
  Sum term;
  memcpy (&term, id, sizeof term);
  bool carry = false;
  for (size_t i = 0; i < G_N_ELEMENTS (term.words); i++) {
    bool overflow = __builtin_add_overflow (sum->words[i], term.words[i], &sum->words[i]);
    carry = __builtin_add_overflow (sum->words[i], (uint64_t) carry, &sum->words[i]) || overflow;
  }
}

static void
sum_subtract (Sum *sum, const Sum *term)
{
  bool borrow = false;
  for (size_t i = 0; i < G_N_ELEMENTS (term->words); i++) {
    bool underflow = __builtin_sub_overflow (sum->words[i], term->words[i], &sum->words[i]);
    borrow = __builtin_sub_overflow (sum->words[i], (uint64_t) borrow, &sum->words[i]) || underflow;
  }
}

/* Of the first @count ids, given the running sums below @count. */
static Sum
sum_from (const NegentropySet *set, size_t stride, size_t count)
{
  Sum sum = set->running_sums[stride];
  for (size_t i = stride * SUM_STRIDE; i < count; i++)
    sum_add (&sum, &set->items[i].id);
  return sum;
}

void
negentropy_set_seal (NegentropySet *set)
{
  g_return_if_fail (set->running_sums == NULL);

  sort_items (set->items, set->count);
  set->count = drop_repeats (set->items, set->count);
  set->capacity = set->count + 1;
  set->items = g_renew (NegentropyItem, set->items, set->capacity);

  size_t strides = set->count / SUM_STRIDE;
  set->running_sums = g_new0 (Sum, strides + 1);
  for (size_t i = 1; i <= strides; i++)
    set->running_sums[i] = sum_from (set, i - 1, i * SUM_STRIDE);
}

size_t
negentropy_set_count (const NegentropySet *set)
{
  return set->count;
}

const NegentropyItem *
negentropy_set_items (const NegentropySet *set)
{
  return set->items;
}

size_t
negentropy_set_seek (const NegentropySet *set, size_t begin, const NegentropyItem *bound)
{
  size_t end = set->count;
  while (begin < end) {
    size_t middle = begin + (end - begin) / 2;
    if (negentropy_item_compare (&set->items[middle], bound) < 0)
      begin = middle + 1;
    else
      end = middle;
  }
  return begin;
}

Fingerprint
negentropy_set_fingerprint (const NegentropySet *set, ItemSpan span)
{
  Sum sum = sum_from (set, span.end / SUM_STRIDE, span.end);
  Sum before = sum_from (set, span.begin / SUM_STRIDE, span.begin);
  sum_subtract (&sum, &before);

  uint8_t input[sizeof sum + VARINT_MAX_BYTES];
  memcpy (input, &sum, sizeof sum);
  size_t length = sizeof sum + varint_encode (span.end - span.begin, input + sizeof sum);

  Bytes32 digest = sha256 (input, length);
  Fingerprint fingerprint;
  memcpy (&fingerprint, &digest, sizeof fingerprint);
  return fingerprint;
}
