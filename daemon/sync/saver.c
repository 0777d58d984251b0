#include "daemon/sync/saver.h"

#include "daemon/sync/alarm.h"

#define CATCHING_UP_INTERVAL SECONDS (3)
#define LIVE_INTERVAL MINUTES (1)

struct Saver {
  Host *host;
  Puller *puller;
  Progress *progress;
  GSource *alarm;

  int64_t damaged_at;
  Progress written;
  bool afresh; /* the changes alone will not do for the next save */
  Save *under_way;
  GError *error; /* of that one; set by the worker */
};

/* NULL if there is nothing to save. */
static Save *
take_changes (Saver *saver)
{
  StoreStats stats;
  if (!store_get_stats (saver->host->store, &stats, NULL))
    return NULL;
  saver_notice_damage (saver, &stats);

  g_autoptr (Save) save = save_new (saver->puller, &stats, saver->progress, saver->afresh);
  if (!save_has_positions (save) &&
      memcmp (&saver->written, saver->progress, sizeof (Progress)) == 0)
    return NULL;
  saver->written = *saver->progress;
  saver->afresh = false;
  return g_steal_pointer (&save);
}

static void
write_save (void *data)
{
  Saver *saver = data;
  save_write (saver->under_way, saver->host->state, &saver->error);
}

static void
end_save (void *data)
{
  Saver *saver = data;
  if (saver->error != NULL) {
    g_message ("cannot save the sync positions: %s", saver->error->message);
    saver->afresh = true;
  }
  g_clear_error (&saver->error);
  g_clear_pointer (&saver->under_way, save_free);
}

static void
on_flushed (const GError *error, void *data)
{
  static const WorkerFuncs funcs = { write_save, NULL, end_save };
  Saver *saver = data;
  if (error == NULL) {
    worker_add (saver->host->writer, &funcs, saver);
  } else {
    saver->error = g_error_copy (error);
    end_save (saver);
  }
}

static void
on_alarm (void *data)
{
  Saver *saver = data;
  if (saver->under_way != NULL) {
    saver_schedule (saver);
    return;
  }
  saver->under_way = take_changes (saver);
  if (saver->under_way != NULL && !host_flush (saver->host, false, on_flushed, saver))
    on_flushed (NULL, saver);
}

Saver *
saver_new (Host *host, Puller *puller, Progress *progress, GError **error)
{
  g_autofree Saver *saver = g_new (Saver, 1);
  *saver = (Saver){ .host = host, .puller = puller, .progress = progress };

  StoreStats stats;
  if (!store_get_stats (saver->host->store, &stats, error) ||
      !saved_load (host->state, &stats, puller, progress, &saver->afresh, error))
    return NULL;
  saver->damaged_at = stats.damaged_at;
  saver->written = *progress;
  saver->alarm = alarm_new (G_PRIORITY_DEFAULT, on_alarm, saver);
  return g_steal_pointer (&saver);
}

void
saver_free (Saver *saver)
{
  if (saver->under_way == NULL && !host_has_unflushed (saver->host))
    saver->under_way = take_changes (saver);
  if (saver->under_way != NULL && !host_has_unflushed (saver->host))
    write_save (saver);
  end_save (saver);
  alarm_free (saver->alarm);
  g_free (saver);
}

void
saver_schedule (Saver *saver)
{
  alarm_ring_within (saver->alarm,
                     puller_is_settled (saver->puller) ? LIVE_INTERVAL : CATCHING_UP_INTERVAL);
}

bool
saver_notice_damage (Saver *saver, const StoreStats *stats)
{
  if (stats->damaged_at == saver->damaged_at)
    return false;
  saver->damaged_at = stats->damaged_at;
  saver->afresh = true;
  *saver->progress = (Progress){ 0 };
  puller_forget_positions (saver->puller);
  return true;
}
