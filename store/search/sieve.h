/* Reading the skip filter: which of a segment's texts may hold all of a search's words. */
#pragma once

#include "store/filter/needle.h"
#include "store/search/segment.h"

#define SIEVE_MAX_WINDOWS 6

/* The rows that a stretch of a word sets, all in one column. */
typedef struct {
  uint16_t rows[GRAM_MAX_ROWS * SEGMENT_WINDOW];
  size_t count;
} SieveWindow;

typedef struct {
  SieveWindow windows[SIEVE_MAX_WINDOWS];
  size_t count;
} Sieve;

/* A place in a segment. */
typedef struct {
  size_t block; /* the next to be read */
  /* For each window: whether the text that runs on into that block may have had it. */
  bool carries[SIEVE_MAX_WINDOWS];
} SievePlace;

/* Neighbouring members. */
typedef struct {
  uint32_t first, end;
} MemberRun;

/* @sieve starts zeroed, and @needles come longest first. */
void sieve_init (Sieve *sieve, const Needle *needles, size_t count);

/* Where to start for the events from @rank on. @segment has blocks. */
SievePlace sieve_find_place (const Segment *segment, uint64_t rank);

/* Reads the block at @place and moves on. Adds the members that get through to @runs (MemberRun),
 * with some others where that saves a run, and returns how many got through. */
size_t sieve_sift_block (const Sieve *sieve, const Segment *segment, SievePlace *place,
                         GArray *runs);
