/* The pipeline's life, and the delivery of the writer's notices to the main context. */
#include "daemon/ingest/ingest-private.h"
#include "daemon/ingest/memory.h"
#include "daemon/ingest/verifier.h"
#include "daemon/ingest/write-stage.h"

static void
finish_items (GQueue *items, const GError *commit_error)
{
  for (Item *item; (item = g_queue_pop_head (items)) != NULL;)
    source_finish_item (item, commit_error);
}

static void
finish_task (Task *task, const GError *error)
{
  if (task->done != NULL)
    task->done (error, task->data);
  g_free (task);
}

static void
deliver_batch (Ingest *ingest, ItemBatch *batch)
{
  size_t events = 0;

  for (unsigned i = 0; i < batch->items->len; i++) {
    Item *item = batch->items->pdata[i];

    events += item->type == ITEM_EVENT;
    if (item->type == ITEM_BARRIER && batch->role == INGEST_RELAY)
      g_queue_push_tail (&ingest->relay_barriers, item);
    else if (item->type == ITEM_BARRIER || batch->role == INGEST_CLIENT)
      g_queue_push_tail (&ingest->uncommitted, item);
    else
      source_finish_item (item, NULL);
  }
  rate_meter_add (&ingest->rate, g_get_monotonic_time (), events);
  item_batch_free (batch);
}

static void
call_commit_hook (GHook *hook, void *error)
{
  ((IngestDoneFunc) hook->func) (error, hook->data);
}

static void
deliver_commit (Ingest *ingest, const GError *error)
{
  g_clear_error (&ingest->write_error);
  if (error != NULL)
    ingest->write_error = g_error_copy (error);
  else
    ingest->counts.commits++;

  g_hook_list_marshal (&ingest->commit_hooks, false, call_commit_hook, ingest->write_error);
  finish_items (&ingest->uncommitted, error);
  if (error == NULL)
    finish_items (&ingest->relay_barriers, NULL);
}

/* False if there was none. */
static bool
deliver_notice (Ingest *ingest)
{
  g_autofree Notice *notice = pipeline_take_notice (ingest->pipeline);

  if (notice == NULL)
    return false;
  if (notice->batch != NULL)
    deliver_batch (ingest, notice->batch);
  else if (notice->task != NULL)
    finish_task (notice->task, notice->error);
  else
    deliver_commit (ingest, notice->error);
  g_clear_error (&notice->error);
  return true;
}

static gboolean
dispatch_notices (G_GNUC_UNUSED GSource *wake, G_GNUC_UNUSED GSourceFunc callback, void *ingest)
{
  int64_t until = g_get_monotonic_time () + G_TIME_SPAN_MILLISECOND;

  while (deliver_notice (ingest) && g_get_monotonic_time () < until)
    continue;
  sources_resume (ingest);
  return G_SOURCE_CONTINUE;
}

Ingest *
ingest_new (StoreWriter *writer)
{
  static GSourceFuncs wake_funcs = { .dispatch = dispatch_notices };
  Ingest *ingest = g_new0 (Ingest, 1);
  GSource *wake = g_source_new (&wake_funcs, sizeof *wake);

  g_source_set_callback (wake, NULL, ingest, NULL);
  g_source_attach (wake, g_main_context_get_thread_default ());
  g_hook_list_init (&ingest->commit_hooks, sizeof (GHook));

  memory_configure ();
  Pipeline *pipeline = ingest->pipeline = pipeline_new (writer, wake);
  ingest->verifiers = g_ptr_array_new ();
  for (unsigned i = 0; i < pipeline->cores + INGEST_ROLES - 1; i++)
    g_ptr_array_add (ingest->verifiers, g_thread_new ("verifier", verifier_run, pipeline));
  ingest->write_stage = g_thread_new ("writer", write_stage_run, pipeline);
  return ingest;
}

static void
end_threads (Ingest *ingest)
{
  ingest->stopped = true;
  pipeline_stop (ingest->pipeline);
  for (unsigned i = 0; i < ingest->verifiers->len; i++)
    g_thread_join (ingest->verifiers->pdata[i]);
  g_thread_join (ingest->write_stage);
}

bool
ingest_stop (Ingest *ingest, GError **error)
{
  g_autoptr (GError) too_late = NULL;

  if (!ingest->stopped)
    end_threads (ingest);
  while (deliver_notice (ingest))
    continue;
  finish_items (&ingest->relay_barriers, ingest->write_error);

  roost_set_error (&too_late, ROOST_ERROR_BUSY, "the store is being closed");
  while (ingest->late_barriers.length + ingest->late_tasks.length > 0) {
    finish_items (&ingest->late_barriers, ingest->write_error);
    if (ingest->late_tasks.length > 0)
      finish_task (g_queue_pop_head (&ingest->late_tasks), too_late);
  }

  const GError *cause = ingest->write_error != NULL ? ingest->write_error : ingest->lost_in_stop;
  if (cause != NULL)
    g_propagate_error (error, g_error_copy (cause));
  return cause == NULL;
}

void
ingest_free (Ingest *ingest)
{
  if (ingest == NULL)
    return;
  ingest_stop (ingest, NULL);
  g_source_destroy (ingest->pipeline->wake);
  g_source_unref (ingest->pipeline->wake);
  pipeline_free (ingest->pipeline);
  g_ptr_array_unref (ingest->verifiers);
  for (size_t role = 0; role < INGEST_ROLES; role++) {
    slab_clear (&ingest->items[role]);
    slab_clear (&ingest->payloads[role]);
  }
  g_hook_list_clear (&ingest->commit_hooks);
  g_clear_error (&ingest->write_error);
  g_clear_error (&ingest->lost_in_stop);
  g_free (ingest);
}

IngestStatus
ingest_get_status (Ingest *ingest)
{
  IngestStatus status = ingest->counts;

  status.bulk = ingest->backlogs > 0 && ingest->loads[INGEST_CLIENT].events == 0;
  status.events_per_second = rate_meter_per_second (&ingest->rate, g_get_monotonic_time ());
  status.write_error = ingest->write_error;
  for (size_t role = 0; role < INGEST_ROLES; role++) {
    status.queued_events += ingest->loads[role].events;
    status.queued_bytes += ingest->loads[role].bytes;
  }
  pipeline_measure (ingest->pipeline, &status);
  return status;
}

void
ingest_add_commit_hook (Ingest *ingest, IngestDoneFunc func, void *data)
{
  GHook *hook = g_hook_alloc (&ingest->commit_hooks);

  hook->func = func;
  hook->data = data;
  g_hook_append (&ingest->commit_hooks, hook);
}

void
ingest_remove_commit_hook (Ingest *ingest, IngestDoneFunc func, void *data)
{
  GHook *hook = g_hook_find_func_data (&ingest->commit_hooks, true, func, data);

  g_return_if_fail (hook != NULL);
  g_hook_destroy_link (&ingest->commit_hooks, hook);
}

void
ingest_run_task (Ingest *ingest, IngestTaskFunc task, IngestDoneFunc done, void *data)
{
  Task *queued = g_new (Task, 1);

  *queued = (Task){ task, done, data };
  if (ingest->stopped)
    g_queue_push_tail (&ingest->late_tasks, queued);
  else
    pipeline_put_task (ingest->pipeline, queued);
}

void
ingest_disable_batches (Ingest *ingest)
{
  ingest->pipeline->batches_disabled = true;
}
