#include "daemon/ingest/pipeline.h"

enum {
  MAX_CORES = 16,
  /* Sizes of batches, in items. */
  BATCH_FIRST_PAGE = 512,
  BATCH_WORTH_TAKING = 16384,
  BATCH_MAX = 65536,
  BATCH_LAST = 8192,
  BATCH_WORTH_SHARING = 32,
  /* How long a batch may wait to fill, in microseconds. */
  LINGER_QUIET = 20000,
  LINGER_MAX = 300000,
};

Pipeline *
pipeline_new (StoreWriter *writer, GSource *wake)
{
  Pipeline *pipeline = g_new0 (Pipeline, 1);
  pthread_condattr_t monotonic;

  pipeline->writer = writer;
  pipeline->store = store_writer_get_store (writer);
  pipeline->recent = recent_ids_new ();
  pipeline->cores = MIN (g_get_num_processors (), MAX_CORES);
  pipeline->wake = wake;
  for (size_t role = 0; role < INGEST_ROLES; role++)
    pipeline->lanes[role].waiting = g_ptr_array_new ();

  pthread_mutex_init (&pipeline->lock, NULL);
  pthread_condattr_init (&monotonic);
  pthread_condattr_setclock (&monotonic, CLOCK_MONOTONIC);
  pthread_cond_init (&pipeline->verifier_work, &monotonic);
  pthread_cond_init (&pipeline->writer_work, &monotonic);
  pthread_condattr_destroy (&monotonic);
  return pipeline;
}

void
pipeline_free (Pipeline *pipeline)
{
  for (size_t role = 0; role < INGEST_ROLES; role++)
    g_ptr_array_unref (pipeline->lanes[role].waiting);
  pthread_cond_destroy (&pipeline->writer_work);
  pthread_cond_destroy (&pipeline->verifier_work);
  pthread_mutex_destroy (&pipeline->lock);
  recent_ids_free (pipeline->recent);
  g_free (pipeline);
}

void
pipeline_wait (Pipeline *pipeline, pthread_cond_t *condition, int64_t deadline)
{
  struct timespec until = { deadline / G_USEC_PER_SEC, deadline % G_USEC_PER_SEC * 1000 };

  if (deadline == PIPELINE_NEVER)
    pthread_cond_wait (condition, &pipeline->lock);
  else
    pthread_cond_timedwait (condition, &pipeline->lock, &until);
}

static bool
may_linger (const Pipeline *pipeline, IngestRole role)
{
  return pipeline->bulk && !pipeline->stopping && role != INGEST_CLIENT &&
         pipeline->lanes[role].hurries == 0;
}

/* When a verifier should take what waits in a lane. */
static int64_t
lane_due (const Pipeline *pipeline, IngestRole role)
{
  const Lane *lane = &pipeline->lanes[role];
  unsigned enough = pipeline->first_page ? BATCH_FIRST_PAGE : BATCH_WORTH_TAKING;

  if (lane->waiting->len == 0)
    return PIPELINE_NEVER;
  if (lane->waiting->len >= enough || !may_linger (pipeline, role))
    return 0;
  return MIN (lane->last_arrival + LINGER_QUIET, lane->waiting_since + LINGER_MAX);
}

void
pipeline_put_item (Pipeline *pipeline, IngestRole role, Item *item)
{
  Lane *lane = &pipeline->lanes[role];
  int64_t now = g_get_monotonic_time ();

  pthread_mutex_lock (&pipeline->lock);
  int64_t was_due = lane_due (pipeline, role);
  if (lane->waiting->len == 0)
    lane->waiting_since = now;
  lane->last_arrival = now;
  lane->hurries += item->type == ITEM_HURRY;
  g_ptr_array_add (lane->waiting, item);
  bool sooner = lane_due (pipeline, role) < was_due;
  pthread_mutex_unlock (&pipeline->lock);

  if (sooner)
    pthread_cond_signal (&pipeline->verifier_work);
}

void
pipeline_put_task (Pipeline *pipeline, Task *task)
{
  pthread_mutex_lock (&pipeline->lock);
  g_queue_push_tail (&pipeline->tasks, task);
  pthread_cond_signal (&pipeline->writer_work);
  pthread_mutex_unlock (&pipeline->lock);
}

static void
wake_all_and_unlock (Pipeline *pipeline)
{
  pthread_cond_broadcast (&pipeline->verifier_work);
  pthread_cond_signal (&pipeline->writer_work);
  pthread_mutex_unlock (&pipeline->lock);
}

void
pipeline_set_bulk (Pipeline *pipeline, bool bulk)
{
  pthread_mutex_lock (&pipeline->lock);
  pipeline->first_page = bulk && pipeline_is_drained (pipeline);
  pipeline->bulk = bulk;
  wake_all_and_unlock (pipeline);
}

void
pipeline_stop (Pipeline *pipeline)
{
  pthread_mutex_lock (&pipeline->lock);
  pipeline->stopping = true;
  wake_all_and_unlock (pipeline);
}

static unsigned
batch_size (const Pipeline *pipeline, IngestRole role)
{
  const Lane *lane = &pipeline->lanes[role];
  size_t waiting = lane->waiting->len;
  size_t share = (waiting + lane->verifying) / pipeline->cores + 1;
  size_t size;

  if (pipeline->first_page && role != INGEST_CLIENT)
    size = BATCH_FIRST_PAGE;
  else if (may_linger (pipeline, role))
    size = MAX (share, BATCH_WORTH_TAKING);
  else /* Somebody waits for the end: batches shrink, so that the cores reach it together. */
    size = MAX (waiting / pipeline->cores, CLAMP (share, BATCH_WORTH_SHARING, BATCH_LAST));
  return MIN (MIN (size, BATCH_MAX), waiting);
}

static ItemBatch *
cut_batch (Pipeline *pipeline, IngestRole role)
{
  Lane *lane = &pipeline->lanes[role];
  unsigned size = batch_size (pipeline, role);
  ItemBatch *batch = g_new0 (ItemBatch, 1);

  batch->role = role;
  batch->number = pipeline->batch_count++;
  if (size == lane->waiting->len) {
    batch->items = lane->waiting;
    lane->waiting = g_ptr_array_new ();
  } else {
    batch->items = g_ptr_array_sized_new (size);
    for (unsigned i = 0; i < size; i++)
      g_ptr_array_add (batch->items, lane->waiting->pdata[i]);
    g_ptr_array_remove_range (lane->waiting, 0, size);
  }
  for (unsigned i = 0; i < size && lane->hurries > 0; i++)
    if (((Item *) batch->items->pdata[i])->type == ITEM_HURRY) {
      batch->hurried = true;
      lane->hurries--;
    }

  pipeline->first_page &= role == INGEST_CLIENT;
  lane->verifiers++;
  lane->verifying += size;
  g_queue_push_tail (&lane->batches, batch);
  return batch;
}

/* Returns when the lane that it chooses falls due. There are more verifiers than cores, so that a
 * lane that has none need not wait for another's big batches. Beyond that the lanes share evenly.
 */
static int64_t
choose_lane (const Pipeline *pipeline, int64_t now, IngestRole *out)
{
  const Lane *lanes = pipeline->lanes;
  int64_t soonest = PIPELINE_NEVER;
  unsigned busy = 0;

  for (IngestRole role = 0; role < INGEST_ROLES; role++)
    busy += lanes[role].verifiers;
  *out = INGEST_CLIENT;
  for (IngestRole role = 0; role < INGEST_ROLES; role++) {
    int64_t due = MAX (lane_due (pipeline, role), now);

    if (lanes[role].verifiers > 0 && busy >= pipeline->cores)
      continue;
    if (due < soonest || (due == soonest && lanes[role].verifiers < lanes[*out].verifiers)) {
      soonest = due;
      *out = role;
    }
  }
  return soonest;
}

static bool
anything_waits (const Pipeline *pipeline)
{
  for (size_t role = 0; role < INGEST_ROLES; role++)
    if (pipeline->lanes[role].waiting->len > 0)
      return true;
  return false;
}

ItemBatch *
pipeline_take_unverified (Pipeline *pipeline)
{
  ItemBatch *batch = NULL;

  pthread_mutex_lock (&pipeline->lock);
  while (batch == NULL && (!pipeline->stopping || anything_waits (pipeline))) {
    int64_t now = g_get_monotonic_time ();
    IngestRole role;
    int64_t due = choose_lane (pipeline, now, &role);

    if (due <= now)
      batch = cut_batch (pipeline, role);
    else
      pipeline_wait (pipeline, &pipeline->verifier_work, due);
  }
  if (pipeline->stopping || anything_waits (pipeline))
    pthread_cond_signal (&pipeline->verifier_work);
  pthread_mutex_unlock (&pipeline->lock);
  return batch;
}

void
pipeline_put_verified (Pipeline *pipeline, ItemBatch *batch)
{
  Lane *lane = &pipeline->lanes[batch->role];

  pthread_mutex_lock (&pipeline->lock);
  batch->verified = true;
  lane->verifiers--;
  lane->verifying -= batch->items->len;
  pthread_mutex_unlock (&pipeline->lock);
  pthread_cond_signal (&pipeline->writer_work);
}

bool
pipeline_is_drained (const Pipeline *pipeline)
{
  for (size_t role = 0; role < INGEST_ROLES; role++)
    if (pipeline->lanes[role].batches.length > 0)
      return false;
  return !anything_waits (pipeline);
}

void
pipeline_put_notice (Pipeline *pipeline, Notice notice)
{
  pthread_mutex_lock (&pipeline->lock);
  if (notice.batch != NULL)
    g_queue_pop_head (&pipeline->lanes[notice.batch->role].batches);
  g_queue_push_tail (&pipeline->notices, g_memdup2 (&notice, sizeof notice));
  g_source_set_ready_time (pipeline->wake, 0);
  pthread_mutex_unlock (&pipeline->lock);
}

Notice *
pipeline_take_notice (Pipeline *pipeline)
{
  pthread_mutex_lock (&pipeline->lock);
  Notice *notice = g_queue_pop_head (&pipeline->notices);
  if (pipeline->notices.length == 0)
    g_source_set_ready_time (pipeline->wake, -1);
  pthread_mutex_unlock (&pipeline->lock);
  return notice;
}

void
pipeline_measure (Pipeline *pipeline, IngestStatus *status)
{
  status->signatures_batched = pipeline->signatures_batched;
  status->signatures_single = pipeline->signatures_single;

  pthread_mutex_lock (&pipeline->lock);
  for (size_t role = 0; role < INGEST_ROLES; role++)
    status->verify_queue += pipeline->lanes[role].waiting->len + pipeline->lanes[role].verifying;
  pthread_mutex_unlock (&pipeline->lock);

  /* The lanes count barriers too. */
  status->verify_queue = MIN (status->verify_queue, status->queued_events);
  status->write_queue = status->queued_events - status->verify_queue;
}
