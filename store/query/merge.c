#include "store/query/merge.h"

#include "store/query/cost.h"

#define NO_CURSOR UINT32_MAX
#define FIRST_STREAM (UINT32_MAX / 2)

typedef struct {
  Hit hit;
  uint32_t cursor; /* the range, or from FIRST_STREAM up the stream, that it came from */
} Entry;

void
merge_start (Merge *merge, const Log *log, uint64_t first_rank, uint64_t last_rank)
{
  g_clear_pointer (&merge->streams, g_ptr_array_unref);
  GArray *cursors = merge->cursors, *heap = merge->heap;
  *merge = (Merge){
    .log = log,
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
hints_fit (const Merge *merge, const uint8_t *key)
{
  return (merge->authors == NULL ||
          key_set_may_contain (merge->authors, (uint32_t) field (key, merge->author_hint, 4))) &&
         (merge->kinds == NULL ||
          kind_set_contains (merge->kinds, (uint16_t) field (key, merge->kind, 2)));
}

/* Moves on to a key whose hints fit, but not out of the window: one range must not run far ahead of
 * the others, nor keep the planner from changing its mind. */
static Hit
find_hit (Merge *merge, KeyCursor *cursor)
{
  const uint8_t *key = cursor->key, *last = cursor->end - cursor->width;
  uint64_t passed = 0;
  bool fits;
  for (; !(fits = hints_fit (merge, key)) && key != last; key += cursor->width)
    passed++;
  cursor->key = key;
  merge->cost += COST_HIT + passed * COST_KEY;

  return (Hit){ field (key, merge->rank, 8), fits ? field (key, merge->offset, 5) : 0 };
}

static void
add_entry (Merge *merge, Entry entry)
{
  if (entry.hit.rank >= merge->first_rank && entry.hit.rank <= merge->last_rank)
    g_array_append_val (merge->heap, entry);
}

bool
merge_add_range (Merge *merge, IndexTxn *txn, KeyTable table, KeyFields prefix,
                 const uint8_t **beyond)
{
  KeyCursor cursor;
  prefix.of[FIELD_RANK] = merge->first_rank;
  merge->cost += COST_SEEK;
  if (!key_cursor_seek (&cursor, txn, table, &prefix, FIELD_RANK)) {
    if (beyond != NULL)
      *beyond = cursor.key;
    return false;
  }

  add_entry (merge, (Entry){ find_hit (merge, &cursor), merge->cursors->len });
  g_array_append_val (merge->cursors, cursor);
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

/* Waiting for the log is most of what a hit costs, so several are asked for at once. A step that
 * found nothing ends the run, since the next hit may be far off. */
static void
read_ahead (Merge *merge, IndexTxn *txn)
{
  while (merge->queued - merge->taken < merge->reach && merge->heap->len > 0 &&
         (merge->queued == merge->taken ||
          merge->ahead[(merge->queued - 1) % MERGE_AHEAD].offset != 0)) {
    Hit hit = take_from_heap (merge, txn);
    log_prefetch (merge->log, hit.offset);
    merge->ahead[merge->queued++ % MERGE_AHEAD] = hit;
  }
}

bool
merge_peek (Merge *merge, IndexTxn *txn, Hit *out)
{
  read_ahead (merge, txn);
  *out = merge->ahead[merge->taken % MERGE_AHEAD];
  return merge->taken < merge->queued;
}
