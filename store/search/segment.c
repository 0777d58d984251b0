#include "store/search/segment.h"

#include "store/event/fold.h"
#include "store/event/search-text.h"
#include "store/index/sort.h"

enum {
  /* Of GRAM_ROWS. Fuller columns take less disk, and let more texts through. */
  COLUMN_MAX_BITS = 288,
  COLUMN_MAX_EVENTS = 4,
  PREFETCH_DISTANCE = 4,
  PREFETCH_BYTES = 6 * CACHE_LINE_BYTES,
};

typedef struct __attribute__ ((packed)) {
  uint64_t rank;                     /* big-endian, so that memcmp() orders these */
  uint32_t event, text, text_length; /* in the log, from the segment's start */
} RankedEvent;

typedef struct {
  uint64_t rows[GRAM_ROWS];
} BlockBits;

typedef struct {
  GArray *blocks;       /* Block */
  GArray *bits;         /* BlockBits */
  GArray *first_events; /* uint32_t; the last is that of the open column */
  GArray *members;      /* Member */
  GString *texts, *scratch;
  uint64_t rank;   /* of the event being added */
  uint64_t *rows;  /* of the open column's block */
  uint64_t column; /* its bit there */
  unsigned column_bits, column_events;
} Builder;

static void
open_column (Builder *builder)
{
  unsigned place = builder->first_events->len % BLOCK_COLUMNS;
  g_array_append_val (builder->first_events, builder->members->len);
  if (place == 0) {
    Block block = { .first_rank = builder->rank };
    g_array_append_val (builder->blocks, block);
    g_array_set_size (builder->bits, builder->blocks->len);
  }
  builder->rows = g_array_index (builder->bits, BlockBits, builder->bits->len - 1).rows;
  builder->column = (uint64_t) 1 << place;
  builder->column_bits = builder->column_events = 0;
}

/* Adds the grams from @at on until the column has @most_bits, and returns where it stopped. */
static size_t
fill_column (Builder *builder, Text text, size_t at, unsigned most_bits)
{
  uint64_t *rows = builder->rows, column = builder->column;
  unsigned bits = builder->column_bits;
  for (; at < text.length && bits < most_bits; at += gram_character_length (text.data + at)) {
    Gram gram = gram_at (text.data + at, text.length - at);
#pragma GCC unroll 3
    for (unsigned i = 0; i < GRAM_MAX_ROWS; i++) {
      uint64_t *row = &rows[gram_row (gram, i)], added = (i < gram.row_count ? column : 0) & ~*row;
      *row |= added;
      bits += added != 0;
    }
  }
  builder->column_bits = bits;
  return at;
}

/* Where the next column must begin so as to hold every window that the cut at @at has split. */
static size_t
overlap_start (Text text, size_t at)
{
  at -= SEGMENT_WINDOW - GRAM_MIN_BYTES;
  while ((text.data[at] & 0xc0) == 0x80)
    at++;
  return at;
}

static void
add_event (Builder *builder, uint32_t event, Text stored)
{
  static const char padding[GRAM_PADDING];
  fold_finish (stored, builder->scratch);
  size_t length = builder->scratch->len;
  Text text = { g_string_append_len (builder->scratch, padding, sizeof padding)->str, length };

  /* A column that is continued lists no events, so a text that shares one is never cut. */
  if (builder->rows != NULL && builder->column_events < COLUMN_MAX_EVENTS &&
      builder->column_bits + length * 3 / 2 <= COLUMN_MAX_BITS) {
    fill_column (builder, text, 0, GRAM_ROWS + 1);
  } else {
    open_column (builder);
    size_t at = fill_column (builder, text, 0, COLUMN_MAX_BITS);
    while (at + SEGMENT_WINDOW < length) {
      g_array_index (builder->blocks, Block, builder->blocks->len - 1).continued |= builder->column;
      open_column (builder);
      at = fill_column (builder, text, overlap_start (text, at), COLUMN_MAX_BITS);
    }
    fill_column (builder, text, at, GRAM_ROWS + 1);
  }
  g_array_append_vals (builder->members, &(Member){ event, (uint32_t) builder->texts->len }, 1);
  g_string_append_len (builder->texts, text.data, (gssize) length);
  builder->column_events++;
}

static size_t
segment_size (const SegmentHead *head)
{
  size_t blocks = head->block_count;
  return sizeof *head + blocks * (sizeof (Block) + sizeof (BlockBits)) +
         (blocks * BLOCK_COLUMNS + 1) * sizeof (uint32_t) +
         (head->event_count + (size_t) 1) * sizeof (Member) + head->text_bytes;
}

bool
segment_read (const void *bytes, size_t size, Segment *out)
{
  *out = (Segment){ 0 };
  if (size < sizeof out->head)
    return false;
  memcpy (&out->head, bytes, sizeof out->head);
  size_t blocks = out->head.block_count;
  if (out->head.version != SEGMENT_VERSION || size != segment_size (&out->head))
    return false;
  if (blocks == 0)
    return true;

  out->blocks = (const Block *) ((const uint8_t *) bytes + sizeof out->head);
  out->rows = (const Unaligned64 *) (out->blocks + blocks);
  out->first_events = (const Unaligned32 *) (out->rows + blocks * GRAM_ROWS);
  out->members = (const Member *) (out->first_events + blocks * BLOCK_COLUMNS + 1);
  out->texts = (const char *) (out->members + out->head.event_count + 1);
  return true;
}

static GBytes *
assemble (SegmentHead head, const Builder *builder)
{
  head.text_bytes = (uint32_t) builder->texts->len;
  size_t blocks = head.block_count = builder->blocks->len;
  size_t size = segment_size (&head);
  void *bytes = g_malloc0 (size);
  memcpy (bytes, &head, sizeof head);
  Segment segment;
  if (blocks == 0 || !segment_read (bytes, size, &segment))
    return g_bytes_new_take (bytes, size);

  memcpy ((Block *) segment.blocks, builder->blocks->data, blocks * sizeof (Block));
  /* Eight blocks at a time, so that each line of the cache is written once. */
  const BlockBits *bits = (const BlockBits *) builder->bits->data;
  for (size_t first = 0; first < blocks; first += 8)
    for (size_t row = 0; row < GRAM_ROWS; row++)
      for (size_t block = first; block < MIN (first + 8, blocks); block++)
        ((Unaligned64 *) segment.rows)[row * blocks + block] = bits[block].rows[row];

  for (size_t column = 0; column <= blocks * BLOCK_COLUMNS; column++)
    ((Unaligned32 *) segment.first_events)[column] =
        column < builder->first_events->len
            ? g_array_index (builder->first_events, uint32_t, column)
            : head.event_count;
  memcpy ((Member *) segment.members, builder->members->data, head.event_count * sizeof (Member));
  ((Member *) segment.members)[head.event_count].text = head.text_bytes;
  memcpy ((char *) segment.texts, builder->texts->str, head.text_bytes);
  return g_bytes_new_take (bytes, size);
}

static GBytes *
build_from_events (const Log *log, SegmentHead head, const RankedEvent *events)
{
  g_autoptr (GArray) blocks = g_array_new (false, false, sizeof (Block));
  g_autoptr (GArray) bits = g_array_new (false, true, sizeof (BlockBits));
  g_autoptr (GArray) first_events = g_array_new (false, false, sizeof (uint32_t));
  g_autoptr (GArray) members = g_array_sized_new (false, false, sizeof (Member), head.event_count);
  g_autoptr (GString) texts = g_string_sized_new (head.text_bytes);
  g_autoptr (GString) scratch = g_string_new (NULL);
  Builder builder = { blocks, bits, first_events, members, texts, .scratch = scratch };

  const char *base = (const char *) log->map + head.start;
  for (size_t i = 0; i < head.event_count; i++) {
    const RankedEvent *ahead = &events[MIN (i + PREFETCH_DISTANCE, head.event_count - 1)];
    prefetch_range ((uintptr_t) base + ahead->text, MIN (ahead->text_length, PREFETCH_BYTES));
    builder.rank = GUINT64_FROM_BE (events[i].rank);
    add_event (&builder, events[i].event, (Text){ base + events[i].text, events[i].text_length });
  }
  return assemble (head, &builder);
}

GBytes *
segment_build (const Log *log, uint64_t start, uint64_t limit, uint32_t most_bytes)
{
  g_autoptr (GArray) events = g_array_new (false, false, sizeof (RankedEvent));
  SegmentHead head = { .version = SEGMENT_VERSION, .start = start, .end = start };
  while (head.end < limit && head.end - start < most_bytes) {
    const RecordHead *record = log_peek (log, head.end, limit);
    if (record == NULL)
      return NULL;
    const Event *event = record_as_event (record);
    if (event != NULL && kind_is_searched (event->kind)) {
      Text text = event_search_text (event);
      RankedEvent ranked = {
        GUINT64_TO_BE (key_rank (event->created_at, &event->id)),
        (uint32_t) (head.end - start),
        (uint32_t) (log_offset_of (log, text.data) - start),
        (uint32_t) text.length,
      };
      g_array_append_val (events, ranked);
      head.text_bytes += ranked.text_length; /* at most, since folding joins spaces */
    }
    head.end += record->size;
  }

  if (events->len > 0)
    head.event_count =
        (uint32_t) sort_unique_keys ((uint8_t *) events->data, events->len, sizeof (RankedEvent));
  return build_from_events (log, head, (const RankedEvent *) events->data);
}
