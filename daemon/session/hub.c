#include "daemon/session/hub.h"

#include "daemon/session/live.h"
#include "daemon/session/session.h"

/* Looking at hundreds of sockets is not free, so several turns may pass between two looks. */
#define ROUND_USEC (2 * HUB_SLICE_USEC)

static bool
has_work (const Hub *hub)
{
  return hub->waiting.length > 0 || live_has_work (hub->live);
}

/* After each round the hub sits out one pass of the loop. Were it always ready, sources of lower
 * priority, such as all the sockets, would never run during a long result. */
static gboolean
prepare (GSource *source, int *timeout)
{
  Hub *hub = (Hub *) source;

  *timeout = hub->is_resting ? 0 : -1;
  return has_work (hub) && !hub->is_resting;
}

static gboolean
check (GSource *source)
{
  Hub *hub = (Hub *) source;
  bool was_resting = hub->is_resting;

  hub->is_resting = false;
  return has_work (hub) && !was_resting;
}

static gboolean
dispatch (GSource *source, G_GNUC_UNUSED GSourceFunc callback, G_GNUC_UNUSED void *data)
{
  Hub *hub = (Hub *) source;

  if (live_has_work (hub->live))
    live_work (hub->live, g_get_monotonic_time () + ROUND_USEC);

  int64_t deadline = g_get_monotonic_time () + ROUND_USEC;
  for (unsigned turns = hub->waiting.length; turns > 0; turns--) {
    session_take_turn (g_queue_peek_head (&hub->waiting));
    if (g_get_monotonic_time () >= deadline)
      break;
  }
  hub->is_resting = has_work (hub);
  return G_SOURCE_CONTINUE;
}

static void
on_commit (G_GNUC_UNUSED const GError *error, void *data)
{
  live_notify_commit (((Hub *) data)->live);
}

Hub *
hub_new (Store *store, Ingest *ingest, Commands *commands, Sync *sync, const Settings *settings)
{
  static GSourceFuncs funcs = { .prepare = prepare, .check = check, .dispatch = dispatch };
  Hub *hub = (Hub *) g_source_new (&funcs, sizeof (Hub));

  hub->store = store;
  hub->ingest = ingest;
  hub->commands = commands;
  hub->sync = sync;
  hub->settings = settings;
  hub->live = live_new (store);
  hub->parser = message_parser_new ();
  ingest_add_commit_hook (ingest, on_commit, hub);
  g_source_attach (&hub->source, g_main_context_get_thread_default ());
  return hub;
}

void
hub_free (Hub *hub)
{
  g_assert (hub->sessions.length == 0);
  ingest_remove_commit_hook (hub->ingest, on_commit, hub);
  message_parser_free (hub->parser);
  live_free (hub->live);
  g_source_destroy (&hub->source);
  g_source_unref (&hub->source);
}

HubCounts
hub_count (const Hub *hub)
{
  HubCounts counts = { 0 };

  for (const GList *link = hub->sessions.head; link != NULL; link = link->next) {
    const Session *session = link->data;

    counts.unix_clients += session->transport.lines != NULL;
    counts.websocket_clients += session->transport.websocket != NULL;
    counts.subscriptions += g_hash_table_size (session->subscriptions);
  }
  return counts;
}

void
hub_flush (Hub *hub)
{
  for (GList *link = hub->sessions.head; link != NULL; link = link->next)
    transport_flush (((Session *) link->data)->transport);
}

void
hub_close_websockets (Hub *hub)
{
  for (GList *link = hub->sessions.head; link != NULL; link = link->next) {
    Session *session = link->data;

    if (session->transport.websocket != NULL)
      transport_close (session->transport);
  }
}
