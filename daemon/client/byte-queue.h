/* A socket's buffer: bytes are appended at the back and dropped from the front. */
#pragma once

#include "store/event/event.h"

typedef struct {
  GString *bytes; /* append here */
  size_t start;
} ByteQueue;

static inline ByteQueue
byte_queue_new (void)
{
  return (ByteQueue){ g_string_new (NULL), 0 };
}

static inline void
byte_queue_clear (ByteQueue *queue)
{
  g_string_free (g_steal_pointer (&queue->bytes), true);
}

/* Valid until the queue changes. */
static inline Text
byte_queue_peek (const ByteQueue *queue)
{
  return (Text){ queue->bytes->str + queue->start, queue->bytes->len - queue->start };
}

static inline void
byte_queue_drop (ByteQueue *queue, size_t count)
{
  const size_t kept_bytes = 512 * 1024; /* one huge message must not cost memory for good */

  queue->start += count;
  if (queue->start == queue->bytes->len && queue->bytes->allocated_len > kept_bytes) {
    byte_queue_clear (queue);
    *queue = byte_queue_new ();
  } else if (queue->start >= queue->bytes->len / 2) {
    /* Never more is moved than was dropped. */
    g_string_erase (queue->bytes, 0, (gssize) queue->start);
    queue->start = 0;
  }
}
