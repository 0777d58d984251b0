/* Races on purpose, across the hand-offs that hand-offs.c describes. If ThreadSanitizer does not
 * report each, its silence about Roost means nothing. */
#include <gio/gio.h>
#include <stdatomic.h>

typedef struct {
  int64_t raced;
  _Atomic int64_t turn; /* relaxed, so that it orders nothing */
} Shared;

static void
take_turn (Shared *shared, int turn)
{
  while (atomic_load_explicit (&shared->turn, memory_order_relaxed) != turn)
    g_thread_yield ();
}

static void
end_turn (Shared *shared)
{
  atomic_fetch_add_explicit (&shared->turn, 1, memory_order_relaxed);
}

/* The main thread writes after it has handed the job over. */
static void
write_late (Shared *shared)
{
  shared->raced++;
  end_turn (shared);
  take_turn (shared, 2);
}

static void
race_in_pool (void *data, G_GNUC_UNUSED void *unused)
{
  take_turn (data, 1);
  ((Shared *) data)->raced++;
  end_turn (data);
}

static void
race_in_task (G_GNUC_UNUSED GTask *task, G_GNUC_UNUSED void *source, void *data,
              G_GNUC_UNUSED GCancellable *cancellable)
{
  take_turn (data, 1);
  ((Shared *) data)->raced++;
  end_turn (data);
}

int
main (void)
{
  static Shared with_pool, with_task;
  GThreadPool *pool = g_thread_pool_new (race_in_pool, NULL, 1, FALSE, NULL);
  g_autoptr (GTask) task = g_task_new (NULL, NULL, NULL, NULL);

  g_thread_pool_push (pool, &with_pool, NULL);
  write_late (&with_pool);
  g_thread_pool_free (pool, FALSE, TRUE);

  g_task_set_task_data (task, &with_task, NULL);
  g_task_run_in_thread (task, race_in_task);
  write_late (&with_task);
  return 0;
}
