/* Memory for things that are made by one thread and freed by another, in roughly the same order.
 * malloc() is at its worst there, and scatters what each stage would rather read in a row. */
#pragma once

#include <stddef.h>

typedef struct SlabBlock SlabBlock;

/* Starts as zeros. One thread at a time. */
typedef struct {
  SlabBlock *block;
  size_t used;
} Slab;

/* Aligned to 8 bytes. It may outlive @slab. */
void *slab_copy (Slab *slab, const void *bytes, size_t size);
void slab_clear (Slab *slab);

/* Any thread. A block goes when the last copy in it does. */
void slab_release (void *copy);
