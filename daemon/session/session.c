#include "daemon/session/session.h"

#include "daemon/session/publish.h"
#include "daemon/session/session-calls.h"
#include "daemon/session/subscription.h"
#include "relay/wire/relay-message.h"
#include "store/stated-limits.h"

Session *
session_new (Hub *hub, Transport transport, bool is_exposed)
{
  Session *session = g_new (Session, 1);

  *session = (Session){
    .hub = hub,
    .transport = transport,
    .access = { .is_owner = transport.lines != NULL, .is_exposed = is_exposed },
    .in_hub.data = session,
    .in_waiting.data = session,
    .subscriptions = subscription_table_new (),
  };
  g_queue_push_tail_link (&hub->sessions, &session->in_hub);
  return session;
}

static void
leave_queue (Session *session)
{
  if (session->is_waiting)
    g_queue_unlink (&session->hub->waiting, &session->in_waiting);
  session->is_waiting = false;
}

void
session_free (Session *session)
{
  g_cancellable_cancel (session->parsing);
  g_clear_object (&session->parsing);
  session_calls_cancel (session, NULL);
  g_hash_table_unref (session->subscriptions);
  g_clear_pointer (&session->source, ingest_source_free);
  g_clear_handle_id (&session->stall_timer, g_source_remove);
  access_clear (&session->access);
  leave_queue (session);
  g_queue_unlink (&session->hub->sessions, &session->in_hub);
  g_free (session);
}

void
session_wake (Session *session)
{
  if (!session->is_waiting)
    g_queue_push_tail_link (&session->hub->waiting, &session->in_waiting);
  session->is_waiting = true;
}

static gboolean
on_stall_timer (void *data)
{
  Session *session = data;

  session->stall_timer = 0;
  if (transport_get_backlog (session->transport) < session->stall_backlog) {
    session_wake (session);
  } else {
    g_message ("closing a client that has stopped reading");
    transport_close (session->transport);
  }
  return G_SOURCE_REMOVE;
}

static bool
can_work (const Session *session)
{
  return session->working.length > 0 &&
         transport_get_backlog (session->transport) < BACKLOG_STOPS_RESULTS;
}

static bool
has_answered_all (const Session *session)
{
  return session->working.length == 0 && session->unanswered == 0 && session->calls.length == 0;
}

static bool
can_take_input (const Session *session)
{
  return !session->is_out_of_time && !session->awaits_call && session->parsing == NULL &&
         !(session->source != NULL && ingest_source_is_full (session->source)) &&
         transport_get_backlog (session->transport) < BACKLOG_STOPS_INPUT;
}

/* Sends what was written, and arranges what is to happen next. */
static void
settle (Session *session)
{
  transport_flush (session->transport);
  transport_set_paused (session->transport, !can_take_input (session));
  if (session->is_out_of_time || can_work (session))
    session_wake (session);

  size_t backlog = transport_get_backlog (session->transport);
  session->stall_backlog = MAX (backlog, session->stall_timer != 0 ? session->stall_backlog : 0);
  if (backlog > 0 && session->stall_timer == 0)
    session->stall_timer =
        g_timeout_add (session->hub->settings->stall_seconds * 1000, on_stall_timer, session);
  if (backlog == 0 && session->has_ended && has_answered_all (session))
    transport_close (session->transport);
}

/* The subscriptions take turns, so that a long result does not hold up a short one. */
static void
work (Session *session)
{
  while (can_work (session) && g_get_monotonic_time () < session->deadline) {
    subscription_work (g_queue_peek_head (&session->working), session->deadline);
    if (transport_get_backlog (session->transport) >= BACKLOG_STOPS_RESULTS)
      transport_flush (session->transport);
  }
}

void
session_take_turn (Session *session)
{
  leave_queue (session);
  session->is_out_of_time = false;
  session->deadline = g_get_monotonic_time () + HUB_SLICE_USEC;
  session->iteration = 0;
  work (session);
  settle (session);
}

void
session_drained (void *data)
{
  Session *session = data;

  g_clear_handle_id (&session->stall_timer, g_source_remove);
  session_wake (session);
}

void
session_end_input (void *data)
{
  Session *session = data;

  session->has_ended = true;
  session_wake (session);
}

void
session_challenge (Session *session)
{
  if (session->access.challenge == NULL)
    TRANSPORT_SEND (session->transport, relay_message_append_auth,
                    access_make_challenge (&session->access));
}

void
session_refuse (Session *session, const ClientMessage *message, Reason reason, const char *detail)
{
  if (reason == REASON_AUTH_REQUIRED)
    session_challenge (session);
  TRANSPORT_SEND (session->transport, client_message_append_refusal, message, reason, detail);
}

static void
authenticate (Session *session, const ClientMessage *message)
{
  Websocket *websocket = session->transport.websocket;
  const char *host = websocket != NULL ? websocket_get_host (websocket) : NULL;
  g_autoptr (GError) error = NULL;

  if (access_authenticate (&session->access, message->event, host, &error))
    TRANSPORT_SEND (session->transport, relay_message_append_ok, &message->event->id, true,
                    REASON_NONE, "");
  else
    session_refuse (session, message, reason_from_error (error), error->message);
}

static void
obey (Session *session, ClientMessage *message, size_t size)
{
  switch (message->type) {
  case CLIENT_MESSAGE_EVENT:
    publish_event (session, message);
    break;
  case CLIENT_MESSAGE_AUTH:
    authenticate (session, message);
    break;
  case CLIENT_MESSAGE_REQ:
  case CLIENT_MESSAGE_COUNT:
  case CLIENT_MESSAGE_NEG_OPEN:
    subscription_open (session, message, size);
    break;
  case CLIENT_MESSAGE_NEG_MSG:
    subscription_reconcile (session, message);
    break;
  case CLIENT_MESSAGE_CLOSE:
    subscription_close (session, CLIENT_MESSAGE_REQ, message->subscription);
    subscription_close (session, CLIENT_MESSAGE_COUNT, message->subscription);
    session_calls_cancel (session, message->subscription);
    break;
  case CLIENT_MESSAGE_NEG_CLOSE:
    subscription_close (session, CLIENT_MESSAGE_NEG_OPEN, message->subscription);
    break;
  case CLIENT_MESSAGE_ROOST:
    session_calls_start (session, message);
    break;
  case CLIENT_MESSAGE_UNKNOWN:
    g_assert_not_reached ();
  }
}

/* A MessageParsedFunc. */
static void
on_parsed (void *data, ClientMessage *message, size_t size, const GError *error)
{
  Session *session = data;

  if (session->parsing != NULL)
    session_wake (session);
  g_clear_object (&session->parsing);

  if (error == NULL) {
    obey (session, message, size);
    return;
  }

  /* A refusal tells the client that whatever had this id is over. */
  if (message->subscription != NULL)
    subscription_close (
        session, message->type == CLIENT_MESSAGE_NEG_MSG ? CLIENT_MESSAGE_NEG_OPEN : message->type,
        message->subscription);
  session_refuse (session, message, reason_from_error (error), error->message);
}

static void
parse (Session *session, Text text)
{
  g_auto (ClientMessage) message = { 0 };
  g_autoptr (GError) error = NULL;

  if (text.length >= MESSAGE_PARSER_MIN_BYTES) {
    session->parsing = g_cancellable_new ();
    message_parser_submit (session->hub->parser, text, session->parsing, on_parsed, session);
    return;
  }

  if (text.data == NULL)
    roost_set_error (&error, ROOST_ERROR_LIMIT, "the message is longer than the limit of %d MiB",
                     LIMIT_MESSAGE_BYTES >> 20);
  else
    client_message_parse (text, &message, &error);
  on_parsed (session, &message, text.length, error);
}

void
session_receive (void *data, Text message)
{
  Session *session = data;
  int64_t iteration = g_source_get_time (&session->hub->source);

  /* The messages of one read share a slice. Most are answered in it, with no turn to wait for. */
  if (iteration != session->iteration) {
    session->iteration = iteration;
    session->deadline = g_get_monotonic_time () + HUB_SLICE_USEC;
  }

  parse (session, message);
  work (session);
  session->is_out_of_time = g_get_monotonic_time () >= session->deadline;
  settle (session);
}
