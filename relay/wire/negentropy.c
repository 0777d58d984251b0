/* Each side answers the other's ranges in order. A range whose fingerprints agree is skipped, one
 * that differs is cut into smaller ones, and the relay lists a small one for the client to
 * compare. When a frame is full, one fingerprint stands for all
 * that is left, and the next turn takes it up again. */
#include "relay/wire/negentropy.h"

#include <stdlib.h>

#include "relay/wire/negentropy-set-private.h"

enum {
  BRANCHES = 16,
  PART_MIN_ITEMS = 3,
  LISTED_MAX = 2 * BRANCHES - 1,
  /* A skip before it, the longer of a list and a cut, and the fingerprint that ends a full frame.
   */
  STEP_MAX_BYTES = 3 * RANGE_MAX_BYTES + LISTED_MAX * sizeof (EventId),
};
G_STATIC_ASSERT ((BRANCHES + 2) * RANGE_MAX_BYTES <= STEP_MAX_BYTES);

static const NegentropyItem infinity = { .timestamp = NEGENTROPY_INFINITY };

typedef struct {
  const NegentropySet *set;
  size_t frame_limit;
  bool is_client;
  GArray *need, *have;
  FrameWriter *writer;
} Turn;

/* The shortest bound above the item before @item, and not above @item. */
static NegentropyItem
bound_before (const NegentropyItem *item)
{
  const NegentropyItem *previous = item - 1;
  NegentropyItem bound = { .timestamp = item->timestamp };
  for (size_t i = 0; negentropy_item_compare (&bound, previous) <= 0; i++)
    bound.id.bytes[i] = item->id.bytes[i];
  return bound;
}

/* The relay answers a list with its own, so ids from the client would be wasted bytes. It cuts even
 * a small span, and the relay then lists only the part that differs. */
static void
describe_span (const Turn *turn, ItemSpan span, const NegentropyItem *upper)
{
  const NegentropyItem *items = negentropy_set_items (turn->set);
  size_t count = span.end - span.begin;
  if (count <= (turn->is_client ? 0 : LISTED_MAX)) {
    frame_writer_id_list (turn->writer, upper, items + span.begin, count);
    return;
  }

  size_t parts = CLAMP (count / PART_MIN_ITEMS, 1, BRANCHES);
  for (size_t i = 0; i < parts; i++) {
    ItemSpan part = { span.begin + count * i / parts, span.begin + count * (i + 1) / parts };
    NegentropyItem bound = part.end == span.end ? *upper : bound_before (&items[part.end]);
    frame_writer_fingerprint (turn->writer, &bound, negentropy_set_fingerprint (turn->set, part));
  }
}

static int
compare_ids (const void *a, const void *b)
{
  return bytes32_compare (a, b);
}

static void
compare_lists (const Turn *turn, ItemSpan span, const Range *range)
{
  size_t count = range->id_count;
  g_autofree EventId *theirs = g_new (EventId, count + 1);
  g_autofree bool *is_shared = g_new0 (bool, count + 1);
  memcpy (theirs, range->ids, count * sizeof *theirs);
  qsort (theirs, count, sizeof *theirs, compare_ids);

  const NegentropyItem *items = negentropy_set_items (turn->set);
  for (size_t i = span.begin; i < span.end; i++) {
    const EventId *found = bsearch (&items[i].id, theirs, count, sizeof *theirs, compare_ids);
    if (found != NULL)
      is_shared[found - theirs] = true;
    else if (turn->have != NULL)
      g_array_append_val (turn->have, items[i].id);
  }

  for (size_t i = 0; i < count && turn->need != NULL; i++)
    if (!is_shared[i])
      g_array_append_val (turn->need, theirs[i]);
}

/* Lists as much of @span as fits, and returns where that ends. */
static size_t
list_span (const Turn *turn, ItemSpan span, const NegentropyItem *upper)
{
  const NegentropyItem *items = negentropy_set_items (turn->set);
  size_t room = turn->frame_limit - turn->writer->bytes->len - 3 * RANGE_MAX_BYTES;
  size_t end = MIN (span.end, span.begin + room / sizeof (EventId));
  NegentropyItem bound = end == span.end ? *upper : bound_before (&items[end]);
  frame_writer_id_list (turn->writer, &bound, items + span.begin, end - span.begin);
  return end;
}

static bool
fingerprints_agree (const NegentropySet *set, ItemSpan span, const Range *range)
{
  Fingerprint ours = negentropy_set_fingerprint (set, span);
  return memcmp (&ours, range->fingerprint, sizeof ours) == 0;
}

/* Settles @range if that takes no room in the reply. */
static bool
settle (const Turn *turn, ItemSpan span, const Range *range)
{
  if (range->mode == RANGE_ID_LIST && turn->is_client) {
    compare_lists (turn, span, range);
    return true;
  }
  return range->mode == RANGE_SKIP ||
         (range->mode == RANGE_FINGERPRINT && fingerprints_agree (turn->set, span, range));
}

static void
postpone_from (const Turn *turn, size_t begin)
{
  ItemSpan rest = { begin, negentropy_set_count (turn->set) };
  frame_writer_fingerprint (turn->writer, &infinity, negentropy_set_fingerprint (turn->set, rest));
}

static bool
take_turn (const Turn *turn, GBytes *frame, GError **error)
{
  g_assert (turn->frame_limit >= NEGENTROPY_MIN_FRAME_LIMIT);

  FrameReader reader;
  if (!frame_reader_init (&reader, frame, error))
    return false;

  for (ItemSpan span = { 0, 0 }; frame_reader_has_more (&reader); span.begin = span.end) {
    Range range;
    if (!frame_reader_next (&reader, &range, error))
      return false;
    span.end = negentropy_set_seek (turn->set, span.begin, &range.upper);

    size_t answered = span.end;
    if (settle (turn, span, &range)) {
      frame_writer_skip (turn->writer, &range.upper);
    } else if (turn->writer->bytes->len + STEP_MAX_BYTES > turn->frame_limit) {
      postpone_from (turn, span.begin);
      break;
    } else if (range.mode == RANGE_FINGERPRINT) {
      describe_span (turn, span, &range.upper);
    } else {
      answered = list_span (turn, span, &range.upper);
    }

    if (answered < span.end) {
      postpone_from (turn, answered);
      break;
    }
    if (range.upper.timestamp == NEGENTROPY_INFINITY)
      break;
  }
  return true;
}

GBytes *
negentropy_open (const NegentropySet *set)
{
  g_auto (FrameWriter) writer;
  frame_writer_init (&writer);
  Turn turn = { set, .is_client = true, .writer = &writer };
  describe_span (&turn, (ItemSpan){ 0, negentropy_set_count (set) }, &infinity);
  return frame_writer_finish (&writer);
}

bool
negentropy_continue (const NegentropySet *set, GBytes *frame, size_t frame_limit, GArray *need,
                     GArray *have, GBytes **reply, GError **error)
{
  g_auto (FrameWriter) writer;
  frame_writer_init (&writer);
  Turn turn = { set, frame_limit, .is_client = true, need, have, &writer };

  *reply = NULL;
  if (!take_turn (&turn, frame, error))
    return false;
  if (writer.bytes->len > 1)
    *reply = frame_writer_finish (&writer);
  return true;
}

GBytes *
negentropy_answer (const NegentropySet *set, GBytes *frame, size_t frame_limit, GError **error)
{
  g_auto (FrameWriter) writer;
  frame_writer_init (&writer);
  Turn turn = { set, frame_limit, .writer = &writer };

  /* NIP-77: another version is answered with ours alone, which is what the writer then holds. */
  g_autoptr (GError) failure = NULL;
  if (!take_turn (&turn, frame, &failure) &&
      !g_error_matches (failure, ROOST_ERROR, ROOST_ERROR_UNSUPPORTED)) {
    g_propagate_error (error, g_steal_pointer (&failure));
    return NULL;
  }
  return frame_writer_finish (&writer);
}
