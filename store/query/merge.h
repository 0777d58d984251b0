/* Hits from any number of index ranges and loose offsets, merged by rank.
 *
 * Keys whose kind or author hint rules them out are passed over without reading the log. A merge is
 * valid as long as a KeyCursor is. */
#pragma once

#include "store/filter/filter.h"
#include "store/index/key-cursor.h"
#include "store/log/log.h"

typedef struct {
  uint64_t rank;
  uint64_t offset; /* 0 for a step that only passed over keys, up to this rank */
} Hit;

/* Waiting for the log is most of what a hit costs. So hits leave the heap in bursts, which ask for
 * the start of each record; the rest is asked for a few hits before it is read. */
enum {
  MERGE_AHEAD = 64,
  MERGE_BODIES_AHEAD = 8,
};

typedef struct Merge Merge;

/* Hits in order of rank from something other than an index range; the start of a larger struct. */
typedef struct Stream Stream;
struct Stream {
  /* Replaces @hit, its last, with the next, and charges @merge for the work. False at the end. */
  bool (*advance) (Stream *stream, Merge *merge, Hit *hit);
  void (*free) (Stream *stream);
};

struct Merge {
  const Log *log;
  uint64_t log_length;
  const KindSet *kinds;  /* NULL where any will do, or the ranges see to it */
  const KeySet *authors; /* likewise */
  uint64_t first_rank, last_rank;
  KeyTable table;
  KeySpan rank, offset, kind, author_hint;
  GArray *cursors;    /* KeyCursor */
  GPtrArray *streams; /* NULL while there are none */
  GArray *heap;
  bool is_ordered;
  size_t reach;                  /* how far to read ahead, from 1 up to MERGE_AHEAD */
  uint64_t cost;                 /* of the work for the hits that were popped; see cost.h */
  size_t taken, fetched, queued; /* in `ahead`: read, bodies asked for, there. They only grow */
  struct {
    Hit hit;
    uint64_t cost;
  } ahead[MERGE_AHEAD]; /* a ring of those that have left the heap */
};

/* @merge starts zeroed, and may be started again. It takes only hits between the two ranks. */
void merge_start (Merge *merge, const Log *log, uint64_t log_length, uint64_t first_rank,
                  uint64_t last_rank);
void merge_clear (Merge *merge);

/* Before adding ranges: their index, and what to test its hints against. */
void merge_set_table (Merge *merge, KeyTable table, const KindSet *kinds, const KeySet *authors);

/* Aims @cursor at the keys that begin with the digest and kind in @prefix, as far as the table has
 * those. */
void merge_aim (Merge *merge, KeyCursor *cursor, IndexTxn *txn, KeyFields prefix);

/* Adds the keys that @cursor was aimed at. False as key_cursor_land() is, if there are none. */
bool merge_add_range (Merge *merge, KeyCursor *cursor);

/* Adds one event, whether or not it is still alive. */
void merge_add_hit (Merge *merge, Hit hit);

/* Takes @stream, which is first advanced when the merge has come to @rank. */
void merge_add_stream (Merge *merge, Stream *stream, uint64_t rank);

/* For the two below. */
void merge_read_ahead (Merge *merge, IndexTxn *txn);

/* False if there are no more hits. */
static inline bool
merge_peek (Merge *merge, IndexTxn *txn, Hit *out)
{
  if (merge->taken == merge->queued)
    merge_read_ahead (merge, txn);
  *out = merge->ahead[merge->taken % MERGE_AHEAD].hit;
  return merge->taken < merge->queued;
}

/* After a successful merge_peek(). */
static inline void
merge_pop (Merge *merge, IndexTxn *txn)
{
  merge->cost += merge->ahead[merge->taken++ % MERGE_AHEAD].cost;
  if (merge->fetched < merge->queued)
    log_prefetch_body (merge->log, merge->ahead[merge->fetched++ % MERGE_AHEAD].hit.offset,
                       merge->log_length);
  else if (merge->heap->len > 0 && merge->queued - merge->taken < merge->reach)
    merge_read_ahead (merge, txn);
}
