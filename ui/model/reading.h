/* Reading the store off the main thread, for whatever may take longer than a frame. */
#pragma once

#include <gio/gio.h>

#include "store/store.h"

typedef struct {
  /* In a worker thread. Fills in @job. */
  bool (*run) (void *job, Snapshot *snapshot, GCancellable *cancellable, GError **error);

  /* In the main thread, unless the reading was cancelled; @error is NULL after a success. */
  void (*done) (void *owner, void *job, const GError *error);

  /* In either thread. */
  GDestroyNotify free;
} ReadingType;

/* Takes over @job. @owner need live only until @cancellable is cancelled. */
void reading_start (Store *store, const ReadingType *type, void *job, GCancellable *cancellable,
                    void *owner);
