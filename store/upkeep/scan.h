/* Reading through a log, a slice and a snapshot at a time, with every checksum checked. */
#pragma once

#include <gio/gio.h>

#include "store/snapshot.h"

/* @event is neither superseded nor deleted, but may have expired. */
typedef void (*ScanFunc) (Snapshot *snapshot, const Event *event, void *data);

/* Calls @func for the events that @store held at the start, in order of arrival. */
bool scan_store (Store *store, ScanFunc func, void *data, GCancellable *cancellable,
                 GError **error);
