/* One immutable part of the skip filter, which covers a stretch of the log (docs/search.md).
 *
 * It is a matrix of bits. The searched events stand in NIP-01 order along the columns; short texts
 * share a column and a long one runs over several, so that all columns are about equally full. A
 * text sets the row of each of its grams, so a column that lacks one of a word's rows cannot hold
 * the word. Rows are stored whole, 64 columns to a block, and a search reads only a few of them.
 *
 * Where a text is cut, the columns overlap, so that any SEGMENT_WINDOW bytes of it lie in one. */
#pragma once

#include "store/log/log.h"
#include "store/search/grams.h"

enum {
  SEGMENT_VERSION = 1,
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
  uint32_t unused;
  uint64_t start, end; /* in the log */
} SegmentHead;

typedef struct {
  Unaligned64 first_rank; /* no event that ends in this block or a later one ranks lower */
  Unaligned64 continued;  /* the columns whose text goes on in the next; they list no events */
} Block;

/* An event and its search text, as offsets from the segment's start. A scan that has these need not
 * read the event's fixed fields, which would nearly double its misses of the cache. */
typedef struct {
  Unaligned32 event, text, text_length;
} Member;

/* Borrows from the stored bytes, whose numbers may be damaged. */
typedef struct {
  SegmentHead head;
  const Block *blocks;
  const Unaligned64 *rows;         /* GRAM_ROWS times block_count */
  const Unaligned32 *first_events; /* for each column and one more: where its events begin below */
  const Member *members;
} Segment;

/* Builds the segment for the records from @start on, up to @limit or a little past @most_bytes of
 * them. NULL if one is not whole. */
GBytes *segment_build (const Log *log, uint64_t start, uint64_t limit, uint32_t most_bytes);

/* Asks the CPU for the start of @member's text, which may lie anywhere. @base is its segment's
 * start. */
static inline void
member_prefetch (const Member *member, const uint8_t *base)
{
  prefetch_range ((uintptr_t) base + member->text, MIN (member->text_length, 6 * CACHE_LINE_BYTES));
}

/* False unless the @size bytes at @bytes are a segment of our version. */
bool segment_read (const void *bytes, size_t size, Segment *out);
