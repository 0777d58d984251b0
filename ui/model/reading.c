#include "ui/model/reading.h"

typedef struct {
  Store *store;
  const ReadingType *type;
  void *job;
} Reading;

static void
reading_free (void *data)
{
  Reading *reading = data;
  reading->type->free (reading->job);
  store_unref (reading->store);
  g_free (reading);
}

static void
run (GTask *task, void *source G_GNUC_UNUSED, void *data, GCancellable *cancellable)
{
  Reading *reading = data;
  GError *error = NULL;
  g_autoptr (Snapshot) snapshot = store_snapshot (reading->store, &error);
  if (snapshot != NULL && reading->type->run (reading->job, snapshot, cancellable, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_finished (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *owner)
{
  GTask *task = G_TASK (result);
  Reading *reading = g_task_get_task_data (task);
  g_autoptr (GError) error = NULL;
  g_task_propagate_boolean (task, &error);
  if (!g_cancellable_is_cancelled (g_task_get_cancellable (task)))
    reading->type->done (owner, reading->job, error);
}

void
reading_start (Store *store, const ReadingType *type, void *job, GCancellable *cancellable,
               void *owner)
{
  Reading *reading = g_new (Reading, 1);
  *reading = (Reading){ store_ref (store), type, job };
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, on_finished, owner);
  g_task_set_task_data (task, reading, reading_free);
  g_task_run_in_thread (task, run);
}
