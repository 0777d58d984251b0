/* The queues between the main context, the verifiers and the writer, under one lock.
 *
 * Each role has a lane of its own, so that clients do not queue behind an import, and relays'
 * events can be held while the others are answered. Within a lane, order is kept. */
#pragma once

#include <pthread.h>

#include "daemon/ingest/item.h"
#include "daemon/ingest/recent-ids.h"

#define INGEST_ROLES (INGEST_RELAY + 1)

/* Times are those of g_get_monotonic_time(). */
#define PIPELINE_NEVER INT64_MAX

typedef struct {
  GPtrArray *waiting; /* Item, for a verifier */
  int64_t waiting_since, last_arrival;
  unsigned hurries; /* how many of those are ITEM_HURRY */
  unsigned verifiers;
  size_t verifying; /* items */
  GQueue batches;   /* with a verifier, awaiting the writer, or with the writer */
} Lane;

typedef struct {
  IngestTaskFunc run;
  IngestDoneFunc done;
  void *data;
} Task;

/* From the writer to the main context. With neither batch nor task, it tells of a commit. */
typedef struct {
  ItemBatch *batch;
  Task *task;
  GError *error;
} Notice;

typedef struct {
  StoreWriter *writer;
  Store *store;
  RecentIds *recent;
  unsigned cores;
  GSource *wake; /* ready while there are notices */
  atomic_bool batches_disabled;
  _Atomic uint64_t signatures_batched, signatures_single;
  _Atomic uint64_t good_run; /* signatures batched since a batch last failed */

  /* Not GLib's, whose locks ThreadSanitizer cannot see. */
  pthread_mutex_t lock;
  pthread_cond_t verifier_work, writer_work;
  Lane lanes[INGEST_ROLES];
  GQueue tasks, notices;
  uint32_t batch_count;
  bool bulk, stopping;
  bool first_page; /* the next batch is the first in bulk mode */
} Pipeline;

/* For the main context. */
Pipeline *pipeline_new (StoreWriter *writer, GSource *wake);
void pipeline_free (Pipeline *pipeline);
void pipeline_put_item (Pipeline *pipeline, IngestRole role, Item *item);
void pipeline_put_task (Pipeline *pipeline, Task *task);
void pipeline_set_bulk (Pipeline *pipeline, bool bulk);
void pipeline_stop (Pipeline *pipeline);
Notice *pipeline_take_notice (Pipeline *pipeline); /* NULL if there is none */
void pipeline_measure (Pipeline *pipeline, IngestStatus *status);

/* For the verifiers. Taking waits, and gives NULL when the pipeline has stopped and run dry. */
ItemBatch *pipeline_take_unverified (Pipeline *pipeline);
void pipeline_put_verified (Pipeline *pipeline, ItemBatch *batch);

/* For the writer. A batch leaves its lane with its notice. */
void pipeline_put_notice (Pipeline *pipeline, Notice notice);

/* For the writer, with the lock held. */
bool pipeline_is_drained (const Pipeline *pipeline);
void pipeline_wait (Pipeline *pipeline, pthread_cond_t *condition, int64_t deadline);
