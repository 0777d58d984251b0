#include "daemon/server/daemon.h"

#include <stdlib.h>

#include "daemon/commands/import-commands.h"
#include "daemon/commands/kv-commands.h"
#include "daemon/commands/sync-commands.h"
#include "daemon/commands/upkeep-commands.h"
#include "daemon/server/reload.h"
#include "store/upkeep/follow-lists.h"

/* How long a daemon that was started on demand stays without a client. */
#define FIRST_CLIENT_SECONDS 10
#define NEXT_CLIENT_SECONDS 2

static void
add_commands (Daemon *daemon)
{
  FetchSetup fetch = { daemon->paths, &daemon->settings, daemon->store, daemon->state,
                       daemon->network };

  daemon_add_commands (daemon);
  import_commands_add (daemon->commands, daemon->ingest);
  kv_commands_add (daemon->commands, daemon->state);
  sync_commands_add (daemon->commands, daemon->sync);
  upkeep_commands_add (daemon->commands, daemon->upkeep);
  daemon->fetch_commands = fetch_commands_add (daemon->commands, &fetch);
  daemon->view_commands = view_commands_add (daemon->commands, daemon->store, daemon->state);
}

static gboolean
on_leave_timer (void *data)
{
  Daemon *daemon = data;

  daemon->leave_timer = 0;
  if (hub_count (daemon->hub).unix_clients == 0 && !daemon->settings->background) {
    g_message ("the last client has left");
    daemon_quit (daemon, EXIT_SUCCESS);
  }
  return G_SOURCE_REMOVE;
}

static void
consider_leaving (Daemon *daemon, unsigned seconds)
{
  g_clear_handle_id (&daemon->leave_timer, g_source_remove);
  if (daemon->options.on_demand)
    daemon->leave_timer = g_timeout_add (seconds * 1000, on_leave_timer, daemon);
}

static void
on_client_left (void *data)
{
  consider_leaving (data, NEXT_CLIENT_SECONDS);
}

static bool
open_store (Daemon *daemon, GError **error)
{
  daemon->writer = store_writer_open (daemon->paths->store, error);
  daemon->state = daemon->writer != NULL ? state_open (daemon->paths->store, error) : NULL;
  if (daemon->state == NULL)
    return false;

  daemon->store = store_writer_get_store (daemon->writer);
  follow_lists_keep (daemon->writer, daemon->state);
  daemon->ingest = ingest_new (daemon->writer);
  return true;
}

static void
on_commit (G_GNUC_UNUSED const GError *error, void *sync)
{
  sync_notify_commit (sync);
}

static void
on_state_changed (void *sync)
{
  sync_notify_state_changed (sync);
}

static void
on_within_cap (void *daemon)
{
  daemon_quit (daemon, EXIT_SUCCESS);
}

static void
on_caught_up (bool synced, void *data)
{
  Daemon *daemon = data;

  if (synced) {
    g_message ("caught up, with %" G_GUINT64_FORMAT " new events",
               ingest_get_status (daemon->ingest).added);
    upkeep_when_within_cap (daemon->upkeep, on_within_cap, daemon);
  } else {
    g_warning ("no relay could be synced");
    daemon_quit (daemon, EXIT_FAILURE);
  }
}

static bool
start_sync (Daemon *daemon, GError **error)
{
  daemon->sync = sync_new (daemon->settings, daemon->store, daemon->state, daemon->ingest,
                           daemon->network, error);
  if (daemon->sync == NULL)
    return false;

  ingest_add_commit_hook (daemon->ingest, on_commit, daemon->sync);
  if (daemon->options.once)
    sync_when_done (daemon->sync, on_caught_up, daemon);
  daemon->state_watch =
      watch_new (daemon->paths->store, WATCH_STATE, on_state_changed, daemon->sync, error);
  return daemon->state_watch != NULL;
}

static void
stop_sync (Daemon *daemon)
{
  g_clear_pointer (&daemon->state_watch, watch_free);
  ingest_remove_commit_hook (daemon->ingest, on_commit, daemon->sync);
  sync_stop (daemon->sync);
}

static bool
open_sockets (Daemon *daemon, GError **error)
{
  daemon->commands = commands_new ();
  daemon->hub =
      hub_new (daemon->store, daemon->ingest, daemon->commands, daemon->sync, daemon->settings);
  add_commands (daemon);

  /* Whoever started us on demand wants their feed, with or without the listener. */
  daemon->websocket_server = websocket_server_new (daemon->hub);
  if (!websocket_server_configure (daemon->websocket_server, daemon->settings,
                                   daemon->options.on_demand ? &daemon->settings_error : error)) {
    if (!daemon->options.on_demand)
      return false;
    g_warning ("%s", daemon->settings_error->message);
  }

  daemon->unix_server =
      unix_server_new (daemon->paths->socket, daemon->hub, on_client_left, daemon, error);
  return daemon->unix_server != NULL;
}

static bool
start (Daemon *daemon, GError **error)
{
  /* The watch comes first, so that no change is missed while the store opens. */
  daemon->reload = reload_new (daemon);
  daemon->settings = settings_load (daemon->paths->settings, daemon->flags, error);
  if (daemon->settings == NULL)
    return false;
  logging_set_level (daemon->options.logging, daemon->settings->log_level);

  if (!open_store (daemon, error))
    return false;
  reload_apply_first (daemon->reload);
  /* Not before the account is in user state, where its pins are read from. */
  daemon->upkeep =
      upkeep_new (daemon->ingest, daemon->store, daemon->state, daemon->settings->max_size);
  return start_sync (daemon, error) && open_sockets (daemon, error);
}

Daemon *
daemon_new (const Paths *paths, const SettingFlags *flags, DaemonOptions options, GError **error)
{
  Daemon *daemon = g_new (Daemon, 1);

  *daemon = (Daemon){
    .paths = paths,
    .flags = flags,
    .options = options,
    .started_at = g_get_monotonic_time (),
    .is_running = true,
  };

  if (!start (daemon, error)) {
    daemon_free (daemon);
    return NULL;
  }
  consider_leaving (daemon, FIRST_CLIENT_SECONDS);
  return daemon;
}

void
daemon_run (Daemon *daemon)
{
  /* Owning the context spares it a wake-up for each source that the loop itself adds. */
  g_main_context_acquire (NULL);
  while (daemon->is_running)
    g_main_context_iteration (NULL, true);
  g_main_context_release (NULL);
}

void
daemon_quit (Daemon *daemon, int exit_status)
{
  if (daemon->is_running)
    daemon->exit_status = exit_status;
  daemon->is_running = false;
}

/* Ends all that produces work, and then puts what it has produced on disk. */
static void
finish_work (Daemon *daemon)
{
  g_autoptr (GError) error = NULL;

  if (daemon->commands != NULL)
    commands_stop (daemon->commands);
  g_clear_pointer (&daemon->reload, reload_free);
  g_clear_pointer (&daemon->view_commands, view_commands_free);
  g_clear_pointer (&daemon->fetch_commands, fetch_commands_free);
  if (daemon->sync != NULL)
    stop_sync (daemon);
  if (daemon->upkeep != NULL)
    upkeep_stop (daemon->upkeep);

  if (daemon->ingest != NULL && !ingest_stop (daemon->ingest, &error)) {
    g_warning ("some events could not be stored: %s", error->message);
    daemon->exit_status = EXIT_FAILURE;
  }
  if (daemon->hub != NULL)
    hub_flush (daemon->hub);
}

int
daemon_free (Daemon *daemon)
{
  finish_work (daemon);

  g_clear_pointer (&daemon->unix_server, unix_server_free);
  g_clear_pointer (&daemon->websocket_server, websocket_server_free);
  g_clear_handle_id (&daemon->leave_timer, g_source_remove);
  g_clear_pointer (&daemon->hub, hub_free);
  g_clear_pointer (&daemon->sync, sync_free);
  g_clear_pointer (&daemon->network, network_free);
  g_clear_pointer (&daemon->commands, commands_free);
  g_clear_pointer (&daemon->upkeep, upkeep_free);
  g_clear_pointer (&daemon->ingest, ingest_free);
  g_clear_pointer (&daemon->state, state_unref);
  g_clear_pointer (&daemon->writer, store_writer_free);
  g_clear_pointer (&daemon->settings, settings_unref);
  g_clear_error (&daemon->settings_error);

  int exit_status = daemon->exit_status;
  g_free (daemon);
  return exit_status;
}
