#include "daemon/client/daemon-link.h"

#include <sys/socket.h>

#include "daemon/client/call-message.h"
#include "daemon/client/launch.h"
#include "daemon/client/line-channel.h"
#include "daemon/client/unix-socket.h"
#include "store/event/event-json.h"

#define SUBSCRIPTION_ID "events"
#define STARTING_RETRY_MS 20
#define ABSENT_RETRY_MS 500
#define MAX_LAUNCH_PAUSE_SECONDS 16

struct DaemonLink {
  Paths *paths;
  DaemonLinkFunc changed;
  void *data;
  GMainContext *context;

  LineChannel *channel; /* NULL while not connected */
  GSource *retry;
  GError *problem; /* the last one reported */

  GHashTable *calls; /* id -> OpenCall */
  GQueue unsent;     /* OpenCall, oldest first */
  unsigned last_id;

  char *subscription; /* its REQ message, or NULL */
  DaemonEventFunc on_event;

  GStrv flags; /* NULL unless roostd is to be kept running */
  GCancellable *freed;
  bool launched;       /* a daemon of ours is running or starting */
  int64_t next_launch; /* monotonic time; a daemon that keeps failing is not started without end */
  unsigned launch_pause;
};

typedef struct {
  DaemonLink *link;
  char *id;
  char *request;
  GError *refusal; /* in place of a request that could not be made */
  GCancellable *cancellable;
  GSource *on_cancel;
  DaemonReplyFunc reply;
  void *data;
} OpenCall;

static void
drop_source (GSource *source)
{
  g_source_destroy (source);
  g_source_unref (source);
}

static void
open_call_free (OpenCall *call)
{
  g_queue_remove (&call->link->unsent, call);
  g_clear_pointer (&call->on_cancel, drop_source);
  g_clear_object (&call->cancellable);
  g_clear_error (&call->refusal);
  g_free (call->request);
  g_free (call->id);
  g_free (call);
}

static void
finish_call (OpenCall *call, json_t *result, const GError *error)
{
  g_autoptr (GError) cancelled = NULL;
  DaemonReplyFunc reply = call->reply;
  void *data = call->data;

  g_cancellable_set_error_if_cancelled (call->cancellable, &cancelled);
  g_hash_table_remove (call->link->calls, call->id);
  if (reply != NULL)
    reply (cancelled == NULL ? result : NULL, cancelled != NULL ? cancelled : error, data);
}

static void
send_line (DaemonLink *link, const char *line)
{
  g_string_append (line_channel_begin_line (link->channel), line);
  line_channel_end_line (link->channel);
  line_channel_flush (link->channel);
}

static gboolean
on_cancelled (G_GNUC_UNUSED GCancellable *cancellable, void *data)
{
  OpenCall *call = data;
  g_autofree char *message = g_strdup_printf ("[\"CLOSE\",\"%s\"]", call->id);

  if (call->link->channel != NULL)
    send_line (call->link, message);
  finish_call (call, NULL, NULL);
  return G_SOURCE_REMOVE;
}

static gboolean on_retry (void *data);

static void
retry_in (DaemonLink *link, unsigned milliseconds)
{
  g_clear_pointer (&link->retry, drop_source);
  link->retry = g_timeout_source_new (milliseconds);
  g_source_set_callback (link->retry, on_retry, link, NULL);
  g_source_attach (link->retry, link->context);
}

/* Fails the open calls, and tells the owner unless that is no news. */
static void
report_problem (DaemonLink *link, const GError *problem)
{
  g_autoptr (GCancellable) freed = g_object_ref (link->freed);
  g_autoptr (GList) ids = g_hash_table_get_keys (link->calls);
  g_autoptr (GError) copy = g_error_copy (problem);
  bool is_news = link->problem == NULL || !g_str_equal (link->problem->message, problem->message);

  g_clear_error (&link->problem);
  link->problem = g_error_copy (copy);
  for (GList *id = ids; id != NULL && !g_cancellable_is_cancelled (freed); id = id->next)
    finish_call (g_hash_table_lookup (link->calls, id->data), NULL, copy);
  if (is_news && !g_cancellable_is_cancelled (freed))
    link->changed (copy, link->data);
}

/* The daemon closes a subscription that is read too slowly. */
static void
read_subscription (DaemonLink *link, CallMessageType type, const json_t *body)
{
  g_autoptr (Event) event = event_from_json (body, NULL);

  if (event != NULL)
    link->on_event (event, link->data);
  else if (type == CALL_MESSAGE_FAILURE)
    line_channel_close (link->channel);
}

static void
on_line (void *data, Text line)
{
  DaemonLink *link = data;
  g_autoptr (json_t) message = json_parse (line, NULL);
  g_autoptr (GError) error = NULL;
  const char *id = NULL;
  json_t *body = NULL;
  CallMessageType type = call_message_read (message, &id, &body, &error);
  OpenCall *call = g_hash_table_lookup (link->calls, id);

  if (call != NULL && (type == CALL_MESSAGE_RESULT || type == CALL_MESSAGE_FAILURE))
    finish_call (call, error == NULL ? body : NULL, error);
  else if (g_str_equal (id, SUBSCRIPTION_ID))
    read_subscription (link, type, body);
}

static void
on_closed (void *data)
{
  DaemonLink *link = data;
  g_autoptr (GError) problem = g_error_new (ROOST_ERROR, ROOST_ERROR_IO, "roostd has stopped");

  g_clear_pointer (&link->channel, line_channel_free);
  retry_in (link, STARTING_RETRY_MS);
  report_problem (link, problem);
}

static void
on_daemon_ended (const GError *problem, void *data)
{
  DaemonLink *link = data;

  link->launched = false;
  if (problem != NULL && link->channel == NULL && link->launch_pause > 0)
    report_problem (link, problem);
}

static void
launch (DaemonLink *link)
{
  g_autoptr (GError) error = NULL;

  link->launch_pause = CLAMP (link->launch_pause * 2, 1, MAX_LAUNCH_PAUSE_SECONDS);
  link->next_launch = g_get_monotonic_time () + (int64_t) link->launch_pause * G_USEC_PER_SEC;
  link->launched = launch_daemon (link->paths, (const char *const *) link->flags, link->freed,
                                  on_daemon_ended, link, &error);
  retry_in (link, link->launched ? STARTING_RETRY_MS : ABSENT_RETRY_MS);
  if (error != NULL)
    report_problem (link, error);
}

/* Sends the calls that waited. One that cannot be sent is answered, and then the rest go on. */
static void
send_unsent (DaemonLink *link)
{
  for (OpenCall *call; (call = g_queue_pop_head (&link->unsent)) != NULL;) {
    if (call->request == NULL) {
      g_autoptr (GError) refusal = g_steal_pointer (&call->refusal);

      retry_in (link, 0);
      finish_call (call, NULL, refusal);
      return;
    }
    send_line (link, call->request);
  }
}

static gboolean
on_retry (void *data)
{
  static const LineHandlers handlers = { .received = on_line, .closed = on_closed };
  DaemonLink *link = data;
  g_autoptr (GError) error = NULL;

  if (link->channel != NULL) {
    send_unsent (link);
    return G_SOURCE_REMOVE;
  }

  int fd = unix_socket_connect (link->paths->socket, SOCK_NONBLOCK, &error);
  if (fd >= 0) {
    link->channel = line_channel_new (fd, SIZE_MAX, &handlers, link);
    link->launch_pause = 0;
    if (link->subscription != NULL)
      send_line (link, link->subscription);
    g_clear_error (&link->problem);
    retry_in (link, 0);
    link->changed (NULL, link->data);
  } else if (link->launched) {
    retry_in (link, STARTING_RETRY_MS);
  } else if (link->flags != NULL && g_get_monotonic_time () >= link->next_launch) {
    launch (link);
  } else {
    retry_in (link, ABSENT_RETRY_MS);
    report_problem (link, link->flags != NULL && link->problem != NULL ? link->problem : error);
  }
  return G_SOURCE_REMOVE;
}

DaemonLink *
daemon_link_new (const Paths *paths, DaemonLinkFunc changed, void *data)
{
  DaemonLink *link = g_new (DaemonLink, 1);

  *link = (DaemonLink){
    .paths = paths_copy (paths),
    .changed = changed,
    .data = data,
    .context = g_main_context_ref_thread_default (),
    .calls = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) open_call_free),
    .freed = g_cancellable_new (),
  };
  retry_in (link, 0);
  return link;
}

void
daemon_link_free (DaemonLink *link)
{
  g_cancellable_cancel (link->freed);
  g_object_unref (link->freed);
  g_hash_table_unref (link->calls);
  g_clear_pointer (&link->channel, line_channel_free);
  g_clear_pointer (&link->retry, drop_source);
  g_clear_error (&link->problem);
  g_strfreev (link->flags);
  g_free (link->subscription);
  g_main_context_unref (link->context);
  paths_free (link->paths);
  g_free (link);
}

void
daemon_link_keep_running (DaemonLink *link, const char *const *flags)
{
  g_strfreev (link->flags);
  link->flags = flags != NULL ? g_strdupv ((char **) flags) : g_new0 (char *, 1);
  retry_in (link, 0);
}

void
daemon_link_call (DaemonLink *link, const char *command, json_t *arguments,
                  GCancellable *cancellable, DaemonReplyFunc reply, void *data)
{
  OpenCall *call = g_new (OpenCall, 1);

  *call = (OpenCall){
    .link = link, .id = g_strdup_printf ("%u", ++link->last_id), .reply = reply, .data = data
  };
  call->request = call_message_new (call->id, command, arguments, &call->refusal);
  g_hash_table_insert (link->calls, call->id, call);

  if (cancellable != NULL) {
    call->cancellable = g_object_ref (cancellable);
    call->on_cancel = g_cancellable_source_new (cancellable);
    g_source_set_callback (call->on_cancel, G_SOURCE_FUNC (on_cancelled), call, NULL);
    g_source_attach (call->on_cancel, link->context);
  }

  if (link->channel != NULL && call->request != NULL && g_queue_is_empty (&link->unsent)) {
    send_line (link, call->request);
  } else {
    g_queue_push_tail (&link->unsent, call);
    retry_in (link, 0);
  }
}

void
daemon_link_subscribe (DaemonLink *link, const Filter *filter, DaemonEventFunc func)
{
  GString *message = g_string_new ("[\"REQ\",\"" SUBSCRIPTION_ID "\",");

  filter_append_json (filter, message);
  link->subscription = g_string_free (g_string_append_c (message, ']'), false);
  link->on_event = func;
}
