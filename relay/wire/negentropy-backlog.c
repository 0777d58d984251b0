#include "relay/wire/negentropy-backlog.h"

#include "relay/wire/negentropy-frame-private.h"

enum {
  WHOLE_REPLY_LIMIT = 1 << 20,
  MAX_RANGES = 100000,
};

typedef struct {
  NegentropyItem lower;
  Range range;
  GBytes *frame; /* which the range points into */
} Unsent;

struct NegentropyBacklog {
  GQueue ranges; /* Unsent, ascending */
};

static void
unsent_free (void *data)
{
  g_bytes_unref (((Unsent *) data)->frame);
  g_free (data);
}

NegentropyBacklog *
negentropy_backlog_new (void)
{
  return g_new0 (NegentropyBacklog, 1);
}

void
negentropy_backlog_free (NegentropyBacklog *backlog)
{
  g_queue_clear_full (&backlog->ranges, unsent_free);
  g_free (backlog);
}

/* New ranges lie below the backlog, unless a full frame ended in one that reaches over all of it,
 * and so takes its place. */
static bool
put_in_front (GQueue *ranges, GBytes *whole, GError **error)
{
  FrameReader reader;
  if (!frame_reader_init (&reader, whole, error))
    return false;

  GList *older = ranges->head;
  while (frame_reader_has_more (&reader)) {
    Unsent unsent = { .lower = reader.lower };
    if (!frame_reader_next (&reader, &unsent.range, error))
      return false;
    if (unsent.range.mode == RANGE_SKIP)
      continue;

    while (older != NULL &&
           negentropy_item_compare (&((Unsent *) older->data)->lower, &unsent.range.upper) < 0) {
      GList *next = older->next;
      unsent_free (older->data);
      g_queue_delete_link (ranges, older);
      older = next;
    }
    unsent.frame = g_bytes_ref (whole);
    g_queue_insert_before (ranges, older, g_memdup2 (&unsent, sizeof unsent));
  }
  return true;
}

static void
write_range (FrameWriter *writer, const Range *range)
{
  if (range->mode == RANGE_FINGERPRINT) {
    frame_writer_fingerprint (writer, &range->upper, *range->fingerprint);
    return;
  }
  g_autofree NegentropyItem *items = g_new (NegentropyItem, range->id_count);
  for (size_t i = 0; i < range->id_count; i++)
    items[i].id = range->ids[i];
  frame_writer_id_list (writer, &range->upper, items, range->id_count);
}

static GBytes *
take_frame (GQueue *ranges)
{
  g_auto (FrameWriter) writer;
  frame_writer_init (&writer);
  NegentropyItem reached = { 0 };

  for (Unsent *unsent; (unsent = g_queue_peek_head (ranges)) != NULL;) {
    size_t ids = unsent->range.mode == RANGE_ID_LIST ? unsent->range.id_count : 0;
    if (writer.bytes->len + 2 * RANGE_MAX_BYTES + ids * sizeof (EventId) > NEGENTROPY_FRAME_LIMIT)
      break;
    if (negentropy_item_compare (&reached, &unsent->lower) < 0)
      frame_writer_skip (&writer, &unsent->lower);
    write_range (&writer, &unsent->range);
    reached = unsent->range.upper;
    unsent_free (g_queue_pop_head (ranges));
  }
  return frame_writer_finish (&writer);
}

bool
negentropy_backlog_continue (NegentropyBacklog *backlog, const NegentropySet *set, GBytes *frame,
                             GArray *need, GBytes **reply, GError **error)
{
  g_autoptr (GBytes) whole = NULL;
  *reply = NULL;
  if (!negentropy_continue (set, frame, WHOLE_REPLY_LIMIT, need, NULL, &whole, error) ||
      (whole != NULL && !put_in_front (&backlog->ranges, whole, error)))
    return false;
  if (backlog->ranges.length > MAX_RANGES)
    return roost_fail (error, ROOST_ERROR_LIMIT, "the sets differ too much");

  if (backlog->ranges.length > 0)
    *reply = take_frame (&backlog->ranges);
  return true;
}
