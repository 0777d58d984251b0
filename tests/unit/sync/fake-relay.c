#include "relay/wire/relay-message.h"
#include "tests/unit/sync/simulation.h"

#define STRANGER 9999

FakeRelay *
fake_relay_new (Simulation *simulation, Habits habits)
{
  FakeRelay *relay = g_new (FakeRelay, 1);
  *relay = (FakeRelay){
    .simulation = simulation,
    .url = g_strdup_printf ("wss://relay%u.invalid", simulation->relays->len),
    .habits = habits,
    .events = g_ptr_array_new (),
    .subscriptions =
        g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref),
  };
  g_ptr_array_add (simulation->relays, relay);
  return relay;
}

void
fake_relay_free (FakeRelay *relay)
{
  g_clear_pointer (&relay->set, negentropy_set_free);
  g_hash_table_unref (relay->subscriptions);
  g_ptr_array_unref (relay->events);
  g_free (relay->url);
  g_free (relay);
}

static void
say (FakeRelay *relay, GString *message)
{
  if (relay->channel != NULL)
    simulation_deliver (relay->channel, message);
  else
    g_string_free (message, true);
}

static void
send_event (FakeRelay *relay, const char *subscription, const Event *event)
{
  if (relay->channel == NULL)
    return;
  GString *message = g_string_new (NULL);
  relay_message_append_event (message, subscription, event);
  say (relay, message);
  relay->events_sent++;
  if (++relay->sent_on_connection == relay->habits.drops_at)
    simulation_cut (relay->channel);
}

Event *
fake_relay_store (FakeRelay *relay, Event *event)
{
  EventPosition position = event_position (event);
  unsigned low = 0;
  for (unsigned high = relay->events->len; low < high;) {
    unsigned middle = (low + high) / 2;
    EventPosition other = event_position (relay->events->pdata[middle]);
    if (event_position_compare (&other, &position) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  g_ptr_array_insert (relay->events, (int) low, event);
  return event;
}

Event *
fake_relay_publish (FakeRelay *relay, Event *event)
{
  g_autofree const char **names =
      (const char **) g_hash_table_get_keys_as_array (relay->subscriptions, NULL);
  for (size_t i = 0; names[i] != NULL && relay->channel != NULL; i++) {
    const GPtrArray *filters = g_hash_table_lookup (relay->subscriptions, names[i]);
    bool matches = false;
    for (unsigned j = 0; j < filters->len; j++)
      matches |= filter_matches (filters->pdata[j], event);
    if (matches)
      send_event (relay, names[i], event);
  }
  return fake_relay_store (relay, event);
}

void
fake_relay_fill (FakeRelay *relay, unsigned person, unsigned count, int64_t youngest,
                 int64_t oldest)
{
  for (unsigned i = 0; i < count; i++) {
    int64_t age = g_test_rand_int_range ((int32_t) youngest, (int32_t) oldest + 1);
    fake_relay_store (relay,
                      simulation_event (relay->simulation, KIND_NOTE, person, age, "", NULL));
  }
}

void
fake_relay_connected (FakeRelay *relay, Channel *channel)
{
  relay->channel = channel;
  relay->authenticated = false;
  relay->sent_on_connection = 0;
  if (relay->habits.auth) {
    GString *message = g_string_new (NULL);
    relay_message_append_auth (message, "challenge");
    say (relay, message);
  }
}

void
fake_relay_disconnected (FakeRelay *relay)
{
  relay->channel = NULL;
  g_hash_table_remove_all (relay->subscriptions);
}

static void
send_forgery (FakeRelay *relay, const char *subscription, const Filter *filter, int64_t time)
{
  Event *event = simulation_event (relay->simulation, KIND_NOTE, 0, 0, FORGED, NULL);
  event->created_at = time;
  if (filter->authors != NULL)
    event->pubkey = filter->authors->items[0];
  send_event (relay, subscription, event);
}

/* Returns whether there is more. */
static bool
send_page (FakeRelay *relay, const char *subscription, const Filter *asked)
{
  const Habits *habits = &relay->habits;
  uint64_t left = MIN (asked->limit, habits->clamp != 0 ? habits->clamp : 500);
  g_autoptr (Filter) filter = filter_copy (asked);
  if (habits->ignores_until)
    filter->until = INT64_MAX;

  if (habits->forges && left > 0)
    send_forgery (relay, subscription, filter, filter->since);
  for (uint64_t i = 0; habits->only_forges && i < MIN (left, 50); i++)
    send_forgery (relay, subscription, filter, filter->until - 1);
  if (habits->strays)
    send_event (relay, subscription,
                simulation_event (relay->simulation, 9, STRANGER, 0, "", NULL));

  for (unsigned i = 0; i < relay->events->len; i++) {
    if (!filter_matches (filter, relay->events->pdata[i]))
      continue;
    if (left-- == 0)
      return true;
    send_event (relay, subscription, relay->events->pdata[i]);
  }
  return false;
}

static GString *
find_objection (FakeRelay *relay, const ClientMessage *request)
{
  const Habits *habits = &relay->habits;
  g_autoptr (GString) message = g_string_new (NULL);
  if (relay->simulation->now - relay->minute_began >= MINUTES (1)) {
    relay->minute_began = relay->simulation->now;
    relay->recent_filters = 0;
  }

  if (habits->most_subscriptions != 0 &&
      g_hash_table_size (relay->subscriptions) >= habits->most_subscriptions)
    relay_message_append_notice (message, REASON_NONE, "ERROR: too many concurrent REQs");
  else if (habits->auth && !relay->authenticated)
    client_message_append_refusal (message, request, REASON_NONE, "ERROR: auth-required: who?");
  else if (habits->refuses_all)
    client_message_append_refusal (message, request, REASON_RESTRICTED, "members\x1b only");
  else if (habits->filters_a_minute != 0 &&
           (relay->recent_filters += request->filters->len) > habits->filters_a_minute)
    client_message_append_refusal (message, request, REASON_RATE_LIMITED, "wait");
  return message->len > 0 ? g_steal_pointer (&message) : NULL;
}

static void
answer_request (FakeRelay *relay, ClientMessage *request)
{
  relay->requests++;
  g_assert_cmpuint (request->filters->len, <=, 3);
  g_assert_false (g_hash_table_contains (relay->subscriptions, request->subscription));

  GString *objection = find_objection (relay, request);
  if (objection != NULL) {
    relay->refusals++;
    say (relay, objection);
    return;
  }
  g_hash_table_insert (relay->subscriptions, g_strdup (request->subscription),
                       g_ptr_array_ref (request->filters));
  g_assert_cmpuint (g_hash_table_size (relay->subscriptions), <=, 8);

  bool more = false;
  for (unsigned i = 0; i < request->filters->len; i++) {
    const Filter *filter = request->filters->pdata[i];
    g_assert_true (filter->limit != FILTER_NO_LIMIT);
    g_assert_true (filter->authors == NULL || filter->authors->count <= 250);
    more |= send_page (relay, request->subscription, filter);
  }
  if (relay->habits.omits_eose)
    return;
  GString *message = g_string_new (NULL);
  EoseHint hint = more ? EOSE_HINT_MORE : EOSE_HINT_FINISH;
  relay_message_append_eose (message, request->subscription,
                             relay->habits.hints ? hint : EOSE_HINT_NONE);
  say (relay, message);
}

static void
reconcile (FakeRelay *relay, const ClientMessage *request)
{
  relay->reconciliations += request->type == CLIENT_MESSAGE_NEG_OPEN;
  if (!relay->habits.nip77)
    return;

  if (request->type == CLIENT_MESSAGE_NEG_OPEN) {
    g_clear_pointer (&relay->set, negentropy_set_free);
    relay->set = negentropy_set_new ();
    for (unsigned i = 0; i < relay->events->len; i++) {
      const Event *event = relay->events->pdata[i];
      if (filter_matches (request->filters->pdata[0], event))
        negentropy_set_add (relay->set, event->created_at, &event->id);
    }
    negentropy_set_seal (relay->set);
  }
  g_autoptr (GBytes) frame =
      negentropy_answer (relay->set, request->frame, NEGENTROPY_FRAME_LIMIT, NULL);
  GString *message = g_string_new (NULL);
  relay_message_append_neg_msg (message, request->subscription, frame);
  say (relay, message);
}

void
fake_relay_receive (FakeRelay *relay, Text text)
{
  g_auto (ClientMessage) request = { 0 };
  g_assert_true (client_message_parse (text, &request, NULL));
  if (relay->habits.mute)
    return;

  if (request.type == CLIENT_MESSAGE_REQ) {
    answer_request (relay, &request);
  } else if (request.type == CLIENT_MESSAGE_CLOSE) {
    g_hash_table_remove (relay->subscriptions, request.subscription);
  } else if (request.type == CLIENT_MESSAGE_AUTH) {
    GString *message = g_string_new (NULL);
    relay->authenticated = true;
    relay_message_append_ok (message, &request.event->id, true, REASON_NONE, "");
    say (relay, message);
  } else if (request.type != CLIENT_MESSAGE_NEG_CLOSE) {
    reconcile (relay, &request);
  }
}
