#include "relay/sync/link/link-private.h"
#include "relay/wire/client-message.h"
#include "store/event/event-builder.h"
#include "store/event/kinds.h"
#include "store/stated-limits.h"

#define FIRST_SPACING 500
#define LONGEST_SPACING MINUTES (1)
#define AUTH_DEADLINE SECONDS (5)

enum {
  MAX_RETRIES = 24,
  MAX_JUNK_A_SECOND = 5000,
  JUNK_BYTES = 1024, /* a long message counts as several */
  MAX_PAGE_EVENTS = 100 * ENVELOPE_PAGE,
  LONGEST_REMARK = 200,
};

/* A relay's words end up in terminals and labels. */
static char *
printable (const char *text)
{
  GString *out = g_string_new (NULL);
  for (const char *at = text; *at != '\0' && out->len < LONGEST_REMARK;
       at = g_utf8_next_char (at)) {
    gunichar character = g_utf8_get_char (at);
    g_string_append_unichar (out, g_unichar_isprint (character) ? character : ' ');
  }
  return g_string_free (out, false);
}

/* Hanging up on a flood would lose what else the relay has, so it is only read more slowly. */
void
link_charge_junk (Link *link, unsigned cost)
{
  LinkSession *session = &link->session;
  if (session->heard_at - session->junk_since >= SECONDS (1)) {
    session->junk_since = session->heard_at;
    session->junk = 0;
  }
  session->junk += cost;
  if (session->junk >= MAX_JUNK_A_SECOND) {
    session->throttled_until = session->junk_since + SECONDS (1);
    link_update_pause (link);
  }
}

static void
note_answer (Link *link, Request *request)
{
  if (request->type != REQUEST_LIVE)
    link->session.served_at = link->session.heard_at;
  if (request->answered)
    return;

  request->answered = true;
  link->status.has_answered = true;
  link->session.retries = 0;
  link->spacing = link->spacing > FIRST_SPACING / 8 ? link->spacing * 3 / 4 : 0;
}

static bool
is_only_too_new (const Request *request, const Event *event)
{
  Filter unbounded = *(const Filter *) request->filters->pdata[0];
  unbounded.until = INT64_MAX;
  return filter_matches (&unbounded, event);
}

static bool
take_event (Link *link, Request *request, RelayMessage *message)
{
  if (request == NULL || request->type == REQUEST_RECONCILE ||
      !filter_list_matches (request->filters, message->event)) {
    if (request != NULL && request->type == REQUEST_STORED &&
        is_only_too_new (request, message->event)) {
      request->page.too_new++;
      note_answer (link, request);
    }
    link->status.unrequested++;
    return false;
  }

  note_answer (link, request);
  tally_add (&request->page.received, message->event);
  request->unchecked++;
  link->io->submit (link->channel, g_steal_pointer (&message->event), request->serial);
  if (request->type == REQUEST_LIVE)
    return true;

  /* Until its first EOSE, a relay that sends events is suspected of never sending one. */
  if (!link->sends_eose && !link->status.omits_eose) {
    link->status.omits_eose = true;
    link->funcs->changed (link->data);
  }
  link->session.burst++;
  if (request->page.received.count >= MAX_PAGE_EVENTS)
    link_end_request (link, request, PAGE_QUIET, NULL, true);
  return true;
}

static bool
take_eose (Link *link, Request *request, EoseHint hint)
{
  link->sends_eose = true; /* even if it came too late for its request */
  link->status.omits_eose = false;
  if (request == NULL || request->type == REQUEST_RECONCILE)
    return false;

  note_answer (link, request);
  if (request->type == REQUEST_STORED) {
    request->page.hint = hint;
    link_end_request (link, request, PAGE_EOSE, NULL, true);
  }
  return true;
}

static void
authenticate (Link *link)
{
  g_autoptr (EventBuilder) builder = event_builder_new ();
  event_builder_add_tag (builder, "relay", link->url, NULL);
  event_builder_add_tag (builder, "challenge", link->session.challenge, NULL);
  g_autoptr (Event) event =
      event_builder_finish (builder, KIND_AUTH, link->io->unix_time (link->io), NULL, text_of (""));

  link->session.auth = AUTH_OVER;
  if (!link->io->sign (link->io, event))
    return;

  g_autoptr (GString) message = g_string_new (NULL);
  client_message_append_auth (message, event);
  link_send (link, message);
  link->session.auth = AUTH_SENT;
  link->session.auth_id = event->id;
  link->session.auth_serial = link->last_serial;
}

/* Whether @request is worth sending again. We say who we are only when made to, and only once. */
static bool
meet_auth_demand (Link *link, const Request *request)
{
  LinkSession *session = &link->session;
  if (session->auth == AUTH_UNASKED) {
    session->auth = AUTH_DEMANDED;
    session->auth_serial = link->last_serial;
    link->next_send = session->heard_at + AUTH_DEADLINE;
    if (session->challenge != NULL)
      authenticate (link);
  }
  return request->serial <= session->auth_serial;
}

static void
slow_down (Link *link, const Request *request)
{
  if (request->serial <= link->slowed_serial)
    return;
  link->slowed_serial = link->last_serial;
  link->spacing = CLAMP (link->spacing * 2, FIRST_SPACING, LONGEST_SPACING);
  link->next_send = link->session.heard_at + link->spacing;
}

/* These two complaints have no prefix of their own, so each relay has its own words. */
static bool
complains (const char *text, const char *pattern)
{
  return g_regex_match_simple (pattern, text, G_REGEX_CASELESS, 0);
}

/* Adapts to a complaint about @request, and says whether that makes it worth sending again. */
static bool
adapt (Link *link, const Request *request, const RelayMessage *message)
{
  if (complains (message->text, "(too many|max|limit|exceed).*(subscriptions|concurrent)|"
                                "subscription.*(limit|exceeded)")) {
    link->capacity = CLAMP (link->open->len - 1, 1, link->capacity);
    if (link->open->len == 1)
      slow_down (link, request);
    return true;
  }
  if (message->reason == REASON_RATE_LIMITED ||
      complains (message->text, "rate.?limit|slow down|too fast|too many requests")) {
    slow_down (link, request);
    return true;
  }
  return message->reason == REASON_AUTH_REQUIRED && meet_auth_demand (link, request);
}

static void
turn_away (Link *link, Request *request, const RelayMessage *message, bool again)
{
  g_autofree char *reason = printable (message->text);
  bool by_notice = message->type == RELAY_MESSAGE_NOTICE;

  if (again && ++link->session.retries <= MAX_RETRIES) {
    link_end_request (link, request, PAGE_RETRY, NULL, by_notice);
    return;
  }
  if (request->type != REQUEST_RECONCILE)
    link_set_error (link, reason);
  else if (link->status.nip77 == SUPPORT_UNKNOWN && !complains (reason, "too (big|many)"))
    link->status.nip77 = SUPPORT_NO;
  link_end_request (link, request, PAGE_REFUSED, reason, by_notice);
}

/* A NOTICE names no request. If it is about one, that is the last of those still unanswered. */
static bool
take_notice (Link *link, const RelayMessage *message)
{
  Request *last = NULL, *trial = NULL;
  for (unsigned i = 0; i < link->open->len; i++) {
    Request *request = link->open->pdata[i];
    if (request->answered || (request->type == REQUEST_RECONCILE && request->held == NULL))
      continue;
    last = request;
    if (request->type == REQUEST_RECONCILE && link->status.nip77 == SUPPORT_UNKNOWN)
      trial = request;
  }

  if (last != NULL && adapt (link, last, message))
    turn_away (link, last, message, true);
  else if (trial != NULL)
    turn_away (link, trial, message, false);
  else
    return false;
  return true;
}

static bool
take_challenge (Link *link, RelayMessage *message)
{
  g_free (link->session.challenge);
  link->session.challenge = g_steal_pointer (&message->text);
  if (link->session.auth != AUTH_DEMANDED)
    return false;
  authenticate (link);
  return true;
}

static bool
take_ok (Link *link, const RelayMessage *message)
{
  if (link->session.auth != AUTH_SENT ||
      !bytes32_equal (&message->event_id, &link->session.auth_id))
    return false;
  link->session.auth = AUTH_OVER;
  link->next_send = 0;
  link->funcs->changed (link->data);
  return true;
}

static bool
take_frame (Link *link, Request *request, GBytes *frame)
{
  link->status.nip77 = SUPPORT_YES; /* even if it came too late for its request */
  if (request == NULL || request->held == NULL)
    return false;
  note_answer (link, request);
  link_continue_reconciling (link, request, frame);
  return true;
}

/* False if @message was of no use. */
static bool
take (Link *link, RelayMessage *message)
{
  Request *request = link_find_request (link, message->subscription);

  switch (message->type) {
  case RELAY_MESSAGE_EVENT:
    return take_event (link, request, message);
  case RELAY_MESSAGE_EOSE:
    return take_eose (link, request, message->hint);
  case RELAY_MESSAGE_CLOSED:
  case RELAY_MESSAGE_NEG_ERR:
    if (request != NULL)
      turn_away (link, request, message, adapt (link, request, message));
    return request != NULL;
  case RELAY_MESSAGE_NOTICE:
    return take_notice (link, message);
  case RELAY_MESSAGE_AUTH:
    return take_challenge (link, message);
  case RELAY_MESSAGE_OK:
    return take_ok (link, message);
  case RELAY_MESSAGE_NEG_MSG:
    return take_frame (link, request, message->frame);
  default:
    return false;
  }
}

void
link_received (Link *link, Text text)
{
  link->session.heard_at = link->io->now (link->io);
  link->status.bytes_received += text.length;

  g_auto (RelayMessage) message = { 0 };
  bool parsed = relay_message_parse (text, &message, NULL);
  if (!parsed && message.type == RELAY_MESSAGE_EVENT)
    link->status.invalid++;
  if (!parsed || !take (link, &message))
    link_charge_junk (link, 1 + text.length / JUNK_BYTES);
}

void
link_received_oversized (Link *link)
{
  link->session.heard_at = link->io->now (link->io);
  link->status.invalid++;
  link_charge_junk (link, LIMIT_MESSAGE_BYTES / JUNK_BYTES);
}

void
link_described (Link *link, const RelayInfo *info)
{
  if (info->name != NULL)
    link->status.name = printable (info->name);
  if (info->max_subscriptions > 0) {
    link->stated_capacity = MIN (info->max_subscriptions, ENVELOPE_SUBSCRIPTIONS);
    link->capacity = MIN (link->capacity, link->stated_capacity);
  }
  link->funcs->changed (link->data);
}
