#include "daemon/sync/worker.h"

#include "daemon/sync/alarm.h"

struct Worker {
  GThreadPool *pool;
  GAsyncQueue *finished; /* Task */
  GSource *alarm;
};

typedef struct {
  const WorkerFuncs *funcs;
  void *job;
} Task;

static void
task_free (void *data)
{
  Task *task = data;
  task->funcs->free (task->job);
  g_free (task);
}

static void
work (void *data, void *worker_data)
{
  Task *task = data;
  Worker *worker = worker_data;
  task->funcs->work (task->job);
  g_async_queue_push (worker->finished, task);
  g_source_set_ready_time (worker->alarm, 0);
}

static void
deliver (void *data)
{
  Worker *worker = data;
  for (Task *task; (task = g_async_queue_try_pop (worker->finished)) != NULL; task_free (task))
    if (task->funcs->done != NULL)
      task->funcs->done (task->job);
}

Worker *
worker_new (void)
{
  Worker *worker = g_new (Worker, 1);
  *worker = (Worker){ g_thread_pool_new (work, worker, 1, false, NULL),
                      g_async_queue_new_full (task_free),
                      alarm_new (G_PRIORITY_DEFAULT, deliver, worker) };
  return worker;
}

void
worker_free (Worker *worker)
{
  g_thread_pool_free (worker->pool, false, true);
  g_async_queue_unref (worker->finished);
  alarm_free (worker->alarm);
  g_free (worker);
}

void
worker_add (Worker *worker, const WorkerFuncs *funcs, void *job)
{
  Task *task = g_new (Task, 1);
  *task = (Task){ funcs, job };
  g_thread_pool_push (worker->pool, task, NULL);
}
