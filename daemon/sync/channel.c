#include "daemon/sync/channel.h"

#include "relay/sync/link/link.h"
#include "store/query/query.h"
#include "store/state/relay-numbers.h"

enum {
  MAX_LISTED = 4000000, /* 160 MB */
};

struct Channel {
  Host *host;
  Link *link;
  char *url;
  IngestSource *source; /* from its first connection on */
  WebsocketClient *client;
  GCancellable *describing;
  bool awaits_number;
  NamedBy named_by;
  uint64_t submitted, flushed;
};

static Channel *
channel_new (SyncIo *io, Link *link, const char *url)
{
  Channel *channel = g_new (Channel, 1);
  *channel = (Channel){ .host = (Host *) io, .link = link, .url = g_strdup (url) };
  g_ptr_array_add (channel->host->channels, channel);
  return channel;
}

static void
channel_free (Channel *channel)
{
  g_ptr_array_remove_fast (channel->host->channels, channel);
  g_clear_pointer (&channel->source, ingest_source_free);
  g_cancellable_cancel (channel->describing);
  g_clear_object (&channel->describing);
  g_free (channel->url);
  g_free (channel);
}

static void
on_result (const IngestResult *result, void *data)
{
  Channel *channel = data;
  link_checked (channel->link, result->tag, result->error == NULL ? result->event : NULL,
                result->outcome);
}

static void
on_room (void *data)
{
  link_set_stalled (((Channel *) data)->link, false);
}

static void
on_opened (void *data)
{
  g_debug ("%s: connected", ((Channel *) data)->url);
  link_opened (((Channel *) data)->link);
}

static void
on_received (Text message, void *data)
{
  Channel *channel = data;
  link_received (channel->link, message);
  if (ingest_source_is_full (channel->source))
    link_set_stalled (channel->link, true);
}

static void
on_oversized (void *data)
{
  link_received_oversized (((Channel *) data)->link);
}

static void
on_ended (const WebsocketEnd *end, void *data)
{
  Channel *channel = data;
  g_debug ("%s: %s", channel->url, end->message);
  link_ended (channel->link, end);
}

static void
open_websocket (Channel *channel, uint32_t number)
{
  static const IngestSourceFuncs source_funcs = { on_result, on_room, NULL };
  static const WebsocketCallbacks callbacks = { on_opened, on_received, on_oversized, on_ended };
  Host *host = channel->host;

  if (channel->source == NULL)
    channel->source = ingest_source_new (
        host->ingest, INGEST_RELAY, (Provenance){ ORIGIN_RELAY, number }, &source_funcs, channel);
  channel->client =
      websocket_client_new (host->network, channel->url, channel->named_by, &callbacks, channel);
}

/* The log names a relay by a number, which has to be on disk before the first of its events. */
typedef struct {
  Channel *channel;
  uint32_t number;
  GError *error;
} Numbering;

static void
assign_number (void *data)
{
  Numbering *job = data;
  relay_number_assign (job->channel->host->state, job->channel->url, &job->number, &job->error);
}

static void
on_numbered (void *data)
{
  Numbering *job = data;
  if (!job->channel->awaits_number)
    return;
  job->channel->awaits_number = false;
  if (job->error == NULL)
    open_websocket (job->channel, job->number);
  else
    on_ended (&(WebsocketEnd){ WEBSOCKET_END_CONNECT, 0, job->error->message }, job->channel);
}

static void
numbering_free (void *data)
{
  g_clear_error (&((Numbering *) data)->error);
  g_free (data);
}

static void
channel_connect (Channel *channel, NamedBy named_by)
{
  static const WorkerFuncs funcs = { assign_number, on_numbered, numbering_free };
  uint32_t number = 0;

  channel->named_by = named_by;
  if (relay_number_find (channel->host->state, channel->url, &number, NULL) && number != 0) {
    open_websocket (channel, number);
    return;
  }
  Numbering *job = g_new0 (Numbering, 1);
  job->channel = channel;
  channel->awaits_number = true;
  worker_add (channel->host->writer, &funcs, job);
}

static void
channel_disconnect (Channel *channel)
{
  channel->awaits_number = false;
  g_clear_pointer (&channel->client, websocket_client_free);
}

/* If the relay does not read, the request's deadline takes care of it. */
static void
channel_send (Channel *channel, Text message)
{
  websocket_client_send (channel->client, message);
}

static void
channel_set_paused (Channel *channel, bool paused)
{
  websocket_client_set_paused (channel->client, paused);
}

static void
channel_submit (Channel *channel, Event *event, uint64_t tag)
{
  channel->submitted++;
  ingest_source_submit (channel->source, event, tag);
}

static void
channel_set_backlog (Channel *channel, bool backlog)
{
  ingest_source_set_backlog (channel->source, backlog);
}

typedef struct {
  Channel *channel;
  uint64_t submitted;
  IngestDoneFunc done;
  void *data;
} Barrier;

static void
on_barrier (const GError *error, void *data)
{
  Barrier *barrier = data;
  if (error == NULL)
    barrier->channel->flushed = barrier->submitted;
  barrier->done (error, barrier->data);
}

bool
channel_has_unflushed (const Channel *channel)
{
  return channel->flushed < channel->submitted;
}

bool
channel_flush (Channel *channel, bool hurry, IngestDoneFunc done, void *data)
{
  if (!channel_has_unflushed (channel))
    return false;

  Barrier *barrier = g_new (Barrier, 1);
  *barrier = (Barrier){ channel, channel->submitted, done, data };
  ingest_source_barrier (channel->source, on_barrier, barrier, g_free);
  if (hurry)
    ingest_source_hurry (channel->source);
  return true;
}

typedef struct {
  Channel *channel;
  Filter *filter;
  uint64_t tag;
  NegentropySet *held;
} Listing;

static bool
list_event (const Event *event, void *held)
{
  if (event->created_at >= 0)
    negentropy_set_add (held, event->created_at, &event->id);
  return negentropy_set_count (held) <= MAX_LISTED;
}

static void
list_events (void *data)
{
  Listing *job = data;
  const Host *host = job->channel->host;
  g_autoptr (Query) query = query_new (&job->filter, 1);

  job->held = negentropy_set_new ();
  if (query_scan (query, host->store, host->stopping, list_event, job->held, NULL) &&
      negentropy_set_count (job->held) <= MAX_LISTED)
    negentropy_set_seal (job->held);
  else
    g_clear_pointer (&job->held, negentropy_set_free);
}

static void
on_listed (void *data)
{
  Listing *job = data;
  link_listed (job->channel->link, job->tag, g_steal_pointer (&job->held));
}

static void
listing_free (void *data)
{
  Listing *job = data;
  g_clear_pointer (&job->held, negentropy_set_free);
  filter_unref (job->filter);
  g_free (job);
}

static void
start_listing (const GError *error G_GNUC_UNUSED, void *data)
{
  static const WorkerFuncs funcs = { list_events, on_listed, listing_free };
  worker_add (((Listing *) data)->channel->host->lister, &funcs, data);
}

/* What the relay has just sent must be in the store first, or it would be found missing. */
static void
channel_list_held (Channel *channel, Filter *filter, uint64_t tag)
{
  Listing *job = g_new (Listing, 1);
  *job = (Listing){ channel, filter_ref (filter), tag, NULL };
  if (!channel_flush (channel, true, start_listing, job))
    start_listing (NULL, job);
}

/* Once it is cancelled there is no document, and the channel is gone. */
static void
on_described (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *data)
{
  g_autoptr (RelayInfo) info = relay_info_fetch_finish (result, NULL);
  if (info != NULL)
    link_described (((Channel *) data)->link, info);
}

static void
channel_describe (Channel *channel)
{
  channel->describing = g_cancellable_new ();
  relay_info_fetch (channel->host->network, channel->url, channel->named_by, channel->describing,
                    on_described, channel);
}

void
channel_fill_io (SyncIo *io)
{
  io->channel_new = channel_new;
  io->channel_free = channel_free;
  io->connect = channel_connect;
  io->disconnect = channel_disconnect;
  io->send = channel_send;
  io->set_paused = channel_set_paused;
  io->submit = channel_submit;
  io->set_backlog = channel_set_backlog;
  io->list_held = channel_list_held;
  io->describe = channel_describe;
}
