#include "relay/sync/link/link-private.h"
#include "relay/wire/client-message.h"

#define SILENCE_DEADLINE SECONDS (20)
#define EOSELESS_DEADLINE                                                                          \
  SECONDS (2) /* for a relay that sends events and never says it is done                           \
               */
#define NIP77_TRIAL_DEADLINE SECONDS (3)
#define LONGEST_REQUEST MINUTES (5)

enum {
  FORGERY_COST = 4, /* checking one takes as long as reading so many messages */
  MAX_TURNS = 5000,
  MAX_NEEDED = 250000, /* 8 MB; for more than that, paging is as good */
};

/* Subscription ids are never reused, since some relays ignore a request that they have seen. */
typedef struct {
  char text[24];
} SubscriptionId;

static SubscriptionId
subscription_id (const Request *request)
{
  SubscriptionId id;
  g_snprintf (id.text, sizeof id.text, "%" G_GUINT64_FORMAT, request->serial);
  return id;
}

static Request *
find_serial (const GPtrArray *requests, uint64_t serial)
{
  for (unsigned i = 0; i < requests->len; i++) {
    Request *request = requests->pdata[i];
    if (request->serial == serial)
      return request;
  }
  return NULL;
}

Request *
link_find_request (const Link *link, const char *subscription)
{
  if (subscription == NULL)
    return NULL;
  char *end = NULL;
  uint64_t serial = g_ascii_strtoull (subscription, &end, 10);
  return *end == '\0' ? find_serial (link->open, serial) : NULL;
}

unsigned
link_get_capacity (const Link *link)
{
  return link->capacity;
}

unsigned
link_count (const Link *link, RequestType type)
{
  unsigned count = 0;
  for (unsigned i = 0; i < link->open->len; i++)
    count += ((const Request *) link->open->pdata[i])->type == type;
  return count;
}

bool
link_has_room (const Link *link, bool urgent)
{
  unsigned spare = urgent || link->capacity < ENVELOPE_SUBSCRIPTIONS ? 0 : 1;
  return link->status.state == LINK_OPEN && link->open->len + spare < link->capacity &&
         link->next_send <= link->turn_began;
}

bool
link_is_quiet (const Link *link)
{
  for (unsigned i = 0; i < link->unsettled->len; i++)
    if (((const Request *) link->unsettled->pdata[i])->type != REQUEST_LIVE)
      return false;
  return true;
}

Request *
link_request (Link *link, RequestType type, Filter *const *filters, size_t count,
              const RequestFuncs *funcs, void *data)
{
  Request *request = g_new (Request, 1);
  *request = (Request){ .type = type,
                        .data = data,
                        .funcs = funcs,
                        .serial = ++link->last_serial,
                        .filters = filter_list_new (),
                        .started = link->io->now (link->io) };
  for (size_t i = 0; i < count; i++)
    g_ptr_array_add (request->filters, filter_ref (filters[i]));
  g_ptr_array_add (link->open, request);
  g_ptr_array_add (link->unsettled, request);
  if (link->spacing > 0)
    link->next_send = request->started + link->spacing;

  if (type == REQUEST_RECONCILE) {
    request->need = g_array_new (false, false, sizeof (EventId));
    link->io->list_held (link->channel, filters[0], request->serial);
  } else {
    g_autoptr (GString) message = g_string_new (NULL);
    client_message_append_req (message, subscription_id (request).text, filters, count);
    link_send (link, message);
  }
  return request;
}

static void
settle_if_done (Link *link, Request *request)
{
  if (request->page.end == PAGE_OPEN || request->unchecked > 0)
    return;

  g_ptr_array_remove (link->unsettled, request);
  if (request->funcs->settled != NULL)
    request->funcs->settled (request);
  g_clear_pointer (&request->need, g_array_unref);
  g_clear_pointer (&request->held, negentropy_set_free);
  g_clear_pointer (&request->backlog, negentropy_backlog_free);
  g_ptr_array_unref (request->filters);
  g_free (request->reason);
  g_free (request);
  link->funcs->changed (link->data);
}

static void
send_close (Link *link, const Request *request)
{
  g_autoptr (GString) message = g_string_new (NULL);
  if (request->type != REQUEST_RECONCILE)
    client_message_append_close (message, subscription_id (request).text);
  else if (request->held != NULL && link->status.nip77 == SUPPORT_YES)
    client_message_append_neg_close (message, subscription_id (request).text);
  if (message->len > 0)
    link_send (link, message);
}

void
link_end_request (Link *link, Request *request, PageEnd end, const char *reason, bool close)
{
  if (close)
    send_close (link, request);
  g_ptr_array_remove (link->open, request);

  if (request->type == REQUEST_STORED) {
    uint32_t size = MIN (request->page.received.count + request->page.too_new, ENVELOPE_PAGE);
    link->largest_page = MAX (link->largest_page, size);
  }
  request->page.largest_page = link->largest_page;
  request->page.end = end;
  request->reason = g_strdup (reason);
  if (request->funcs->ended != NULL)
    request->funcs->ended (request);
  link->funcs->changed (link->data);
  settle_if_done (link, request);
}

void
link_close_request (Link *link, Request *request)
{
  link_end_request (link, request, PAGE_CUT, NULL, link->status.state == LINK_OPEN);
}

void
link_abandon_requests (Link *link)
{
  while (link->unsettled->len > 0) {
    Request *request = link->unsettled->pdata[0];
    request->page.end = PAGE_CUT;
    request->unchecked = 0;
    settle_if_done (link, request);
  }
}

void
link_checked (Link *link, uint64_t tag, const Event *event, StoreOutcome outcome)
{
  Request *request = find_serial (link->unsettled, tag);
  g_return_if_fail (request != NULL);

  if (link->status.state == LINK_OPEN && event == NULL)
    link_charge_junk (link, FORGERY_COST);
  else if (link->status.state == LINK_OPEN && request->type == REQUEST_LIVE &&
           outcome != STORE_ADDED)
    link_charge_junk (link, 1);

  if (event == NULL) {
    link->status.invalid++;
  } else {
    link->status.events++;
    link->status.first_seen += outcome == STORE_ADDED;
    tally_add (&request->page.verified, event);
    link->funcs->verified (event, outcome, link->data);
    if (request->funcs->verified != NULL)
      request->funcs->verified (request, event, outcome);
  }
  request->unchecked--;
  settle_if_done (link, request);
}

void
link_listed (Link *link, uint64_t tag, NegentropySet *held)
{
  Request *request = find_serial (link->open, tag);
  if (request == NULL) {
    g_clear_pointer (&held, negentropy_set_free);
    return;
  }
  if (held == NULL) {
    link_end_request (link, request, PAGE_REFUSED, "the store could not be read", false);
    return;
  }

  g_autoptr (GBytes) frame = negentropy_open (held);
  g_autoptr (GString) message = g_string_new (NULL);
  client_message_append_neg_open (message, subscription_id (request).text,
                                  request->filters->pdata[0], frame);
  request->held = held;
  request->backlog = negentropy_backlog_new ();
  request->started = link->io->now (link->io);
  link_send (link, message);
  link->funcs->changed (link->data);
}

void
link_continue_reconciling (Link *link, Request *request, GBytes *frame)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) reply = NULL;

  if (!negentropy_backlog_continue (request->backlog, request->held, frame, request->need, &reply,
                                    &error)) {
    link_end_request (link, request, PAGE_REFUSED, error->message, true);
  } else if (++request->turns > MAX_TURNS || request->need->len > MAX_NEEDED) {
    link_end_request (link, request, PAGE_REFUSED, "the sets differ too much", true);
  } else if (reply == NULL) {
    link_end_request (link, request, PAGE_EOSE, NULL, true);
  } else {
    g_autoptr (GString) message = g_string_new (NULL);
    client_message_append_neg_msg (message, subscription_id (request).text, reply);
    link_send (link, message);
  }
}

static bool
is_nip77_trial (const Link *link, const Request *request)
{
  return request->type == REQUEST_RECONCILE && link->status.nip77 != SUPPORT_YES;
}

/* A relay may serve its requests in turn, so while it answers one the others are not overdue. */
static Millis
deadline (const Link *link, const Request *request)
{
  if (link->paused || (request->type == REQUEST_RECONCILE && request->held == NULL) ||
      (request->type == REQUEST_LIVE && (request->answered || !link->sends_eose)))
    return MILLIS_NEVER;

  Millis silence = *link->hurry ? SILENCE_DEADLINE / 2 : SILENCE_DEADLINE;
  if (is_nip77_trial (link, request))
    silence = NIP77_TRIAL_DEADLINE;
  else if (link->status.omits_eose)
    silence = EOSELESS_DEADLINE;
  return MIN (MAX (request->started, link->session.served_at) + silence,
              request->started + LONGEST_REQUEST);
}

Millis
link_next_deadline (const Link *link)
{
  Millis next = MILLIS_NEVER;
  for (unsigned i = 0; i < link->open->len; i++)
    next = MIN (next, deadline (link, link->open->pdata[i]));
  return next;
}

static void
expire (Link *link, Request *request)
{
  if (is_nip77_trial (link, request)) {
    link->status.nip77 = SUPPORT_NO;
  } else if (!link->status.omits_eose && link->session.heard_at < request->started) {
    /* So a connection that did not outlive sleep or a change of network is found out. */
    link_disconnect (link, "the relay does not answer");
    return;
  }
  link_end_request (link, request, PAGE_QUIET, NULL, true);
}

void
link_expire_requests (Link *link)
{
  Millis now = link->io->now (link->io);
  for (unsigned i = 0; i < link->open->len;) {
    if (deadline (link, link->open->pdata[i]) <= now)
      expire (link, link->open->pdata[i]);
    else
      i++;
  }
}
