#include "daemon/ingest/slab.h"

#include <glib.h>
#include <stdatomic.h>
#include <string.h>

#define BLOCK_BYTES (64 << 10)

/* Each copy lies behind a pointer to its block. */
struct SlabBlock {
  atomic_size_t users;
  char bytes[];
};

static void
block_release (SlabBlock *block)
{
  if (block != NULL && --block->users == 0)
    g_free (block);
}

void *
slab_copy (Slab *slab, const void *bytes, size_t size)
{
  size_t needed = sizeof (SlabBlock *) + (size + 7) / 8 * 8;

  if (slab->block == NULL || slab->used + needed > BLOCK_BYTES) {
    slab_clear (slab);
    slab->block = g_malloc (sizeof (SlabBlock) + MAX (needed, BLOCK_BYTES));
    atomic_init (&slab->block->users, 1);
  }

  SlabBlock **owner = (SlabBlock **) (slab->block->bytes + slab->used);
  *owner = slab->block;
  slab->block->users++;
  slab->used += needed;
  if (slab->used >= BLOCK_BYTES)
    slab_clear (slab);
  return memcpy (owner + 1, bytes, size);
}

void
slab_clear (Slab *slab)
{
  block_release (slab->block);
  *slab = (Slab){ 0 };
}

void
slab_release (void *copy)
{
  block_release (((SlabBlock **) copy)[-1]);
}
