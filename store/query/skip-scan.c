#include "store/query/skip-scan.h"

#include "store/event/search-text.h"
#include "store/query/cost.h"
#include "store/search/skip-index.h"

enum {
  MAX_WINDOWS = 6,
  MAX_PAIRED_BYTES = 4, /* a longer word has rows enough without its pairs */
  /* One step of a stream ends after this many blocks, or once it has this many candidates. */
  STEP_BLOCKS = 256,
  STEP_CANDIDATES = 128,
  PREFETCH_DISTANCE = 12,
  COST_BLOCK = 8,
  COST_CANDIDATE = COST_RECORD / 2, /* since it is prefetched */
};

/* The rows that a stretch of a required word sets, all in one column. */
typedef struct {
  uint16_t rows[GRAM_MAX_ROWS * SEGMENT_WINDOW];
  size_t count;
} Window;

typedef struct SkipScan SkipScan;

typedef struct {
  Stream stream;
  SkipScan *scan;
  Segment segment;
  size_t block; /* the next to be read */
  /* For each window: whether the text that runs on into that block may have had it. */
  bool carries[MAX_WINDOWS];
  GArray *candidates; /* Member; NULL before the first step */
  size_t taken;
} SegmentStream;

struct SkipScan {
  const SearchTerms *terms;
  unsigned suspect;
  const Log *log;
  uint64_t log_length;
  Window windows[MAX_WINDOWS];
  size_t window_count;
};

static void
add_window (SkipScan *scan, Text needle, size_t start)
{
  char text[SEGMENT_WINDOW + GRAM_PADDING] = { 0 };
  while (start < needle.length && (needle.data[start] & 0xc0) == 0x80)
    start++;
  size_t length = MIN (needle.length - start, SEGMENT_WINDOW);
  memcpy (text, needle.data + start, length);

  Window *window = &scan->windows[scan->window_count];
  for (size_t at = 0; at < length; at += gram_character_length (text + at)) {
    Gram gram = gram_at (text + at, length - at);
    for (unsigned i = 0; i < gram.row_count; i++)
      window->rows[window->count++] = gram_row (gram, i);
    if (length <= MAX_PAIRED_BYTES && pair_is_at (text + at, length - at))
      window->rows[window->count++] = pair_row (text + at);
  }
  scan->window_count += window->count > 0;
}

/* Any choice of windows is right. These are spread over the longest words. */
static void
choose_windows (SkipScan *scan)
{
  size_t count;
  const Needle *needles = search_terms_get_required (scan->terms, &count);
  count = MIN (count, MAX_WINDOWS);
  for (size_t i = 0; i < count; i++) {
    Text needle = needles[i].text;
    size_t windows = MIN ((needle.length - 1) / SEGMENT_WINDOW + 1, MAX_WINDOWS / count);
    add_window (scan, needle, 0);
    for (size_t n = 1; n < windows; n++)
      add_window (scan, needle, (needle.length - SEGMENT_WINDOW) * n / (windows - 1));
  }
}

/* The columns of the next block whose events may have every window. Two words may lie in different
 * columns of one text, so each find is moved on to the text's last column: adding it to a run of
 * ones carries it to the end of the run. */
static inline uint64_t
sift_block (SegmentStream *stream)
{
  const Segment *segment = &stream->segment;
  const Unaligned64 *bits = segment->rows + stream->block;
  uint64_t continued = segment->blocks[stream->block].continued, passed = ~continued;

  for (size_t i = 0; i < stream->scan->window_count; i++) {
    const Window *window = &stream->scan->windows[i];
    uint64_t found = UINT64_MAX, moved;
    for (size_t n = 0; n < window->count; n++)
      found &= bits[window->rows[n] * (size_t) segment->head.block_count];
    found |= stream->carries[i];
    stream->carries[i] = __builtin_add_overflow (found & continued, continued, &moved);
    passed &= found | moved;
  }
  return passed;
}

static void
take_columns (SegmentStream *stream, uint64_t columns)
{
  const Segment *segment = &stream->segment;
  const Unaligned32 *first_events = segment->first_events + stream->block * BLOCK_COLUMNS;
  for (; columns != 0; columns &= columns - 1) {
    size_t column = (size_t) __builtin_ctzll (columns);
    uint32_t end = MIN (first_events[column + 1], segment->head.event_count);
    if (first_events[column] < end)
      g_array_append_vals (stream->candidates, segment->members + first_events[column],
                           end - first_events[column]);
  }
}

static inline void
prefetch_candidate (const SegmentStream *stream, size_t number)
{
  if (number < stream->candidates->len)
    member_prefetch (&g_array_index (stream->candidates, Member, number),
                     stream->scan->log->map + stream->segment.head.start);
}

static void
gather_candidates (SegmentStream *stream, Merge *merge)
{
  if (stream->candidates == NULL)
    stream->candidates = g_array_sized_new (false, false, sizeof (Member), 2 * STEP_CANDIDATES);
  g_array_set_size (stream->candidates, 0);
  stream->taken = 0;

  size_t end = MIN (stream->block + STEP_BLOCKS, stream->segment.head.block_count);
  for (; stream->block < end && stream->candidates->len < STEP_CANDIDATES; stream->block++) {
    take_columns (stream, sift_block (stream));
    merge->cost += COST_BLOCK;
  }
  for (size_t i = 0; i < PREFETCH_DISTANCE; i++)
    prefetch_candidate (stream, i);
}

static bool
text_matches (SkipScan *scan, Text text, Merge *merge)
{
  merge->cost += COST_CANDIDATE + text.length / COST_BYTES_A_UNIT;
  return search_terms_match_next (scan->terms, text, &scan->suspect);
}

/* What is not a whole event is a hit too, so that whoever reads it reports the damage. */
static bool
examine (const SegmentStream *stream, const Member *member, Merge *merge, Hit *hit)
{
  SkipScan *scan = stream->scan;
  uint64_t start = stream->segment.head.start;
  Text text = { (const char *) scan->log->map + start + member->text, member->text_length };
  if (start + member->text + text.length <= scan->log_length && !text_matches (scan, text, merge))
    return false;

  hit->offset = start + member->event;
  const Event *event = record_as_event (log_peek (scan->log, hit->offset, scan->log_length));
  uint64_t rank = event != NULL ? key_rank (event->created_at, &event->id) : hit->rank;
  hit->rank = MAX (hit->rank, rank);
  return rank >= merge->first_rank;
}

static bool
advance (Stream *base, Merge *merge, Hit *hit)
{
  SegmentStream *stream = (SegmentStream *) base;
  if (stream->candidates == NULL || stream->taken == stream->candidates->len)
    gather_candidates (stream, merge);

  while (stream->taken < stream->candidates->len) {
    prefetch_candidate (stream, stream->taken + PREFETCH_DISTANCE);
    if (examine (stream, &g_array_index (stream->candidates, Member, stream->taken++), merge, hit))
      return true;
  }
  if (stream->block == stream->segment.head.block_count)
    return false;
  *hit = (Hit){ .rank = MAX (hit->rank, stream->segment.blocks[stream->block].first_rank) };
  return true;
}

static void
free_stream (Stream *base)
{
  SegmentStream *stream = (SegmentStream *) base;
  g_clear_pointer (&stream->candidates, g_array_unref);
  g_rc_box_release (stream->scan);
  g_free (stream);
}

/* The last block that begins below @rank, before which no wanted event ends; or the first. */
static size_t
find_block (const Segment *segment, uint64_t rank)
{
  size_t low = 0, high = segment->head.block_count;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    if (segment->blocks[middle].first_rank < rank)
      low = middle;
    else
      high = middle;
  }
  return low;
}

static void
add_stream (SkipScan *scan, const Segment *segment, Merge *merge)
{
  if (segment->head.block_count == 0)
    return;
  SegmentStream *stream = g_new (SegmentStream, 1);
  *stream = (SegmentStream){
    .stream = { advance, free_stream },
    .scan = g_rc_box_acquire (scan),
    .segment = *segment,
    .block = find_block (segment, merge->first_rank),
  };
  memset (stream->carries, stream->block > 0, sizeof stream->carries);
  merge_add_stream (merge, &stream->stream,
                    MAX (merge->first_rank, segment->blocks[stream->block].first_rank));
}

static void
add_tail (SkipScan *scan, uint64_t offset, Merge *merge)
{
  while (offset < scan->log_length) {
    const RecordHead *record = log_peek (scan->log, offset, scan->log_length);
    if (record == NULL) {
      merge_add_hit (merge, (Hit){ merge->first_rank, offset });
      return;
    }
    const Event *event = record_as_event (record);
    if (event != NULL && kind_is_searched (event->kind) &&
        text_matches (scan, event_search_text (event), merge))
      merge_add_hit (merge, (Hit){ key_rank (event->created_at, &event->id), offset });
    offset += record->size;
  }
}

void
skip_scan_open (const SearchTerms *terms, Snapshot *snapshot, Merge *merge)
{
  SkipScan *scan = g_rc_box_new0 (SkipScan);
  scan->terms = terms;
  scan->log = snapshot->log;
  scan->log_length = snapshot->summary.log_length;
  choose_windows (scan);

  g_autoptr (GArray) segments = g_array_new (false, false, sizeof (Segment));
  add_tail (scan, skip_index_list (&snapshot->txn, segments), merge);
  for (unsigned i = 0; i < segments->len; i++)
    add_stream (scan, &g_array_index (segments, Segment, i), merge);
  g_rc_box_release (scan);
}
