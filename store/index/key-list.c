#include "store/index/key-list.h"

#include <string.h>

static inline bool
is_below (const uint8_t *one, MDB_val key, bool or_equal)
{
  return memcmp (one, key.mv_data, key.mv_size) < or_equal;
}

size_t
key_list_count_below (KeyList list, size_t width, MDB_val key, bool or_equal, size_t guess)
{
  /* Strides that grow lead from the guess to a range, which is then halved. */
  size_t low = 0, high = list.count;
  for (size_t at = guess, stride = 2; at >= low && at < high; stride *= 2)
    if (is_below (list.keys + at * width, key, or_equal)) {
      low = at + 1;
      at += stride;
    } else {
      high = at;
      at -= stride;
    }

  while (low < high) {
    size_t middle = (low + high) / 2;
    bool below = is_below (list.keys + middle * width, key, or_equal);
    low = below ? middle + 1 : low;
    high = below ? high : middle;
  }
  return low;
}
