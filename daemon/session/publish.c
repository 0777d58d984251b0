#include "daemon/session/publish.h"

#include "daemon/session/live.h"
#include "relay/wire/relay-message.h"

typedef struct {
  bool accepted;
  Reason reason;
  const char *detail;
} Verdict;

static Verdict
judge (const IngestResult *result)
{
  if (result->error != NULL)
    return (Verdict){ false, result->write_failed ? REASON_ERROR : REASON_INVALID,
                      result->error->message };

  switch (result->outcome) {
  case STORE_DUPLICATE:
    return (Verdict){ true, REASON_DUPLICATE, "already have this event" };
  case STORE_SUPERSEDED:
    return (Verdict){ false, REASON_DUPLICATE, "already have a newer version of this event" };
  case STORE_DELETED:
    return (Verdict){ false, REASON_BLOCKED, "its author has deleted this event" };
  case STORE_EXPIRED:
    return (Verdict){ false, REASON_INVALID, "this event has expired" };
  default:
    return (Verdict){ true, REASON_NONE, "" };
  }
}

static void
on_result (const IngestResult *result, void *data)
{
  Session *session = data;
  Verdict verdict = judge (result);

  session->unanswered--;
  TRANSPORT_SEND (session->transport, relay_message_append_ok, &result->event->id, verdict.accepted,
                  verdict.reason, verdict.detail);
  session_wake (session);

  if (result->error == NULL && result->outcome == STORE_EPHEMERAL)
    live_send_ephemeral (session->hub->live, result->event);
}

static void
on_resume (void *data)
{
  session_wake (data);
}

void
publish_event (Session *session, ClientMessage *message)
{
  static const IngestSourceFuncs funcs = { .result = on_result, .resume = on_resume };
  const char *detail = NULL;
  Reason refusal =
      access_check_write (&session->access, session->hub->settings, message->event, &detail);

  if (refusal != REASON_NONE) {
    session_refuse (session, message, refusal, detail);
    return;
  }

  if (session->source == NULL) {
    Provenance from = { .origin = session->access.is_owner ? ORIGIN_LOCAL : ORIGIN_WEBSOCKET };

    session->source =
        ingest_source_new (session->hub->ingest, INGEST_CLIENT, from, &funcs, session);
  }
  session->unanswered++;
  ingest_source_submit (session->source, g_steal_pointer (&message->event), 0);
}
