/* Memory for JSON that is parsed, read and dropped at once. jansson makes some sixty allocations
 * for an event, and here each is an addition.
 *
 * jansson has one allocator for the whole process, so linking this installs one that behaves as
 * malloc() and free() do except in a thread that is inside an arena. */
#pragma once

#include <stdalign.h>
#include <stddef.h>

/* Lives on the stack. What does not fit comes from the heap. */
typedef struct {
  alignas (max_align_t) char bytes[32 << 10];
  size_t used;
} JsonArena;

/* Every value that this thread makes between the two must also be freed between them, by it. */
void json_arena_enter (JsonArena *arena);
void json_arena_leave (void);
