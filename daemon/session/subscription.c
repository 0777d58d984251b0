#include "daemon/session/subscription.h"

#include "daemon/session/live.h"
#include "daemon/session/reconciliation.h"
#include "relay/wire/relay-message.h"
#include "store/stated-limits.h"

/* The clock is read once for this many events. */
#define EVENTS_PER_CLOCK 8

static unsigned
subscription_hash (const void *subscription)
{
  return g_str_hash (((const Subscription *) subscription)->id);
}

static gboolean
subscription_equal (const void *first, const void *second)
{
  const Subscription *a = first, *b = second;

  return a->type == b->type && g_str_equal (a->id, b->id);
}

/* Puts @subscription at the back of its session's queue, or takes it out. */
static void
set_working (Subscription *subscription, bool is_working)
{
  GQueue *queue = &subscription->session->working;

  if (subscription->is_working)
    g_queue_unlink (queue, &subscription->in_working);
  if (is_working)
    g_queue_push_tail_link (queue, &subscription->in_working);
  subscription->is_working = is_working;
}

static void
subscription_free (void *data)
{
  Subscription *subscription = data;
  Session *session = subscription->session;

  if (subscription->type == CLIENT_MESSAGE_REQ)
    live_remove (session->hub->live, subscription);
  session->request_bytes -= subscription->request_bytes;
  set_working (subscription, false);

  g_clear_pointer (&subscription->query, query_free);
  g_clear_pointer (&subscription->reconciliation, reconciliation_free);
  g_ptr_array_unref (subscription->filters);
  g_free (subscription->id);
  g_free (subscription);
}

GHashTable *
subscription_table_new (void)
{
  return g_hash_table_new_full (subscription_hash, subscription_equal, subscription_free, NULL);
}

static Subscription *
find (Session *session, ClientMessageType type, const char *id)
{
  return g_hash_table_lookup (session->subscriptions,
                              &(Subscription){ .type = type, .id = (char *) id });
}

void
subscription_close (Session *session, ClientMessageType type, const char *id)
{
  g_hash_table_remove (session->subscriptions, &(Subscription){ .type = type, .id = (char *) id });
}

void
subscription_fail (Subscription *subscription, Reason reason, const char *detail)
{
  Session *session = subscription->session;
  ClientMessage opening = { .type = subscription->type, .subscription = subscription->id };

  session_refuse (session, &opening, reason, detail);
  session_wake (session);
  g_hash_table_remove (session->subscriptions, subscription);
}

static bool
admit (Session *session, const ClientMessage *message, size_t size, Privacy privacy)
{
  bool is_anonymous = session->access.keys == NULL;
  g_autofree char *excess = NULL;

  if (g_hash_table_size (session->subscriptions) >= LIMIT_SUBSCRIPTIONS)
    excess = g_strdup_printf ("more than the limit of %d subscriptions", LIMIT_SUBSCRIPTIONS);
  else if (session->request_bytes + size > SESSION_MAX_REQUEST_BYTES)
    excess = g_strdup_printf ("the open subscriptions exceed the limit of %d MiB together",
                              SESSION_MAX_REQUEST_BYTES >> 20);
  if (excess != NULL) {
    session_refuse (session, message, REASON_BLOCKED, excess);
    return false;
  }

  if (is_anonymous && privacy == PRIVACY_ONLY) {
    session_refuse (session, message, REASON_AUTH_REQUIRED,
                    "direct messages go only to those who sent or received them");
    return false;
  }
  if (is_anonymous && privacy == PRIVACY_NAMED)
    session_challenge (session);
  return true;
}

void
subscription_open (Session *session, ClientMessage *message, size_t size)
{
  Privacy privacy = access_judge_filters (&session->access, message->filters);
  Hub *hub = session->hub;

  subscription_close (session, message->type, message->subscription);
  if (!admit (session, message, size, privacy))
    return;

  Subscription *subscription = g_new (Subscription, 1);
  GPtrArray *filters = g_steal_pointer (&message->filters);

  *subscription = (Subscription){
    .type = message->type,
    .id = g_steal_pointer (&message->subscription),
    .session = session,
    .filters = filters,
    .request_bytes = size,
    .query = query_new ((Filter *const *) filters->pdata, filters->len),
    .in_working.data = subscription,
  };
  if (message->type == CLIENT_MESSAGE_NEG_OPEN)
    subscription->reconciliation =
        reconciliation_new (subscription, g_steal_pointer (&message->frame));
  if (privacy != PRIVACY_NONE)
    query_set_accept (subscription->query, access_may_read, &session->access);

  session->request_bytes += size;
  g_hash_table_add (session->subscriptions, subscription);
  set_working (subscription, true);

  if (subscription->type != CLIENT_MESSAGE_REQ)
    return;
  live_add (hub->live, subscription);
  for (unsigned i = 0; hub->settings->read_through && i < filters->len; i++)
    sync_read_through (hub->sync, filters->pdata[i]);
}

bool
subscription_wants (Subscription *subscription, const Event *event)
{
  return filter_list_matches (subscription->filters, event) &&
         access_may_read (event, &subscription->session->access);
}

void
subscription_send (Subscription *subscription, const Event *event)
{
  TRANSPORT_SEND (subscription->session->transport, relay_message_append_event, subscription->id,
                  event);
}

void
subscription_fall_behind (Subscription *subscription)
{
  live_set_following (subscription->session->hub->live, subscription, false);
  set_working (subscription, true);
  session_wake (subscription->session);
}

void
subscription_reconcile (Session *session, const ClientMessage *message)
{
  Subscription *subscription = find (session, CLIENT_MESSAGE_NEG_OPEN, message->subscription);

  if (subscription == NULL)
    session_refuse (session, message, REASON_CLOSED, "there is no such subscription");
  else
    reconciliation_answer (subscription->reconciliation, message->frame);
}

/* NIP-67. If fewer were found than any limit, no limit has held anything back. */
static EoseHint
completeness (const Subscription *subscription)
{
  for (unsigned i = 0; i < subscription->filters->len; i++)
    if (subscription->found >= ((const Filter *) subscription->filters->pdata[i])->limit)
      return EOSE_HINT_NONE;
  return EOSE_HINT_FINISH;
}

static void
start_following (Subscription *subscription)
{
  set_working (subscription, false);
  live_set_following (subscription->session->hub->live, subscription, true);
}

static void
finish_stored (Subscription *subscription, uint64_t last_arrival)
{
  Session *session = subscription->session;

  g_clear_pointer (&subscription->query, query_free);
  if (subscription->type == CLIENT_MESSAGE_REQ) {
    TRANSPORT_SEND (session->transport, relay_message_append_eose, subscription->id,
                    completeness (subscription));
    if (subscription->horizon >= last_arrival)
      start_following (subscription);
  } else if (subscription->type == CLIENT_MESSAGE_COUNT) {
    TRANSPORT_SEND (session->transport, relay_message_append_count, subscription->id,
                    subscription->found);
    g_hash_table_remove (session->subscriptions, subscription);
  } else {
    set_working (subscription, false);
    reconciliation_complete (subscription->reconciliation);
  }
}

static bool
must_yield (const Subscription *subscription, uint64_t events, int64_t deadline)
{
  return transport_get_backlog (subscription->session->transport) >= BACKLOG_STOPS_RESULTS ||
         (events % EVENTS_PER_CLOCK == 0 && g_get_monotonic_time () >= deadline);
}

static bool
take_stored (Subscription *subscription, const Event *event, GError **error)
{
  subscription->found++;
  if (subscription->type == CLIENT_MESSAGE_REQ)
    subscription_send (subscription, event);
  return subscription->reconciliation == NULL ||
         reconciliation_add (subscription->reconciliation, event, error);
}

static bool
read_stored (Subscription *subscription, Snapshot *snapshot, int64_t deadline, GError **error)
{
  uint64_t last_arrival = snapshot_get_stats (snapshot).last_arrival;

  if (!subscription->has_horizon && subscription->type == CLIENT_MESSAGE_COUNT &&
      query_count_at_once (subscription->query, snapshot, &subscription->found)) {
    finish_stored (subscription, last_arrival);
    return true;
  }

  if (!subscription->has_horizon)
    subscription->horizon = last_arrival;
  subscription->has_horizon = true;

  /* After a commit the first step opens every cursor again, which for thousands of values outlasts
   * a slice. The query gets as long again to read, or steady writes would leave it a few events a
   * turn. */
  const Event *event = NULL;
  int64_t start = g_get_monotonic_time ();
  QueryStatus status = query_next (subscription->query, snapshot, &event, error);
  int64_t now = g_get_monotonic_time ();

  deadline = MAX (deadline, now + (now - start));
  for (;; status = query_next (subscription->query, snapshot, &event, error)) {
    switch (status) {
    case QUERY_FOUND:
      if (!take_stored (subscription, event, error))
        return false;
      if (must_yield (subscription, subscription->found, deadline))
        return true;
      break;
    case QUERY_PAUSED:
      if (g_get_monotonic_time () >= deadline)
        return true;
      break;
    case QUERY_DONE:
      finish_stored (subscription, last_arrival);
      return true;
    case QUERY_FAILED:
      return false;
    }
  }
}

typedef struct {
  Subscription *subscription;
  int64_t deadline;
  uint64_t seen;
  bool yielded;
} CatchUp;

static bool
take_arrival (const Event *event, void *data)
{
  CatchUp *walk = data;

  if (subscription_wants (walk->subscription, event))
    subscription_send (walk->subscription, event);
  walk->subscription->horizon = event->arrival;
  walk->yielded = must_yield (walk->subscription, ++walk->seen, walk->deadline);
  return !walk->yielded;
}

static bool
catch_up (Subscription *subscription, Snapshot *snapshot, int64_t deadline, GError **error)
{
  CatchUp walk = { .subscription = subscription, .deadline = deadline };

  if (!snapshot_walk_arrivals (snapshot, subscription->horizon, take_arrival, &walk, error))
    return false;
  if (!walk.yielded) {
    subscription->horizon = snapshot_get_stats (snapshot).last_arrival;
    start_following (subscription);
  }
  return true;
}

void
subscription_work (Subscription *subscription, int64_t deadline)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Snapshot) snapshot = store_snapshot (subscription->session->hub->store, &error);

  set_working (subscription, true);
  if (snapshot == NULL ||
      !(subscription->query != NULL ? read_stored (subscription, snapshot, deadline, &error)
                                    : catch_up (subscription, snapshot, deadline, &error)))
    subscription_fail (subscription, reason_from_error (error), error->message);
}
