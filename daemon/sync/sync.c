#include "daemon/sync/sync.h"

#include "daemon/sync/alarm.h"
#include "daemon/sync/asks.h"
#include "daemon/sync/context-feed.h"
#include "daemon/sync/discovery.h"
#include "daemon/sync/saver.h"
#include "relay/sync/pull/report.h"

#define NETWORK_SETTLING SECONDS (2)
#define ROUSE_INTERVAL SECONDS (30) /* some networks announce a change all the time */

struct Sync {
  Host *host;
  Puller *puller;
  Context *context;
  Discovery *discovery;
  Saver *saver;
  Asks *asks;
  Progress progress;
  ContextFeed feed;

  GSource *review; /* looks at the store and at how far things have got */
  bool stopped, flushing;
  SyncDoneFunc when_done;
  void *when_done_data;

  GNetworkMonitor *monitor; /* from the first time that there is anything to pull */
  GSource *rouse;
  Millis roused_at;
};

static void
schedule_review (Sync *sync)
{
  alarm_ring_within (sync->review, 0);
}

static void
on_tick (void *data)
{
  Sync *sync = data;
  puller_tick (sync->puller);
  schedule_review (sync);
}

static void
on_context_progress (bool urgent, void *data)
{
  Sync *sync = data;
  if (urgent && !sync->stopped)
    host_flush (sync->host, true, NULL, NULL);
  schedule_review (sync);
}

static void
on_rouse (void *data)
{
  Sync *sync = data;
  sync->roused_at = sync->host->io.now (&sync->host->io);
  puller_rouse (sync->puller);
}

static void
on_network_changed (Sync *sync)
{
  Millis wait = sync->roused_at + ROUSE_INTERVAL - sync->host->io.now (&sync->host->io);
  alarm_ring_within (sync->rouse, MAX (wait, NETWORK_SETTLING));
}

static void
watch_network (Sync *sync)
{
  if (sync->monitor != NULL || sync->when_done != NULL ||
      puller_get_peers (sync->puller)->len == 0 ||
      discovery_get_settings (sync->discovery)->offline)
    return;
  sync->monitor = g_network_monitor_get_default ();
  g_signal_connect_swapped (sync->monitor, "network-changed", G_CALLBACK (on_network_changed),
                            sync);
}

static bool
update_wishes (Sync *sync, Snapshot *snapshot, GError **error)
{
  StoreStats stats = snapshot_get_stats (snapshot);
  if (saver_notice_damage (sync->saver, &stats))
    sync->feed.shown = 0;

  Wishes *wishes = NULL;
  if (!discovery_update (sync->discovery, snapshot, puller_get_wishes (sync->puller), &wishes,
                         error))
    return false;
  if (wishes != NULL)
    puller_set_wishes (sync->puller, wishes);
  return true;
}

static void
on_flushed (const GError *error G_GNUC_UNUSED, void *data)
{
  Sync *sync = data;
  sync->flushing = false;
  schedule_review (sync);
}

/* What the last events lead to shows only once they are committed, so that comes first. */
static bool
await_commit (Sync *sync)
{
  if (!sync->flushing)
    sync->flushing = host_flush (sync->host, true, on_flushed, sync);
  return sync->flushing;
}

static void
finish_if_done (Sync *sync)
{
  if (!puller_is_settled (sync->puller) ||
      (puller_is_online (sync->puller) && !context_is_idle (sync->context)) || await_commit (sync))
    return;
  SyncDoneFunc func = sync->when_done;
  sync->when_done = NULL;
  func (puller_has_synced (sync->puller), sync->when_done_data);
}

/* Sets @next as context_feed_step() does. */
static bool
read_store (Sync *sync, Millis *next, GError **error)
{
  g_autoptr (Snapshot) snapshot = store_snapshot (sync->host->store, error);
  if (snapshot == NULL || !update_wishes (sync, snapshot, error))
    return false;

  /* The first notes that are asked about are all that has been pulled by then. */
  sync->feed.may_ask =
      sync->feed.may_ask || (puller_is_current (sync->puller) && !await_commit (sync));
  return context_feed_step (&sync->feed, snapshot, next, error);
}

static void
review (void *data)
{
  Sync *sync = data;
  if (sync->stopped)
    return;

  g_autoptr (GError) error = NULL;
  Millis next = MILLIS_NEVER;
  if (!read_store (sync, &next, &error))
    g_message ("cannot work out what to pull: %s", error->message);
  Millis retry_at = context_send (sync->context, next == 0 && !context_is_crowded (sync->context));
  if (retry_at != MILLIS_NEVER)
    next = MIN (next, MAX (retry_at - sync->host->io.now (&sync->host->io), 1));
  if (next != MILLIS_NEVER)
    alarm_ring_within (sync->review, next);

  saver_schedule (sync->saver);
  watch_network (sync);
  if (sync->when_done != NULL && next != 0)
    finish_if_done (sync);
}

Sync *
sync_new (Settings *settings, Store *store, State *state, Ingest *ingest, Network *network,
          GError **error)
{
  g_autoptr (Sync) sync = g_new0 (Sync, 1);
  sync->review = alarm_new (G_PRIORITY_DEFAULT_IDLE, review, sync);
  sync->rouse = alarm_new (G_PRIORITY_DEFAULT, on_rouse, sync);
  sync->host = host_new (store, state, ingest, network, on_tick, sync);
  sync->puller = puller_new (&sync->host->io);
  sync->context = context_new (sync->puller, on_context_progress, sync);
  sync->asks = asks_new (sync->host, sync->puller);
  sync->discovery = discovery_new (settings, state);
  sync->saver = saver_new (sync->host, sync->puller, &sync->progress, error);
  if (sync->saver == NULL)
    return NULL;
  sync->feed = (ContextFeed){ .puller = sync->puller,
                              .context = sync->context,
                              .progress = &sync->progress,
                              .shown = sync->progress.examined };
  schedule_review (sync);
  return g_steal_pointer (&sync);
}

void
sync_stop (Sync *sync)
{
  if (sync->stopped)
    return;
  sync->stopped = true;
  asks_cancel (sync->asks);
  puller_stop (sync->puller);
  host_flush (sync->host, true, NULL, NULL);
}

void
sync_free (Sync *sync)
{
  sync_stop (sync);
  host_stop (sync->host);
  g_clear_pointer (&sync->saver, saver_free);
  if (sync->monitor != NULL)
    g_signal_handlers_disconnect_by_data (sync->monitor, sync);

  puller_free (sync->puller);
  asks_free (sync->asks);
  context_free (sync->context);
  discovery_free (sync->discovery);
  host_free (sync->host);
  alarm_free (sync->review);
  alarm_free (sync->rouse);
  g_free (sync);
}

/* Whoever changed something and then asks about it must not see the state before. */
static void
catch_up (Sync *sync)
{
  g_autoptr (Snapshot) snapshot = store_snapshot (sync->host->store, NULL);
  if (snapshot != NULL && !sync->stopped)
    update_wishes (sync, snapshot, NULL);
}

void
sync_set_settings (Sync *sync, Settings *settings)
{
  discovery_set_settings (sync->discovery, settings);
  catch_up (sync);
  puller_retry (sync->puller);
  schedule_review (sync);
}

void
sync_notify_commit (Sync *sync)
{
  schedule_review (sync);
}

void
sync_notify_state_changed (Sync *sync)
{
  schedule_review (sync);
}

void
sync_when_done (Sync *sync, SyncDoneFunc func, void *data)
{
  sync->when_done = func;
  sync->when_done_data = data;
  puller_set_hurry (sync->puller, true);
  schedule_review (sync);
}

json_t *
sync_get_status (Sync *sync)
{
  catch_up (sync);
  return report_status (sync->puller, discovery_get_settings (sync->discovery)->offline);
}

const char *
sync_command_name (size_t index)
{
  return asks_command_name (index);
}

bool
sync_run_command (Sync *sync, const char *command, const json_t *arguments, SyncReplyFunc reply,
                  void *data, GError **error)
{
  if (sync->stopped)
    return roost_fail (error, ROOST_ERROR_IO, "roostd is stopping");
  catch_up (sync);
  return asks_run (sync->asks, command, arguments, reply, data, error);
}

void
sync_read_through (Sync *sync, const Filter *filter)
{
  if (sync->stopped || discovery_get_settings (sync->discovery)->offline)
    return;
  context_read_through (sync->context, filter);
  schedule_review (sync);
}
