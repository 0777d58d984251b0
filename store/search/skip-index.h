/* The skip filter: segments that cover the log from its start, and a short tail that none covers
 * yet. They are kept in VALUES_SEARCH under the big-endian offset at which each begins.
 *
 * A tail that has outgrown its bound becomes a small segment, and once the small segments are many
 * they are built again as one. So each text is read twice at most, and a search opens few segments.
 */
#pragma once

#include "store/index/index.h"
#include "store/search/segment.h"

enum {
  SKIP_INDEX_MAX_TAIL = 128 << 10, /* bytes of log */
  SKIP_INDEX_MIN_FINAL = 8 << 20,  /* a segment that covers this much is never built again */
};

/* Part of each commit: brings the segments up to @log_length. Damage in the log leaves a longer
 * tail, in which searches report it. */
void skip_index_update (IndexTxn *txn, const Log *log, uint64_t log_length);

/* Appends every Segment to @segments, and returns where the tail begins. They last as long as a
 * read transaction does. */
uint64_t skip_index_list (IndexTxn *txn, GArray *segments);

/* For `roost check`, in two steps so that the transaction is short: a fingerprint of each segment,
 * and then whether building them again from the log gives the same. */
GArray *skip_index_take_fingerprints (IndexTxn *txn);
bool skip_index_matches_log (const GArray *fingerprints, const Log *log, uint64_t log_length);
