/* One immutable part of the skip filter, which covers a stretch of the log (docs/search.md).
 *
 * It is a matrix of bits. The searched events stand in NIP-01 order along the columns; short texts
 * share a column and a long one runs over several, so that all columns are about equally full. A
 * text sets the row of each of its grams, so a column that lacks one of a word's rows cannot hold
 * the word. Rows are stored whole, 64 columns to a block, and a search reads only a few of them.
 *
 * Where a text is cut, the columns overlap, so that any SEGMENT_WINDOW bytes of it lie in one.
 *
 * The texts follow the matrix, end to end. What it cannot rule out is scanned there, which is
 * several times faster than picking the texts out of the log. */
#pragma once

#include "store/log/log.h"
#include "store/search/grams.h"

enum {
  SEGMENT_VERSION = 2,
  SEGMENT_WINDOW = 12,
  BLOCK_COLUMNS = 64,
};

/* LMDB does not promise to align a value. */
typedef uint64_t Unaligned64 __attribute__ ((aligned (1)));
typedef uint32_t Unaligned32 __attribute__ ((aligned (1)));

/* Followed by the arrays of a Segment, in their order there. */
typedef struct {
  uint32_t version;
  uint32_t block_count;
  uint32_t event_count;
  uint32_t text_bytes;
  uint64_t start, end; /* in the log */
} SegmentHead;

typedef struct {
  Unaligned64 first_rank; /* no event that ends in this block or a later one ranks lower */
  Unaligned64 continued;  /* the columns whose text goes on in the next; they list no events */
} Block;

typedef struct {
  Unaligned32 event; /* its offset from the segment's start in the log */
  Unaligned32 text;  /* where its text begins; it ends where the next does */
} Member;

/* Borrows from the stored bytes, whose numbers may be damaged. */
typedef struct {
  SegmentHead head;
  const Block *blocks;
  const Unaligned64 *rows;         /* GRAM_ROWS times block_count */
  const Unaligned32 *first_events; /* for each column and one more: where its events begin below */
  const Member *members;           /* for each event, and one more */
  const char *texts;
} Segment;

/* Builds the segment for the records from @start on, up to @limit or a little past @most_bytes of
 * them. NULL if one is not whole. */
GBytes *segment_build (const Log *log, uint64_t start, uint64_t limit, uint32_t most_bytes);

/* The texts of the members from @first up to @end, which is at most their number. */
static inline Text
segment_get_texts (const Segment *segment, size_t first, size_t end)
{
  uint32_t stop = MIN (segment->members[end].text, segment->head.text_bytes);
  uint32_t start = MIN (segment->members[first].text, stop);
  return (Text){ segment->texts + start, stop - start };
}

/* False unless the @size bytes at @bytes are a segment of our version. */
bool segment_read (const void *bytes, size_t size, Segment *out);
