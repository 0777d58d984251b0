#include "store/search/sieve.h"

enum {
  MAX_GAP = 32, /* texts that are scanned needlessly, since a scan that jumps is much slower */
};

static void
add_window (Sieve *sieve, Text needle, size_t start)
{
  char text[SEGMENT_WINDOW + GRAM_PADDING] = { 0 };
  while (start < needle.length && (needle.data[start] & 0xc0) == 0x80)
    start++;
  size_t length = MIN (needle.length - start, SEGMENT_WINDOW);
  memcpy (text, needle.data + start, length);

  SieveWindow *window = &sieve->windows[sieve->count];
  for (size_t at = 0; at < length; at += gram_character_length (text + at)) {
    Gram gram = gram_at (text + at, length - at);
    for (unsigned i = 0; i < gram.row_count; i++)
      window->rows[window->count++] = gram_row (gram, i);
  }
  sieve->count += window->count > 0;
}

/* Any choice of windows is right. These are spread over the longest words. */
void
sieve_init (Sieve *sieve, const Needle *needles, size_t count)
{
  count = MIN (count, SIEVE_MAX_WINDOWS);
  for (size_t i = 0; i < count; i++) {
    Text needle = needles[i].text;
    size_t windows = MIN ((needle.length - 1) / SEGMENT_WINDOW + 1, SIEVE_MAX_WINDOWS / count);
    add_window (sieve, needle, 0);
    for (size_t n = 1; n < windows; n++)
      add_window (sieve, needle, (needle.length - SEGMENT_WINDOW) * n / (windows - 1));
  }
}

/* The last block that begins below @rank, before which no wanted event ends; or the first. */
SievePlace
sieve_find_place (const Segment *segment, uint64_t rank)
{
  size_t low = 0, high = segment->head.block_count;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    if (segment->blocks[middle].first_rank < rank)
      low = middle;
    else
      high = middle;
  }

  SievePlace place = { .block = low };
  memset (place.carries, low > 0, sizeof place.carries);
  return place;
}

/* The columns of the next block whose events may have every window. Two words may lie in different
 * columns of one text, so each find is moved on to the text's last column: adding it to a run of
 * ones carries it to the end of the run. */
static inline uint64_t
passing_columns (const Sieve *sieve, const Segment *segment, SievePlace *place)
{
  const Unaligned64 *bits = segment->rows + place->block;
  uint64_t continued = segment->blocks[place->block].continued, passed = ~continued;

  for (size_t i = 0; i < sieve->count; i++) {
    const SieveWindow *window = &sieve->windows[i];
    uint64_t found = UINT64_MAX, moved;
    for (size_t n = 0; n < window->count; n++)
      found &= bits[window->rows[n] * (size_t) segment->head.block_count];
    found |= place->carries[i];
    place->carries[i] = __builtin_add_overflow (found & continued, continued, &moved);
    passed &= found | moved;
  }
  return passed;
}

size_t
sieve_sift_block (const Sieve *sieve, const Segment *segment, SievePlace *place, GArray *runs)
{
  uint64_t columns = passing_columns (sieve, segment, place);
  const Unaligned32 *first_events = segment->first_events + place->block++ * BLOCK_COLUMNS;
  size_t taken = 0;
  while (columns != 0) {
    /* Adding the lowest bit carries past the ones that follow it. */
    uint64_t beyond = columns + (columns & -columns);
    MemberRun run = { first_events[__builtin_ctzll (columns)],
                      MIN (first_events[beyond != 0 ? __builtin_ctzll (beyond) : BLOCK_COLUMNS],
                           segment->head.event_count) };
    columns &= beyond;
    if (run.first >= run.end)
      continue;

    taken += run.end - run.first;
    MemberRun *last = runs->len > 0 ? &g_array_index (runs, MemberRun, runs->len - 1) : NULL;
    if (last != NULL && run.first - last->end <= MAX_GAP)
      last->end = run.end;
    else
      g_array_append_val (runs, run);
  }
  return taken;
}
