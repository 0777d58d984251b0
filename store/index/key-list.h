/* Searching an array of index keys. */
#pragma once

#include <lmdb.h>
#include <stdbool.h>
#include <stdint.h>

/* Sorted keys without repeats. */
typedef struct {
  const uint8_t *keys;
  size_t count;
} KeyList;

/* How many keys of @list begin with less than @key; with @or_equal, with no more. It is quickest
 * when that is close to @guess, which is at most their number. */
size_t key_list_count_below (KeyList list, size_t width, MDB_val key, bool or_equal, size_t guess);
