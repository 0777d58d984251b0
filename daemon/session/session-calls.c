#include "daemon/session/session-calls.h"

#define MAX_OPEN_CALLS 4096

typedef struct {
  Session *session;
  GList link;
  char *id;
  GCancellable *cancellable;
  CommandPlace place;
} SessionCall;

static void
session_call_free (SessionCall *call)
{
  Session *session = call->session;

  if (call->place == COMMAND_IN_ORDER)
    session->awaits_call = false;
  g_queue_unlink (&session->calls, &call->link);
  g_object_unref (call->cancellable);
  g_free (call->id);
  g_free (call);
}

static void
on_output (const GString *message, bool is_last, void *data)
{
  SessionCall *call = data;
  Session *session = call->session;

  /* A client that is behind has no use for old progress. */
  if (is_last || transport_get_backlog (session->transport) < BACKLOG_STOPS_RESULTS)
    TRANSPORT_SEND (session->transport, g_string_append_len, message->str, (gssize) message->len);
  transport_flush (session->transport);
  if (is_last)
    session_call_free (call);
  session_wake (session);
}

void
session_calls_start (Session *session, const ClientMessage *message)
{
  g_autoptr (GError) error = NULL;

  if (!session->access.is_owner) {
    session_refuse (session, message, REASON_RESTRICTED, "commands exist only on the Unix socket");
    return;
  }
  if (session->calls.length >= MAX_OPEN_CALLS) {
    session_refuse (session, message, REASON_RATE_LIMITED,
                    "more than " G_STRINGIFY (MAX_OPEN_CALLS) " commands are under way");
    return;
  }

  SessionCall *call = g_new (SessionCall, 1);
  *call = (SessionCall){
    .session = session,
    .link.data = call,
    .id = g_strdup (message->subscription),
    .cancellable = g_cancellable_new (),
  };
  g_queue_push_tail_link (&session->calls, &call->link);

  if (commands_start (session->hub->commands, message->command, call->id, message->arguments,
                      line_channel_take_fd (session->transport.lines), call->cancellable, on_output,
                      call, &call->place, &error)) {
    session->awaits_call = call->place == COMMAND_IN_ORDER;
  } else {
    session_refuse (session, message, reason_from_error (error), error->message);
    session_call_free (call);
  }
}

void
session_calls_cancel (Session *session, const char *id)
{
  for (GList *link = session->calls.head, *next = NULL; link != NULL; link = next) {
    SessionCall *call = link->data;

    next = link->next;
    if (id == NULL || g_str_equal (call->id, id)) {
      g_cancellable_cancel (call->cancellable);
      session_call_free (call);
    }
  }
}
