#include "store/query/merge.h"

#include "store/query/cost.h"

/* Work that is done ahead is lost if the query stops or the planner changes its mind. So a burst
 * may cost this much, and as much again for each record that it has found. */
#define COST_AHEAD COST_SEEK

#define NO_CURSOR UINT32_MAX
#define FIRST_STREAM (UINT32_MAX / 2)

typedef struct {
  Hit hit;
  uint32_t cursor; /* the range, or from FIRST_STREAM up the stream, that it came from */
} Entry;

void
merge_start (Merge *merge, const Log *log, uint64_t log_length, uint64_t first_rank,
             uint64_t last_rank)
{
  g_clear_pointer (&merge->streams, g_ptr_array_unref);
  GArray *cursors = merge->cursors, *heap = merge->heap;
  *merge = (Merge){
    .log = log,
    .log_length = log_length,
    .first_rank = first_rank,
    .last_rank = last_rank,
    .reach = MERGE_AHEAD,
    .cursors = cursors ? g_array_set_size (cursors, 0)
                       : g_array_sized_new (false, false, sizeof (KeyCursor), 8),
    .heap = heap ? g_array_set_size (heap, 0) : g_array_sized_new (false, false, sizeof (Entry), 8),
  };
}

void
merge_clear (Merge *merge)
{
  g_clear_pointer (&merge->streams, g_ptr_array_unref);
  g_clear_pointer (&merge->cursors, g_array_unref);
  g_clear_pointer (&merge->heap, g_array_unref);
}

void
merge_set_table (Merge *merge, KeyTable table, const KindSet *kinds, const KeySet *authors)
{
  merge->table = table;
  merge->rank = key_table_span (table, FIELD_RANK);
  merge->offset = key_table_span (table, FIELD_OFFSET);
  merge->kind = key_table_span (table, FIELD_KIND);
  merge->author_hint = key_table_span (table, FIELD_AUTHOR_HINT);
  merge->kinds = kinds;
  merge->authors = authors;
}

/* Each width is spelt out, so that the compiler makes a single load of it. */
static inline uint64_t
field (const uint8_t *key, KeySpan span, uint8_t width)
{
  return key_decode (key, (KeySpan){ span.start, width });
}

static inline bool
kind_fits (const Merge *merge, const uint8_t *key)
{
  return merge->kinds == NULL ||
         kind_set_contains (merge->kinds, (uint16_t) field (key, merge->kind, 2));
}

/* The first key from @key up to @end whose author may be wanted, or @end. */
static inline const uint8_t *
skip_strangers (const Merge *merge, const uint8_t *key, const uint8_t *end, size_t width)
{
  if (merge->authors != NULL)
    while (key != end && G_LIKELY (!key_set_may_contain (
                             merge->authors, (uint32_t) field (key, merge->author_hint, 4))))
      key += width;
  return key;
}

/* Moves on to a key whose hints fit, but not out of the window: one range must not run far ahead of
 * the others, nor keep the planner from changing its mind. */
static inline Hit
find_hit (Merge *merge, KeyCursor *cursor)
{
  const uint8_t *key = cursor->key, *end = cursor->end;
  size_t width = cursor->width;
  while ((key = skip_strangers (merge, key, end, width)) != end && !kind_fits (merge, key))
    key += width;

  merge->cost += COST_HIT + (size_t) (key - cursor->key) / COST_KEY_BYTES_A_UNIT;
  cursor->key = key != end ? key : end - width;
  return (Hit){ field (cursor->key, merge->rank, 8),
                key != end ? field (key, merge->offset, 5) : 0 };
}

static void
add_entry (Merge *merge, Entry entry)
{
  if (entry.hit.rank >= merge->first_rank && entry.hit.rank <= merge->last_rank)
    g_array_append_val (merge->heap, entry);
}

void
merge_aim (Merge *merge, KeyCursor *cursor, IndexTxn *txn, KeyFields prefix)
{
  prefix.of[FIELD_RANK] = merge->first_rank;
  merge->cost += COST_SEEK;
  key_cursor_aim (cursor, txn, merge->table, &prefix, FIELD_RANK);
}

bool
merge_add_range (Merge *merge, KeyCursor *cursor)
{
  if (!key_cursor_land (cursor))
    return false;
  add_entry (merge, (Entry){ find_hit (merge, cursor), merge->cursors->len });
  g_array_append_vals (merge->cursors, cursor, 1);
  return true;
}

void
merge_add_hit (Merge *merge, Hit hit)
{
  add_entry (merge, (Entry){ hit, NO_CURSOR });
}

static void
free_stream (void *stream)
{
  ((Stream *) stream)->free (stream);
}

void
merge_add_stream (Merge *merge, Stream *stream, uint64_t rank)
{
  if (merge->streams == NULL)
    merge->streams = g_ptr_array_new_with_free_func (free_stream);
  add_entry (merge, (Entry){ { .rank = rank }, FIRST_STREAM + merge->streams->len });
  g_ptr_array_add (merge->streams, stream);
}

static void
sift_down (Entry *heap, size_t count, size_t place)
{
  Entry entry = heap[place];
  for (size_t child; (child = 2 * place + 1) < count; place = child) {
    child += child + 1 < count && heap[child + 1].hit.rank < heap[child].hit.rank;
    if (entry.hit.rank <= heap[child].hit.rank)
      break;
    heap[place] = heap[child];
  }
  heap[place] = entry;
}

/* Replaces @entry with the next of its range, if there is one. */
static bool
advance (Merge *merge, Entry *entry, IndexTxn *txn)
{
  if (entry->cursor == NO_CURSOR)
    return false;
  if (entry->cursor >= FIRST_STREAM) {
    Stream *stream = merge->streams->pdata[entry->cursor - FIRST_STREAM];
    return stream->advance (stream, merge, &entry->hit) && entry->hit.rank <= merge->last_rank;
  }

  KeyCursor *cursor = &g_array_index (merge->cursors, KeyCursor, entry->cursor);
  if (!key_cursor_next (cursor, txn))
    return false;
  entry->hit = find_hit (merge, cursor);
  return entry->hit.rank <= merge->last_rank;
}

static Hit
take_from_heap (Merge *merge, IndexTxn *txn)
{
  Entry *heap = (Entry *) merge->heap->data;
  size_t count = merge->heap->len;
  if (!merge->is_ordered) {
    for (size_t place = count / 2; place-- > 0;)
      sift_down (heap, count, place);
    merge->is_ordered = true;
  }

  Hit hit = heap[0].hit;
  if (!advance (merge, &heap[0], txn)) {
    heap[0] = heap[--count];
    g_array_set_size (merge->heap, (unsigned) count);
  }
  if (count > 1)
    sift_down (heap, count, 0);
  return hit;
}

static inline int64_t
allowance_for (const Merge *merge, size_t place)
{
  place %= MERGE_AHEAD;
  return (merge->ahead[place].hit.offset != 0 ? COST_AHEAD : 0) -
         (int64_t) merge->ahead[place].cost;
}

void
merge_read_ahead (Merge *merge, IndexTxn *txn)
{
  size_t first_new = merge->queued;
  uint64_t charged = merge->cost;
  int64_t allowance = COST_AHEAD;
  for (size_t i = merge->taken; i < merge->queued; i++)
    allowance += allowance_for (merge, i);

  while (merge->queued - merge->taken < merge->reach && merge->heap->len > 0 && allowance > 0) {
    merge->cost = 0;
    Hit hit = take_from_heap (merge, txn);
    merge->ahead[merge->queued % MERGE_AHEAD].hit = hit;
    merge->ahead[merge->queued % MERGE_AHEAD].cost = merge->cost;
    allowance += allowance_for (merge, merge->queued++);
  }
  merge->cost = charged;

  for (size_t i = first_new; i < merge->queued; i++)
    log_prefetch_head (merge->log, merge->ahead[i % MERGE_AHEAD].hit.offset);
  while (merge->fetched < MIN (merge->queued, merge->taken + MERGE_BODIES_AHEAD))
    log_prefetch_body (merge->log, merge->ahead[merge->fetched++ % MERGE_AHEAD].hit.offset,
                       merge->log_length);
}
