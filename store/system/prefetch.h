/* Asking the CPU for memory ahead of its use. The addresses may be anything, mapped or not.
 *
 * In a map as large as the store, the address itself must usually be fetched from the page tables.
 * The CPU does several such walks at once only for requests that stand close together in the code,
 * so those for different pages belong in a loop that does nothing else. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define CACHE_LINE_BYTES 64

static inline void
prefetch_line (uintptr_t address)
{
  __builtin_prefetch ((const void *) address);
  /* GCC takes a function that only prefetches for one without effect, and drops calls to it. */
  __asm__ volatile("");
}

static inline void
prefetch_range (uintptr_t start, size_t size)
{
  for (uintptr_t line = start & -CACHE_LINE_BYTES; line < start + size; line += CACHE_LINE_BYTES)
    prefetch_line (line);
}
