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

#define MERGE_AHEAD 16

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
  const KindSet *kinds;  /* NULL where any will do, or the ranges see to it */
  const KeySet *authors; /* likewise */
  uint64_t first_rank, last_rank;
  KeySpan rank, offset, kind, author_hint;
  GArray *cursors;    /* KeyCursor */
  GPtrArray *streams; /* NULL while there are none */
  GArray *heap;
  bool is_ordered;
  Hit ahead[MERGE_AHEAD]; /* a ring of those that have left the heap */
  size_t queued, taken;
  size_t reach;  /* how far to read ahead, from 1 up to MERGE_AHEAD */
  uint64_t cost; /* of the work so far; see cost.h */
};

/* @merge starts zeroed, and may be started again. It takes only hits between the two ranks. */
void merge_start (Merge *merge, const Log *log, uint64_t first_rank, uint64_t last_rank);
void merge_clear (Merge *merge);

/* Before adding ranges: their index, and what to test its hints against. */
void merge_set_table (Merge *merge, KeyTable table, const KindSet *kinds, const KeySet *authors);

/* Adds the keys that begin with the digest and kind in @prefix, as far as the table has those.
 * If there are none, returns false and sets @beyond, unless NULL, as key_cursor_seek() does. */
bool merge_add_range (Merge *merge, IndexTxn *txn, KeyTable table, KeyFields prefix,
                      const uint8_t **beyond);

/* Adds one event, whether or not it is still alive. */
void merge_add_hit (Merge *merge, Hit hit);

/* Takes @stream, which is first advanced when the merge has come to @rank. */
void merge_add_stream (Merge *merge, Stream *stream, uint64_t rank);

/* False if there are no more hits. */
bool merge_peek (Merge *merge, IndexTxn *txn, Hit *out);

/* After a successful merge_peek(). */
static inline void
merge_pop (Merge *merge)
{
  merge->taken++;
}
