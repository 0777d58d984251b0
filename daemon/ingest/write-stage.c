#include "daemon/ingest/write-stage.h"

#include "daemon/ingest/commit-pace.h"
#include "daemon/ingest/memory.h"
#include "store/event/kinds.h"
#include "store/stated-limits.h"

#define REST_DELAY G_TIME_SPAN_SECOND
#define WORTH_EARLY_COMMIT 65536 /* items */

/* Clients go first, except for this long after a commit, so that they cannot shut the others out.
 */
#define OTHERS_TURN (5 * G_TIME_SPAN_MILLISECOND)

typedef struct {
  Pipeline *pipeline;
  CommitPace pace;
  bool awaited;       /* somebody waits for the next commit */
  size_t uncommitted; /* items */
  int64_t others_until;
  int64_t rest_at;     /* when to give memory back, if nothing happens until then */
  bool bulk, stopping; /* the pipeline's, as last seen */
} WriteStage;

typedef enum {
  STEP_WRITE,
  STEP_COMMIT,
  STEP_TASK,
  STEP_REST,
  STEP_END,
} StepType;

typedef struct {
  StepType type;
  ItemBatch *batch;
  Task *task;
} Step;

static bool
is_failing (const WriteStage *stage)
{
  return stage->pace.retry_at != 0;
}

/* The main context takes a failed write of any sort for a failed commit. */
static void
report_failure (WriteStage *stage, const GError *cause)
{
  commit_pace_note_failure (&stage->pace, g_get_monotonic_time ());
  stage->awaited = false;
  pipeline_put_notice (stage->pipeline, (Notice){ .error = g_error_copy (cause) });
}

static bool
commit (WriteStage *stage, GError **error)
{
  int64_t start = g_get_monotonic_time ();

  if (!store_writer_commit (stage->pipeline->writer, error))
    return false;

  int64_t end = g_get_monotonic_time ();
  commit_pace_note_commit (&stage->pace, stage->bulk, start, end);
  stage->uncommitted = 0;
  stage->others_until = end + OTHERS_TURN;
  stage->awaited = false;
  pipeline_put_notice (stage->pipeline, (Notice){ 0 });
  return true;
}

static void
commit_or_report (WriteStage *stage, GError **error)
{
  GError *cause = NULL;

  if (!commit (stage, &cause)) {
    report_failure (stage, cause);
    g_propagate_error (error, cause);
  }
}

static bool
write_item (Pipeline *pipeline, Item *item, GError **error)
{
  Provenance from = item->sender->from;

  if (item->verified == NULL) {
    bool held = false;

    if (!store_writer_add_known (pipeline->writer, &item->event->id, from, &held, error))
      return false;
    item->outcome = STORE_DUPLICATE;
    if (held)
      return true;
    pipeline->signatures_single++;
    if (!item_verify_alone (item))
      return true;
  }
  if (!store_writer_add (pipeline->writer, item->verified, from, &item->outcome, error))
    return false;
  if (item->outcome == STORE_FUTURE)
    roost_set_error (&item->error, ROOST_ERROR_INVALID,
                     "created_at is more than %d minutes in the future", LIMIT_FUTURE_SECONDS / 60);
  return true;
}

static bool
needs_writing (const Item *item)
{
  return item->hashed != NULL && item->error == NULL;
}

/* Goes on from where the last attempt failed. */
static bool
write_items (WriteStage *stage, ItemBatch *batch, GError **error)
{
  for (; batch->written < batch->items->len; batch->written++) {
    Item *item = batch->items->pdata[batch->written];

    if (!needs_writing (item))
      continue;
    if (store_writer_is_full (stage->pipeline->writer) && !commit (stage, error))
      return false;
    if (!write_item (stage->pipeline, item, error))
      return false;
  }
  return true;
}

static void
fail_unwritten (WriteStage *stage, ItemBatch *batch, const GError *cause)
{
  for (unsigned i = batch->written; i < batch->items->len; i++) {
    Item *item = batch->items->pdata[i];

    /* Ephemeral events need no disk. */
    if (needs_writing (item) &&
        !(kind_is_ephemeral (item->event->kind) && write_item (stage->pipeline, item, NULL)))
      item_fail_write (item, cause);
  }
}

static void
write_batch (WriteStage *stage, ItemBatch *batch)
{
  g_autoptr (GError) error = NULL;
  bool written = write_items (stage, batch, &error);

  commit_pace_note_write (&stage->pace, g_get_monotonic_time ());
  stage->uncommitted += batch->items->len;
  if (written || batch->role != INGEST_RELAY || stage->stopping) {
    fail_unwritten (stage, batch, error);
    /* After a failure, only a commit can show that writing works again. */
    stage->awaited |= batch->role == INGEST_CLIENT || batch->hurried || is_failing (stage);
    pipeline_put_notice (stage->pipeline, (Notice){ .batch = batch });
  }
  if (!written)
    report_failure (stage, error);
}

static void
run_task (WriteStage *stage, Task *task)
{
  Notice notice = { .task = task };

  if (stage->pace.dirty)
    commit_or_report (stage, NULL);
  bool done = task->run (stage->pipeline->writer, task->data, &notice.error);
  commit_or_report (stage, done ? &notice.error : NULL);
  pipeline_put_notice (stage->pipeline, notice);
}

static void
rest (WriteStage *stage)
{
  recent_ids_clear (stage->pipeline->recent);
  memory_give_back ();
  stage->rest_at = PIPELINE_NEVER;
}

static ItemBatch *
ready_batch (Pipeline *pipeline, IngestRole role)
{
  ItemBatch *batch = g_queue_peek_head (&pipeline->lanes[role].batches);

  return batch != NULL && batch->verified ? batch : NULL;
}

/* The older of the import's and the relays' next batch. */
static ItemBatch *
ready_bulk_batch (const WriteStage *stage, int64_t now)
{
  bool relays_held = now < stage->pace.retry_at && !stage->stopping;
  ItemBatch *import = ready_batch (stage->pipeline, INGEST_IMPORT);
  ItemBatch *relay = relays_held ? NULL : ready_batch (stage->pipeline, INGEST_RELAY);

  if (import == NULL || relay == NULL)
    return import != NULL ? import : relay;
  return (int32_t) (import->number - relay->number) < 0 ? import : relay;
}

/* An import's last commit has nothing to overlap with. So once the end is in sight, what is there
 * is committed while the verifiers still have work, if that takes most of the load off it. */
static bool
should_commit_before_end (const WriteStage *stage)
{
  const Lane *lane = &stage->pipeline->lanes[INGEST_IMPORT];
  size_t left = lane->waiting->len + lane->verifying;

  return lane->hurries > 0 && stage->uncommitted >= MAX (left, WORTH_EARLY_COMMIT) &&
         !is_failing (stage);
}

/* With the lock held. */
static Step
await_step (WriteStage *stage)
{
  Pipeline *pipeline = stage->pipeline;

  for (;;) {
    stage->bulk = pipeline->bulk;
    stage->stopping = pipeline->stopping;

    int64_t now = g_get_monotonic_time ();
    bool drained = pipeline_is_drained (pipeline);
    int64_t due = commit_pace_due (&stage->pace, stage->bulk, drained);
    ItemBatch *client = ready_batch (pipeline, INGEST_CLIENT);
    ItemBatch *other = ready_bulk_batch (stage, now);
    bool has_task = pipeline->tasks.length > 0;
    bool clients_first = now >= stage->others_until || (other == NULL && !has_task);

    if (clients_first && client != NULL)
      return (Step){ STEP_WRITE, .batch = client };
    if (clients_first && stage->awaited)
      return (Step){ .type = STEP_COMMIT };
    if (has_task)
      return (Step){ STEP_TASK, .task = g_queue_pop_head (&pipeline->tasks) };
    if (other != NULL && (now < due || is_failing (stage)))
      return (Step){ STEP_WRITE, .batch = other };
    if (stage->stopping && drained)
      return (Step){ .type = STEP_END };
    if (now >= due || should_commit_before_end (stage))
      return (Step){ .type = STEP_COMMIT };
    if (drained && now >= stage->rest_at)
      return (Step){ .type = STEP_REST };
    pipeline_wait (pipeline, &pipeline->writer_work, drained ? MIN (due, stage->rest_at) : due);
  }
}

void *
write_stage_run (void *pipeline)
{
  WriteStage stage = { .pipeline = pipeline, .rest_at = g_get_monotonic_time () + REST_DELAY };
  Step step;

  do {
    pthread_mutex_lock (&stage.pipeline->lock);
    step = await_step (&stage);
    pthread_mutex_unlock (&stage.pipeline->lock);

    if (step.type == STEP_REST) {
      rest (&stage);
      continue;
    }
    if (step.type == STEP_WRITE)
      write_batch (&stage, step.batch);
    else if (step.type == STEP_TASK)
      run_task (&stage, step.task);
    else
      commit_or_report (&stage, NULL);
    stage.rest_at = g_get_monotonic_time () + REST_DELAY;
  } while (step.type != STEP_END);
  return NULL;
}
