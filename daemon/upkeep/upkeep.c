#include "daemon/upkeep/upkeep.h"

#include <sys/resource.h>
#include <unistd.h>

#include "daemon/ingest/memory.h"
#include "store/event/json-string.h"
#include "store/system/damage-note.h"
#include "store/system/watch.h"
#include "store/upkeep/survey.h"

enum {
  MAINTENANCE_SECONDS = 24 * 60 * 60, /* for expired events and damage, which no commit announces */
  RETRY_SECONDS = 60,
  WORKER_NICENESS = 10,
};

typedef struct {
  Chore *chore;
  UpkeepDoneFunc done; /* NULL for a maintenance */
  void *data;
} Job;

struct Upkeep {
  Ingest *ingest;
  Store *store;
  State *state;
  uint64_t max_size;

  GQueue waiting;
  Job *running;
  GThread *worker;
  GSource *worker_is_done;
  GError *worker_error;
  GCancellable *stopping;

  uint64_t next_size; /* at which a maintenance is due */
  bool check_is_due;  /* with that maintenance */
  Watch *damage_watch;
  unsigned timer;
  char *last_error; /* until the timer runs out, nothing makes a maintenance due */

  UpkeepRestFunc on_rest; /* or NULL */
  void *rest_data;
};

static void start_next (Upkeep *upkeep);

static gboolean
on_timer (void *data)
{
  Upkeep *upkeep = data;
  upkeep->timer = 0;
  upkeep->check_is_due |= upkeep->last_error == NULL;
  upkeep->next_size = 0;
  start_next (upkeep);
  return G_SOURCE_REMOVE;
}

static void
on_damage_noted (void *data)
{
  Upkeep *upkeep = data;
  if (upkeep->last_error != NULL)
    return;
  upkeep->next_size = 0;
  start_next (upkeep);
}

static void
note_maintenance (Upkeep *upkeep, const Chore *chore, const json_t *result, const GError *error)
{
  if (error != NULL && g_strcmp0 (error->message, upkeep->last_error) != 0)
    g_message ("upkeep failed, and will be tried again: %s", error->message);
  if (error == NULL &&
      !g_str_equal (json_string_value (json_object_get (result, "action")), "none"))
    g_info ("upkeep evicted %" JSON_INTEGER_FORMAT " events, and left %" JSON_INTEGER_FORMAT
            " bytes",
            json_integer_value (json_object_get (result, "removed")),
            json_integer_value (json_object_get (result, "bytes_after")));

  g_free (upkeep->last_error);
  upkeep->last_error = error != NULL ? g_strdup (error->message) : NULL;
  /* It is 0 again if the cap was changed or damage was noted meanwhile. */
  if (upkeep->next_size != 0)
    upkeep->next_size = error != NULL ? UINT64_MAX : chore_get_next_size (chore);

  g_clear_handle_id (&upkeep->timer, g_source_remove);
  upkeep->timer =
      g_timeout_add_seconds (error != NULL ? RETRY_SECONDS : MAINTENANCE_SECONDS, on_timer, upkeep);
}

static void
free_chore (GTask *task G_GNUC_UNUSED, void *source G_GNUC_UNUSED, void *chore,
            GCancellable *cancellable G_GNUC_UNUSED)
{
  chore_free (chore);
  memory_give_back ();
}

static void
end_job (Upkeep *upkeep, Job *job, const GError *error)
{
  json_t *result = error == NULL ? chore_get_result (job->chore) : NULL;
  if (job->done != NULL)
    job->done (result, error, job->data);
  else if (!g_cancellable_is_cancelled (upkeep->stopping))
    note_maintenance (upkeep, job->chore, result, error);
  json_decref (result);

  /* Letting go of a generation gives its blocks back, which takes too long for the loop. */
  if (g_cancellable_is_cancelled (upkeep->stopping)) {
    chore_free (job->chore);
  } else {
    g_autoptr (GTask) task = g_task_new (NULL, NULL, NULL, NULL);
    g_task_set_task_data (task, job->chore, NULL);
    g_task_run_in_thread (task, free_chore);
  }
  g_free (job);
}

static void
on_finished (const GError *error, void *data)
{
  Upkeep *upkeep = data;
  end_job (upkeep, g_steal_pointer (&upkeep->running), error);
  start_next (upkeep);
}

static bool
finish (StoreWriter *writer, void *data, GError **error)
{
  const Upkeep *upkeep = data;
  return chore_finish (upkeep->running->chore, writer, error);
}

static gboolean
on_worked (void *data)
{
  Upkeep *upkeep = data;
  g_thread_join (g_steal_pointer (&upkeep->worker));
  g_source_destroy (upkeep->worker_is_done);
  g_clear_pointer (&upkeep->worker_is_done, g_source_unref);

  g_autoptr (GError) error = g_steal_pointer (&upkeep->worker_error);
  if (error != NULL || g_cancellable_set_error_if_cancelled (upkeep->stopping, &error))
    on_finished (error, upkeep);
  else
    ingest_run_task (upkeep->ingest, finish, on_finished, upkeep);
  return G_SOURCE_REMOVE;
}

static void *
work (void *data)
{
  Upkeep *upkeep = data;
  if (upkeep->running->done == NULL)
    setpriority (PRIO_PROCESS, (id_t) gettid (), WORKER_NICENESS);
  chore_work (upkeep->running->chore, upkeep->state, upkeep->stopping, &upkeep->worker_error);
  g_source_attach (upkeep->worker_is_done, NULL);
  return NULL;
}

static void
on_begun (const GError *error, void *data)
{
  Upkeep *upkeep = data;
  g_autoptr (GError) stopped = NULL;
  if (error != NULL || g_cancellable_set_error_if_cancelled (upkeep->stopping, &stopped)) {
    on_finished (error != NULL ? error : stopped, upkeep);
    return;
  }

  upkeep->worker_is_done = g_idle_source_new ();
  g_source_set_priority (upkeep->worker_is_done, G_PRIORITY_DEFAULT);
  g_source_set_callback (upkeep->worker_is_done, on_worked, upkeep, NULL);
  upkeep->worker = g_thread_new ("upkeep", work, upkeep);
}

static bool
begin (StoreWriter *writer, void *data, GError **error)
{
  const Upkeep *upkeep = data;
  return chore_begin (upkeep->running->chore, writer, error);
}

static bool
maintenance_is_due (const Upkeep *upkeep)
{
  if (upkeep->next_size == 0 || upkeep->last_error != NULL)
    return upkeep->next_size == 0;

  StoreStats stats;
  return !store_get_stats (upkeep->store, &stats, NULL) ||
         stats.log_bytes + stats.index_bytes > upkeep->next_size ||
         survey_is_worth_compacting (stats.log_bytes, stats.dead_bytes);
}

static void
start_next (Upkeep *upkeep)
{
  if (upkeep->running != NULL || g_cancellable_is_cancelled (upkeep->stopping))
    return;

  upkeep->running = g_queue_pop_head (&upkeep->waiting);
  if (upkeep->running == NULL && maintenance_is_due (upkeep)) {
    upkeep->running = g_new0 (Job, 1);
    upkeep->running->chore = chore_new_maintenance (upkeep->max_size);
    if (upkeep->check_is_due)
      chore_add_check (upkeep->running->chore);
    upkeep->check_is_due = false;
    upkeep->next_size = UINT64_MAX;
  }

  UpkeepRestFunc on_rest = upkeep->on_rest;
  if (upkeep->running != NULL) {
    ingest_run_task (upkeep->ingest, begin, on_begun, upkeep);
  } else if (on_rest != NULL) {
    upkeep->on_rest = NULL;
    on_rest (upkeep->rest_data);
  }
}

static void
on_commit (const GError *error G_GNUC_UNUSED, void *upkeep)
{
  start_next (upkeep);
}

Upkeep *
upkeep_new (Ingest *ingest, Store *store, State *state, uint64_t max_size)
{
  Upkeep *upkeep = g_new (Upkeep, 1);
  *upkeep = (Upkeep){
    .ingest = ingest,
    .store = store,
    .state = state,
    .max_size = max_size,
    .stopping = g_cancellable_new (),
    .check_is_due = true,
    /* Without it, a note waits for the next maintenance. */
    .damage_watch =
        watch_new (store_get_directory (store), DAMAGE_NOTE_NAME, on_damage_noted, upkeep, NULL),
  };
  ingest_add_commit_hook (ingest, on_commit, upkeep);
  start_next (upkeep);
  return upkeep;
}

void
upkeep_stop (Upkeep *upkeep)
{
  g_cancellable_cancel (upkeep->stopping);
  g_clear_handle_id (&upkeep->timer, g_source_remove);
  if (upkeep->worker != NULL)
    on_worked (upkeep);

  g_autoptr (GError) stopped = NULL;
  g_cancellable_set_error_if_cancelled (upkeep->stopping, &stopped);
  for (Job *job; (job = g_queue_pop_head (&upkeep->waiting)) != NULL;)
    end_job (upkeep, job, stopped);
}

void
upkeep_free (Upkeep *upkeep)
{
  ingest_remove_commit_hook (upkeep->ingest, on_commit, upkeep);
  g_clear_pointer (&upkeep->damage_watch, watch_free);
  g_object_unref (upkeep->stopping);
  g_free (upkeep->last_error);
  g_free (upkeep);
}

void
upkeep_set_max_size (Upkeep *upkeep, uint64_t max_size)
{
  if (max_size == upkeep->max_size)
    return;
  upkeep->max_size = max_size;
  upkeep->next_size = 0;
  start_next (upkeep);
}

void
upkeep_submit (Upkeep *upkeep, Chore *chore, UpkeepDoneFunc done, void *data)
{
  Job *job = g_new (Job, 1);
  *job = (Job){ chore, done, data };
  g_queue_push_tail (&upkeep->waiting, job);
  start_next (upkeep);
}

void
upkeep_when_within_cap (Upkeep *upkeep, UpkeepRestFunc func, void *data)
{
  if (store_get_size (upkeep->store) <= upkeep->max_size) {
    func (data);
    return;
  }

  upkeep->on_rest = func;
  upkeep->rest_data = data;
  start_next (upkeep);
}

json_t *
upkeep_get_status (const Upkeep *upkeep)
{
  json_t *error =
      upkeep->last_error != NULL ? json_string_from_text (text_of (upkeep->last_error)) : NULL;
  return json_pack ("{s:b, s:o?}", "busy", upkeep->running != NULL, "error", error);
}
