#include "store/query/skip-scan.h"

#include "store/event/search-text.h"
#include "store/query/cost.h"
#include "store/search/sieve.h"
#include "store/search/skip-index.h"

enum {
  /* One step of a stream ends after this many blocks, or once it has this many candidates. */
  STEP_BLOCKS = 256,
  STEP_CANDIDATES = 128,
  PREFETCH_DISTANCE = 8,
  PREFETCH_BYTES = 8 * CACHE_LINE_BYTES,
  STREAM_AHEAD_BYTES = 32 * CACHE_LINE_BYTES,
  COST_BLOCK = 8,
  COST_CANDIDATE = COST_RECORD / 2, /* a run, or a text that is looked at alone */
};

typedef struct {
  const SearchTerms *terms;
  unsigned suspect; /* for search_terms_match_next() */
  const Log *log;
  uint64_t log_length;
  Sieve sieve;
  size_t lead_count;
  Needle leads[]; /* the required terms, for the texts of segments */
} SkipScan;

typedef struct {
  Stream stream;
  SkipScan *scan;
  Segment segment;
  SievePlace place;
  GArray *runs; /* MemberRun, of this step; NULL before the first */
  size_t taken;
} SegmentStream;

static inline MemberRun *
run_at (const SegmentStream *stream, size_t number)
{
  return &g_array_index (stream->runs, MemberRun, number);
}

static inline void
prefetch_run (const SegmentStream *stream, size_t number)
{
  if (number >= stream->runs->len)
    return;
  const MemberRun *run = run_at (stream, number);
  Text texts = segment_get_texts (&stream->segment, run->first, run->end);
  prefetch_range ((uintptr_t) texts.data, MIN (texts.length, PREFETCH_BYTES));
}

static void
gather_runs (SegmentStream *stream, Merge *merge)
{
  if (stream->runs == NULL)
    stream->runs = g_array_sized_new (false, false, sizeof (MemberRun), STEP_CANDIDATES / 2);
  g_array_set_size (stream->runs, 0);
  stream->taken = 0;

  size_t end = MIN (stream->place.block + STEP_BLOCKS, stream->segment.head.block_count);
  for (size_t members = 0; stream->place.block < end && members < STEP_CANDIDATES;) {
    members +=
        sieve_sift_block (&stream->scan->sieve, &stream->segment, &stream->place, stream->runs);
    merge->cost += COST_BLOCK;
  }
  for (size_t i = 0; i < stream->runs->len; i++)
    prefetch_line ((uintptr_t) &stream->segment.members[run_at (stream, i)->first]);
  for (size_t i = 0; i < PREFETCH_DISTANCE; i++)
    prefetch_run (stream, i);
}

/* If the last text lacked a word, the next ones probably do too, and are searched for it as one.
 * Returns whether any of @run is left. */
static bool
skip_to_suspect (const SegmentStream *stream, MemberRun *run)
{
  const SkipScan *scan = stream->scan;
  if (scan->suspect >= scan->lead_count || run->end - run->first < 2)
    return run->first < run->end;

  const Segment *segment = &stream->segment;
  const char *found = needle_find_candidate (&scan->leads[scan->suspect],
                                             segment_get_texts (segment, run->first, run->end));
  if (found == NULL)
    run->first = run->end;
  while (run->first < run->end && segment->members[run->first + 1].text <= found - segment->texts)
    run->first++;
  return run->first < run->end;
}

/* Moves @run past its first text that matches, or to its end. */
static bool
find_in_run (const SegmentStream *stream, MemberRun *run, Merge *merge)
{
  SkipScan *scan = stream->scan;
  size_t start = run->first;
  bool matches = false;
  while (!matches && skip_to_suspect (stream, run)) {
    Text text = segment_get_texts (&stream->segment, run->first, run->first + 1);
    /* A text may be left half read, which keeps the CPU from seeing that all are wanted. */
    prefetch_range ((uintptr_t) text.data + STREAM_AHEAD_BYTES,
                    MIN (text.length, STREAM_AHEAD_BYTES));
    matches = search_terms_match_next (scan->terms, text, &scan->suspect);
    merge->cost += COST_CANDIDATE;
    run->first++;
  }
  merge->cost += segment_get_texts (&stream->segment, start, run->first).length / COST_BYTES_A_UNIT;
  return matches;
}

/* What is not a whole event is a hit too, so that whoever reads it reports the damage. */
static bool
make_hit (const SegmentStream *stream, size_t member, const Merge *merge, Hit *hit)
{
  const SkipScan *scan = stream->scan;
  hit->offset = stream->segment.head.start + stream->segment.members[member].event;
  const Event *event = record_as_event (log_peek (scan->log, hit->offset, scan->log_length));
  uint64_t rank = event != NULL ? key_rank (event->created_at, &event->id) : hit->rank;
  hit->rank = MAX (hit->rank, rank);
  return rank >= merge->first_rank;
}

static bool
advance (Stream *base, Merge *merge, Hit *hit)
{
  SegmentStream *stream = (SegmentStream *) base;
  if (stream->runs == NULL || stream->taken == stream->runs->len)
    gather_runs (stream, merge);

  for (; stream->taken < stream->runs->len; stream->taken++) {
    prefetch_run (stream, stream->taken + PREFETCH_DISTANCE);
    merge->cost += COST_CANDIDATE;
    for (MemberRun *run = run_at (stream, stream->taken); find_in_run (stream, run, merge);)
      if (make_hit (stream, run->first - 1, merge, hit))
        return true;
  }
  if (stream->place.block == stream->segment.head.block_count)
    return false;
  *hit = (Hit){ .rank = MAX (hit->rank, stream->segment.blocks[stream->place.block].first_rank) };
  return true;
}

static void
free_stream (Stream *base)
{
  SegmentStream *stream = (SegmentStream *) base;
  g_clear_pointer (&stream->runs, g_array_unref);
  g_rc_box_release (stream->scan);
  g_free (stream);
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
    .place = sieve_find_place (segment, merge->first_rank),
  };
  merge_add_stream (merge, &stream->stream,
                    MAX (merge->first_rank, segment->blocks[stream->place.block].first_rank));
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
        search_terms_match_next (scan->terms, event_search_text (event), &scan->suspect))
      merge_add_hit (merge, (Hit){ key_rank (event->created_at, &event->id), offset });
    merge->cost += record->size / COST_BYTES_A_UNIT;
    offset += record->size;
  }
}

void
skip_scan_open (const SearchTerms *terms, Snapshot *snapshot, Merge *merge)
{
  size_t count;
  const Needle *required = search_terms_get_required (terms, &count);
  SkipScan *scan = g_rc_box_alloc0 (sizeof *scan + count * sizeof (Needle));
  for (; scan->lead_count < count; scan->lead_count++)
    scan->leads[scan->lead_count] = needle_make_for_finished (required[scan->lead_count].text);
  scan->terms = terms;
  scan->log = snapshot->log;
  scan->log_length = snapshot->summary.log_length;
  sieve_init (&scan->sieve, required, count);

  g_autoptr (GArray) segments = g_array_new (false, false, sizeof (Segment));
  add_tail (scan, skip_index_list (&snapshot->txn, segments), merge);
  for (unsigned i = 0; i < segments->len; i++)
    add_stream (scan, &g_array_index (segments, Segment, i), merge);
  g_rc_box_release (scan);
}
