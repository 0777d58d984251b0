/* Sorting index keys. qsort() would cost more than writing them does. */
#pragma once

#include "store/index/key.h"

/* Sorts @count keys of @width bytes as memcmp() orders them, and drops repeats. Returns how many
 * are left. */
size_t sort_unique_keys (uint8_t *keys, size_t count, size_t width);
