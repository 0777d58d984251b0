/* `status`, `reload` and `stop`. */
#include <stdlib.h>
#include <unistd.h>

#include "daemon/client/store-status.h"
#include "daemon/server/reload.h"
#include "store/event/json-string.h"

static void
set_count (json_t *object, const char *name, uint64_t count)
{
  json_object_set_new (object, name, json_integer ((json_int_t) count));
}

/* Nothing, if there is no @error. */
static void
set_error (json_t *object, const char *name, const GError *error)
{
  if (error != NULL)
    json_object_set_new (object, name, json_string_from_text (text_of (error->message)));
}

static json_t *
describe_ingest (Ingest *ingest)
{
  IngestStatus status = ingest_get_status (ingest);
  json_t *object = json_pack ("{ss}", "mode", status.bulk ? "bulk" : "live");

  set_count (object, "events_per_second", (uint64_t) status.events_per_second);
  set_count (object, "added", status.added);
  set_count (object, "duplicates", status.duplicates);
  set_count (object, "declined", status.declined);
  set_count (object, "invalid", status.invalid);
  set_count (object, "queued_events", status.queued_events);
  set_count (object, "queued_bytes", status.queued_bytes);
  set_count (object, "verify_queue", status.verify_queue);
  set_count (object, "write_queue", status.write_queue);
  set_count (object, "signatures_batched", status.signatures_batched);
  set_count (object, "signatures_single", status.signatures_single);
  set_count (object, "commits", status.commits);
  set_error (object, "write_error", status.write_error);
  return object;
}

static json_t *
describe_clients (const Hub *hub)
{
  HubCounts counts = hub_count (hub);

  return json_pack ("{si si si}", "unix", counts.unix_clients, "websocket",
                    counts.websocket_clients, "subscriptions", counts.subscriptions);
}

/* The settings that roost.conf has no say in for this run. */
static json_t *
describe_flags (const SettingFlags *flags)
{
  json_t *names = json_array ();

  for (const Setting *setting = setting_table (); setting->name != NULL; setting++)
    if (setting_flags_get (flags, setting) != NULL)
      json_array_append_new (names, json_string (setting->name));
  return names;
}

static void
run_status (Call *call, void *data)
{
  Daemon *daemon = data;
  const Pubkey *account = daemon->settings->account;
  GError *error = NULL;
  g_autoptr (Snapshot) snapshot = store_snapshot (daemon->store, &error);
  json_t *store =
      snapshot != NULL ? store_status_new (snapshot, daemon->settings->max_size, &error) : NULL;

  if (store == NULL) {
    call_fail (call, error);
    return;
  }

  json_t *status = json_pack ("{ss}", "version", ROOST_VERSION);
  set_count (status, "pid", getpid ());
  set_count (status, "uptime", (g_get_monotonic_time () - daemon->started_at) / G_USEC_PER_SEC);
  json_object_set_new (status, "account",
                       account != NULL ? json_string (bytes32_to_hex (account).text)
                                       : json_null ());
  json_object_set_new (status, "flags", describe_flags (daemon->flags));
  set_error (status, "settings_error", daemon->settings_error);
  json_object_set_new (status, "store", store);
  json_object_set_new (status, "ingest", describe_ingest (daemon->ingest));
  json_object_set_new (status, "upkeep", upkeep_get_status (daemon->upkeep));
  json_object_set_new (status, "clients", describe_clients (daemon->hub));
  json_object_set_new (status, "listener", websocket_server_get_status (daemon->websocket_server));
  json_object_update_new (status, sync_get_status (daemon->sync));
  call_reply (call, status);
}

static void
run_reload (Call *call, void *data)
{
  if (call_unpack (call, "{!}"))
    reload_run (((Daemon *) data)->reload, call);
}

static gboolean
on_stop (void *daemon)
{
  daemon_quit (daemon, EXIT_SUCCESS);
  return G_SOURCE_REMOVE;
}

static void
run_stop (Call *call, void *daemon)
{
  if (!call_unpack (call, "{!}"))
    return;

  /* The answer is on its way at this priority, and so goes out first. */
  call_reply (call, NULL);
  g_idle_add_full (G_PRIORITY_DEFAULT, on_stop, daemon, NULL);
}

void
daemon_add_commands (Daemon *daemon)
{
  commands_add (daemon->commands, "status", COMMAND_ON_LOOP, run_status, daemon);
  commands_add (daemon->commands, "reload", COMMAND_ON_LOOP, run_reload, daemon);
  commands_add (daemon->commands, "stop", COMMAND_ON_LOOP, run_stop, daemon);
}
