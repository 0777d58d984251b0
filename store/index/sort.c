#include "store/index/sort.h"

enum {
  FEW_KEYS = 24,
};

static void
insertion_sort (uint8_t *keys, size_t count, size_t width)
{
  for (size_t i = 1; i < count; i++) {
    uint8_t *key = keys + i * width, *place = key;
    while (place > keys && memcmp (place - width, key, width) > 0)
      place -= width;

    Key moved;
    memcpy (moved.bytes, key, width);
    memmove (place + width, place, (size_t) (key - place));
    memcpy (place, moved.bytes, width);
  }
}

/* A radix sort from the left, of keys that agree in their first @depth bytes. */
static void
radix_sort (uint8_t *keys, uint8_t *scratch, size_t count, size_t width, size_t depth)
{
  if (depth == width)
    return;
  if (count <= FEW_KEYS) {
    insertion_sort (keys, count, width);
    return;
  }

  size_t sizes[256] = { 0 };
  for (size_t i = 0; i < count; i++)
    sizes[keys[i * width + depth]]++;

  if (sizes[keys[depth]] < count) {
    uint8_t *next[256] = { scratch };
    for (size_t byte = 1; byte < 256; byte++)
      next[byte] = next[byte - 1] + sizes[byte - 1] * width;
    for (const uint8_t *key = keys; key < keys + count * width; key += width)
      next[key[depth]] = mempcpy (next[key[depth]], key, width);
    memcpy (keys, scratch, count * width);
  }

  for (size_t byte = 0; byte < 256; keys += sizes[byte++] * width)
    if (sizes[byte] > 1)
      radix_sort (keys, scratch, sizes[byte], width, depth + 1);
}

size_t
sort_unique_keys (uint8_t *keys, size_t count, size_t width)
{
  g_autofree uint8_t *scratch = count > FEW_KEYS ? g_malloc_n (count, width) : NULL;
  radix_sort (keys, scratch, count, width, 0);

  size_t kept = MIN (count, 1);
  for (size_t i = 1; i < count; i++)
    if (memcmp (keys + (kept - 1) * width, keys + i * width, width) != 0)
      memmove (keys + kept++ * width, keys + i * width, width);
  return kept;
}
