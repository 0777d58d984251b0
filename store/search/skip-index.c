#include "store/search/skip-index.h"

#include <xxhash.h>

enum {
  SEGMENT_MAX_BYTES = 64 << 20, /* of log; bounds the memory that building takes */
};

typedef struct {
  uint64_t end, hash;
} Fingerprint;

typedef struct {
  GArray *segments;
  uint64_t covered;
  bool is_damaged;
} Listing;

static void
list_segment (MDB_val key G_GNUC_UNUSED, MDB_val value, void *data)
{
  Listing *listing = data;
  Segment segment;
  if (!segment_read (value.mv_data, value.mv_size, &segment) ||
      segment.head.start != listing->covered || segment.head.end <= segment.head.start) {
    listing->is_damaged = true;
    return;
  }
  g_array_append_val (listing->segments, segment);
  listing->covered = segment.head.end;
}

uint64_t
skip_index_list (IndexTxn *txn, GArray *segments)
{
  Listing listing = { .segments = segments, .covered = LOG_FIRST_OFFSET };
  index_txn_foreach (txn, VALUES_SEARCH, list_segment, &listing);
  if (listing.is_damaged)
    index_txn_note (txn, MDB_CORRUPTED);
  return listing.covered;
}

static void
delete_segment (IndexTxn *txn, uint64_t start)
{
  uint64_t name = GUINT64_TO_BE (start);
  MDB_val key = { sizeof name, &name };
  index_txn_note (txn, mdb_del (txn->lmdb, index_txn_get_table (txn, VALUES_SEARCH), &key, NULL));
}

/* Returns where it ends, or 0 if the log is damaged. */
static uint64_t
add_segment (IndexTxn *txn, const Log *log, uint64_t start, uint64_t limit)
{
  g_autoptr (GBytes) bytes = segment_build (log, start, limit, SEGMENT_MAX_BYTES);
  if (bytes == NULL)
    return 0;

  uint64_t name = GUINT64_TO_BE (start);
  MDB_val value = { g_bytes_get_size (bytes), (void *) g_bytes_get_data (bytes, NULL) };
  index_txn_put (txn, VALUES_SEARCH, (MDB_val){ sizeof name, &name }, value);
  return ((const SegmentHead *) value.mv_data)->end;
}

void
skip_index_update (IndexTxn *txn, const Log *log, uint64_t log_length)
{
  g_autoptr (GArray) segments = g_array_new (false, false, sizeof (Segment));
  uint64_t covered = skip_index_list (txn, segments);
  if (!index_txn_check (txn, NULL) || covered + SKIP_INDEX_MAX_TAIL > log_length)
    return;

  const Segment *list = (const Segment *) segments->data;
  size_t finals = segments->len;
  while (finals > 0 &&
         list[finals - 1].head.end - list[finals - 1].head.start < SKIP_INDEX_MIN_FINAL)
    finals--;
  if (finals < segments->len && log_length - list[finals].head.start >= SKIP_INDEX_MIN_FINAL) {
    covered = list[finals].head.start;
    for (size_t i = finals; i < segments->len; i++)
      delete_segment (txn, list[i].head.start);
  }

  while (covered != 0 && covered + SKIP_INDEX_MAX_TAIL <= log_length)
    covered = add_segment (txn, log, covered, log_length);
}

static void
take_fingerprint (MDB_val key G_GNUC_UNUSED, MDB_val value, void *fingerprints)
{
  Segment segment;
  Fingerprint fingerprint = { .hash = XXH3_64bits (value.mv_data, value.mv_size) };
  if (segment_read (value.mv_data, value.mv_size, &segment))
    fingerprint.end = segment.head.end;
  g_array_append_val (fingerprints, fingerprint);
}

GArray *
skip_index_take_fingerprints (IndexTxn *txn)
{
  GArray *fingerprints = g_array_new (false, false, sizeof (Fingerprint));
  index_txn_foreach (txn, VALUES_SEARCH, take_fingerprint, fingerprints);
  return fingerprints;
}

bool
skip_index_matches_log (const GArray *fingerprints, const Log *log, uint64_t log_length)
{
  uint64_t start = LOG_FIRST_OFFSET;
  for (unsigned i = 0; i < fingerprints->len; i++) {
    Fingerprint stored = g_array_index (fingerprints, Fingerprint, i);
    g_autoptr (GBytes) built =
        segment_build (log, start, MIN (stored.end, log_length), SEGMENT_MAX_BYTES);
    if (built == NULL ||
        XXH3_64bits (g_bytes_get_data (built, NULL), g_bytes_get_size (built)) != stored.hash)
      return false;
    start = stored.end;
  }
  return true;
}
