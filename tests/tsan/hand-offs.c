/* GLib passes data between threads with futexes and atomics of its own, which ThreadSanitizer
 * cannot see. Each wrapper here tells it of an order that GLib guarantees, and of no more than
 * that, since more would hide races. The linker puts them in: see meson.build. */
#include <gio/gio.h>
#include <sanitizer/tsan_interface.h>

#define REAL(name) __real_##name
#define WRAP(type, name, ...)                                                                      \
  __typeof__ (name) __real_##name, __wrap_##name;                                                  \
  type __wrap_##name (__VA_ARGS__)

/* What GLib does to its own memory is under those same locks. */
const char *suppressions (void) __asm__("__tsan_default_suppressions");

const char *
suppressions (void)
{
  return "called_from_lib:libglib-2.0.so.0\n"
         "called_from_lib:libgobject-2.0.so.0\n"
         "called_from_lib:libgio-2.0.so.0\n";
}

WRAP (void, g_mutex_lock, GMutex *mutex)
{
  REAL (g_mutex_lock) (mutex);
  __tsan_acquire (mutex);
}

WRAP (void, g_mutex_unlock, GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_mutex_unlock) (mutex);
}

WRAP (void, g_async_queue_push, GAsyncQueue *queue, void *item)
{
  __tsan_release (item);
  REAL (g_async_queue_push) (queue, item);
}

WRAP (void *, g_async_queue_try_pop, GAsyncQueue *queue)
{
  void *item = REAL (g_async_queue_try_pop) (queue);

  if (item != NULL)
    __tsan_acquire (item);
  return item;
}

/* Whoever drops the last reference comes after all who held one. */
static _Thread_local GDestroyNotify clear_func;

static void
clear_box (void *box)
{
  __tsan_acquire (box);
  if (clear_func != NULL)
    clear_func (box);
}

WRAP (void, g_atomic_rc_box_release_full, void *box, GDestroyNotify clear)
{
  clear_func = clear;
  __tsan_release (box);
  REAL (g_atomic_rc_box_release_full) (box, clear_box);
}

/* An idle callback comes after the call that added it. */
typedef struct {
  GSourceFunc func;
  void *data;
  GDestroyNotify destroy;
} Idle;

static gboolean
run_idle (void *data)
{
  Idle *idle = data;

  __tsan_acquire (idle);
  return idle->func (idle->data);
}

static void
free_idle (void *data)
{
  Idle *idle = data;

  __tsan_acquire (idle);
  if (idle->destroy != NULL)
    idle->destroy (idle->data);
  g_free (idle);
}

WRAP (guint, g_idle_add_full, int priority, GSourceFunc func, void *data, GDestroyNotify destroy)
{
  Idle *idle = g_new (Idle, 1);

  *idle = (Idle){ func, data, destroy };
  __tsan_release (idle);
  return REAL (g_idle_add_full) (priority, run_idle, idle, free_idle);
}

/* A pool's job comes after its push and before the wait for the pool's end. If there is one thread
 * at a time, it also comes after the job before it. */
typedef struct {
  GFunc func;
  void *data;
  gboolean serial;
} Pool;

static void
run_job (void *job, void *data)
{
  Pool *pool = data;

  __tsan_acquire (job);
  if (pool->serial)
    __tsan_acquire (pool);
  pool->func (job, pool->data);
  __tsan_release (pool);
}

WRAP (GThreadPool *, g_thread_pool_new, GFunc func, void *data, int threads, gboolean exclusive,
      GError **error)
{
  Pool *pool = g_new (Pool, 1);

  *pool = (Pool){ func, data, threads == 1 };
  return REAL (g_thread_pool_new) (run_job, pool, threads, exclusive, error);
}

WRAP (gboolean, g_thread_pool_push, GThreadPool *threads, void *job, GError **error)
{
  __tsan_release (job);
  return REAL (g_thread_pool_push) (threads, job, error);
}

WRAP (void, g_thread_pool_free, GThreadPool *threads, gboolean immediate, gboolean wait)
{
  Pool *pool = threads->user_data;

  REAL (g_thread_pool_free) (threads, immediate, wait);
  if (wait) {
    __tsan_acquire (pool);
    g_free (pool);
  }
}

/* A task's thread comes after the call that starts it, its callback after the thread, and the end
 * of its data, in whichever thread lets go last, after both. */
typedef struct {
  GAsyncReadyCallback callback;
  GTaskThreadFunc func;
} TaskFuncs;

static TaskFuncs *
funcs_of (GTask *task)
{
  return g_object_get_data (G_OBJECT (task), "tsan-funcs");
}

static void
run_task (GTask *task, void *source, void *data, GCancellable *cancellable)
{
  __tsan_acquire (task);
  funcs_of (task)->func (task, source, data, cancellable);
  __tsan_release (task);
}

static void
finish_task (GObject *source, GAsyncResult *task, void *data)
{
  __tsan_acquire (task);
  if (funcs_of (G_TASK (task))->callback != NULL)
    funcs_of (G_TASK (task))->callback (source, task, data);
  __tsan_release (task);
}

static void
end_task (G_GNUC_UNUSED void *data, GObject *task)
{
  __tsan_acquire (task);
}

WRAP (GTask *, g_task_new, void *source, GCancellable *cancellable, GAsyncReadyCallback callback,
      void *data)
{
  GTask *task = REAL (g_task_new) (source, cancellable, finish_task, data);
  TaskFuncs *funcs = g_new (TaskFuncs, 1);

  *funcs = (TaskFuncs){ .callback = callback };
  g_object_set_data_full (G_OBJECT (task), "tsan-funcs", funcs, g_free);
  g_object_weak_ref (G_OBJECT (task), end_task, NULL);
  return task;
}

WRAP (void, g_task_run_in_thread, GTask *task, GTaskThreadFunc func)
{
  funcs_of (task)->func = func;
  __tsan_release (task);
  REAL (g_task_run_in_thread) (task, run_task);
}

/* For a task that is ended by a thread other than its own. */
WRAP (void, g_task_return_boolean, GTask *task, gboolean result)
{
  __tsan_release (task);
  REAL (g_task_return_boolean) (task, result);
}
