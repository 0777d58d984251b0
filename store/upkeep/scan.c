#include "store/upkeep/scan.h"

enum {
  SLICE_EVENTS = 16384,
};

typedef struct {
  ScanFunc func;
  void *data;
  Snapshot *snapshot;
  uint64_t last_arrival;
  size_t left_in_slice;
} Scan;

static bool
visit (const Event *event, void *data)
{
  Scan *scan = data;
  scan->func (scan->snapshot, event, scan->data);
  scan->last_arrival = event->arrival;
  return --scan->left_in_slice > 0;
}

bool
scan_store (Store *store, ScanFunc func, void *data, GCancellable *cancellable, GError **error)
{
  Scan scan = { .func = func, .data = data };
  uint64_t end = UINT64_MAX;
  while (scan.left_in_slice == 0 && scan.last_arrival < end) {
    if (g_cancellable_set_error_if_cancelled (cancellable, error))
      return false;
    g_autoptr (Snapshot) snapshot = store_snapshot (store, error);
    if (snapshot == NULL)
      return false;

    end = MIN (end, snapshot->summary.watermarks.last_arrival);
    snapshot_set_time (snapshot, INT64_MIN); /* so that nothing has expired */
    scan.snapshot = snapshot;
    scan.left_in_slice = SLICE_EVENTS;
    if (!snapshot_walk_arrivals (snapshot, scan.last_arrival, visit, &scan, error))
      return false;
  }
  return true;
}
