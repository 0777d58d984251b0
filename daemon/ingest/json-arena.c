#include "daemon/ingest/json-arena.h"

#include <jansson.h>
#include <stdint.h>

/* jansson passes its allocator no context. */
static _Thread_local JsonArena *current __attribute__ ((tls_model ("initial-exec")));

static void *
allocate (size_t size)
{
  JsonArena *arena = current;

  if (arena == NULL || size >= sizeof arena->bytes - arena->used)
    return malloc (size);

  void *block = arena->bytes + arena->used;
  arena->used += (size + alignof (max_align_t) - 1) & -alignof (max_align_t);
  return block;
}

static void
release (void *block)
{
  if (current == NULL || (uintptr_t) block - (uintptr_t) current->bytes >= sizeof current->bytes)
    free (block);
}

/* Before main(), as jansson reads its allocator without a lock. */
__attribute__ ((constructor)) static void
install (void)
{
  json_set_alloc_funcs (allocate, release);
}

void
json_arena_enter (JsonArena *arena)
{
  arena->used = 0;
  current = arena;
}

void
json_arena_leave (void)
{
  current = NULL;
}
