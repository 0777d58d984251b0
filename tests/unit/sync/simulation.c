#include "tests/unit/sync/simulation.h"

#include <stdlib.h>

#include "relay/sync/link/link.h"
#include "store/event/event-builder.h"

#define EPOCH ((int64_t) 1800000000)
#define LATENCY 40
#define CHECK_TIME 250

typedef struct {
  Millis when;
  uint64_t number;
  void (*func) (void *data);
  void *data;
  GDestroyNotify destroy;
} Action;

struct Channel {
  Simulation *simulation;
  Link *link; /* NULL once freed */
  FakeRelay *relay;
  unsigned connection; /* goes up whenever one ends, which voids what was under way */
  bool connected;
};

/* Something that happens to a channel later. */
typedef struct {
  Channel *channel;
  unsigned connection;
  GString *text;
  Event *event;
  Filter *filter;
  uint64_t tag;
} Parcel;

static int
compare_actions (const void *a, const void *b, void *data G_GNUC_UNUSED)
{
  const Action *left = a, *right = b;
  if (left->when != right->when)
    return left->when < right->when ? -1 : 1;
  return left->number < right->number ? -1 : 1;
}

static void
action_free (void *data)
{
  Action *action = data;
  action->destroy (action->data);
  g_free (action);
}

void
simulation_later (Simulation *simulation, Millis delay, void (*func) (void *), void *data,
                  GDestroyNotify destroy)
{
  Action *action = g_new (Action, 1);
  *action = (Action){ simulation->now + delay, ++simulation->last_action, func, data, destroy };
  g_sequence_insert_sorted (simulation->agenda, action, compare_actions, NULL);
}

static void
parcel_free (void *data)
{
  Parcel *parcel = data;
  if (parcel->text != NULL)
    g_string_free (parcel->text, true);
  g_clear_pointer (&parcel->event, event_free);
  g_clear_pointer (&parcel->filter, filter_unref);
  g_rc_box_release (parcel->channel);
  g_free (parcel);
}

static void
post (Channel *channel, Millis delay, void (*func) (void *), Parcel parcel)
{
  parcel.channel = g_rc_box_acquire (channel);
  parcel.connection = channel->connection;
  simulation_later (channel->simulation, delay, func, g_memdup2 (&parcel, sizeof parcel),
                    parcel_free);
}

static bool
is_current (const Parcel *parcel)
{
  return parcel->connection == parcel->channel->connection;
}

static void
arrive_here (void *data)
{
  Parcel *parcel = data;
  if (is_current (parcel))
    link_received (parcel->channel->link, (Text){ parcel->text->str, parcel->text->len });
}

static void
arrive_there (void *data)
{
  Parcel *parcel = data;
  if (is_current (parcel) && parcel->channel->relay->channel == parcel->channel)
    fake_relay_receive (parcel->channel->relay, (Text){ parcel->text->str, parcel->text->len });
}

static void
end_connection (void *data)
{
  Parcel *parcel = data;
  if (is_current (parcel))
    link_ended (parcel->channel->link,
                &(WebsocketEnd){ WEBSOCKET_END_DROPPED, 0, "no connection" });
}

static void
open_connection (void *data)
{
  Parcel *parcel = data;
  Channel *channel = parcel->channel;
  if (!is_current (parcel))
    return;
  channel->relay->connections++;
  if (channel->relay->habits.dead) {
    end_connection (parcel);
    return;
  }
  link_opened (channel->link);
  fake_relay_connected (channel->relay, channel);
}

void
simulation_deliver (Channel *channel, GString *message)
{
  post (channel, LATENCY, arrive_here, (Parcel){ .text = message });
}

void
simulation_cut (Channel *channel)
{
  fake_relay_disconnected (channel->relay);
  post (channel, LATENCY, end_connection, (Parcel){ 0 });
}

static void
check (void *data)
{
  Parcel *parcel = data;
  Simulation *simulation = parcel->channel->simulation;
  const Event *event = parcel->event;
  StoreOutcome outcome = STORE_DUPLICATE;
  if (parcel->channel->link == NULL)
    return;

  if (g_str_equal (event->body, FORGED)) {
    event = NULL;
  } else if (g_str_equal (event->body, DECLINED)) {
    outcome = STORE_DELETED;
  } else if (!simulation_holds (simulation, event)) {
    outcome = STORE_ADDED;
    g_hash_table_insert (simulation->store, &parcel->event->id, parcel->event);
    parcel->event = NULL;
    if (simulation->context != NULL)
      context_examine (simulation->context, event);
  }
  link_checked (parcel->channel->link, parcel->tag, event, outcome);
}

static void
list (void *data)
{
  Parcel *parcel = data;
  if (parcel->channel->link == NULL)
    return;

  NegentropySet *set = negentropy_set_new ();
  GHashTableIter iter;
  void *event;
  for (g_hash_table_iter_init (&iter, parcel->channel->simulation->store);
       g_hash_table_iter_next (&iter, NULL, &event);)
    if (filter_matches (parcel->filter, event))
      negentropy_set_add (set, ((Event *) event)->created_at, &((Event *) event)->id);
  negentropy_set_seal (set);
  link_listed (parcel->channel->link, parcel->tag, set);
}

static Channel *
channel_new (SyncIo *io, Link *link, const char *url)
{
  Simulation *simulation = (Simulation *) io;
  Channel *channel = g_rc_box_new (Channel);
  *channel = (Channel){ .simulation = simulation, .link = link };
  for (unsigned i = 0; i < simulation->relays->len; i++)
    if (g_str_equal (((FakeRelay *) simulation->relays->pdata[i])->url, url))
      channel->relay = simulation->relays->pdata[i];
  g_assert_nonnull (channel->relay);
  return channel;
}

static void
channel_free (Channel *channel)
{
  channel->link = NULL;
  g_rc_box_release (channel);
}

static void
channel_connect (Channel *channel, NamedBy named_by G_GNUC_UNUSED)
{
  Simulation *simulation = channel->simulation;
  g_assert_false (channel->connected);
  channel->connected = true;
  simulation->connections++;
  simulation->most_connections = MAX (simulation->most_connections, simulation->connections);
  post (channel, channel->relay->habits.dead ? SECONDS (3) : 3 * LATENCY, open_connection,
        (Parcel){ 0 });
}

static void
channel_disconnect (Channel *channel)
{
  g_assert_true (channel->connected);
  channel->connected = false;
  channel->connection++;
  channel->simulation->connections--;
  fake_relay_disconnected (channel->relay);
}

static void
channel_send (Channel *channel, Text message)
{
  g_assert_true (channel->connected);
  g_assert_cmpuint (message.length, <=, 64 * 1024);
  post (channel, LATENCY, arrive_there,
        (Parcel){ .text = g_string_new_len (message.data, (gssize) message.length) });
}

static void
channel_ignore (Channel *channel G_GNUC_UNUSED, bool value G_GNUC_UNUSED)
{
}

static void
channel_submit (Channel *channel, Event *event, uint64_t tag)
{
  post (channel, CHECK_TIME, check, (Parcel){ .event = event, .tag = tag });
}

static void
channel_list_held (Channel *channel, Filter *filter, uint64_t tag)
{
  post (channel, CHECK_TIME, list, (Parcel){ .filter = filter_ref (filter), .tag = tag });
}

static void
channel_describe (Channel *channel G_GNUC_UNUSED)
{
}

static Millis
now (SyncIo *io)
{
  return ((Simulation *) io)->now;
}

static int64_t
unix_time (SyncIo *io)
{
  return EPOCH + (now (io) + ((Simulation *) io)->slept) / SECONDS (1);
}

static double
draw (SyncIo *io G_GNUC_UNUSED)
{
  return g_test_rand_double ();
}

static void
wake_at (SyncIo *io, Millis when)
{
  ((Simulation *) io)->tick_at = when;
}

static bool
may_contact (SyncIo *io G_GNUC_UNUSED, const char *url G_GNUC_UNUSED,
             NamedBy named_by G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
  return true;
}

static int
is_pointed_to (void *id G_GNUC_UNUSED, void *event, void *pointer)
{
  return pointer_matches (pointer, event);
}

static bool
holds (SyncIo *io, const Pointer *pointer)
{
  GHashTable *store = ((Simulation *) io)->store;
  if (pointer->type == POINTER_EVENT)
    return g_hash_table_contains (store, &pointer->id);
  return g_hash_table_find (store, is_pointed_to, (Pointer *) pointer) != NULL;
}

static bool
sign (SyncIo *io G_GNUC_UNUSED, Event *event)
{
  return event_sign (event, test_key (0)) != NULL;
}

Simulation *
simulation_new (void)
{
  Simulation *simulation = g_new (Simulation, 1);
  *simulation = (Simulation){
    .io = { now, unix_time, draw, wake_at, may_contact, holds, sign, channel_new, channel_free,
            channel_connect, channel_disconnect, channel_send, channel_ignore, channel_submit,
            channel_ignore, channel_list_held, channel_describe },
    .now = SECONDS (1),
    .store = g_hash_table_new_full (bytes32_table_hash, bytes32_table_equal, NULL,
                                    (GDestroyNotify) event_free),
    .events = event_list_new (),
    .relays = g_ptr_array_new_with_free_func ((GDestroyNotify) fake_relay_free),
    .agenda = g_sequence_new (NULL),
    .tick_at = MILLIS_NEVER,
  };
  simulation->puller = puller_new (&simulation->io);
  return simulation;
}

static void
free_each_action (void *action, void *data G_GNUC_UNUSED)
{
  action_free (action);
}

void
simulation_free (Simulation *simulation)
{
  puller_free (simulation->puller);
  g_clear_pointer (&simulation->context, context_free);
  g_sequence_foreach (simulation->agenda, free_each_action, NULL);
  g_sequence_free (simulation->agenda);
  g_ptr_array_unref (simulation->relays);
  g_ptr_array_unref (simulation->events);
  g_hash_table_unref (simulation->store);
  g_free (simulation);
}

int64_t
simulation_time (Simulation *simulation)
{
  return unix_time (&simulation->io);
}

/* False if nothing happens until @end. */
static bool
step (Simulation *simulation, Millis end)
{
  GSequenceIter *first = g_sequence_get_begin_iter (simulation->agenda);
  Action *action = g_sequence_iter_is_end (first) ? NULL : g_sequence_get (first);
  Millis tick_at = MAX (simulation->tick_at, simulation->now);

  if (action != NULL && action->when <= MIN (tick_at, end)) {
    simulation->now = action->when;
    g_sequence_remove (first);
    action->func (action->data);
    action_free (action);
    return true;
  }
  Millis retry_at =
      simulation->context != NULL ? context_send (simulation->context, false) : MILLIS_NEVER;
  tick_at = MAX (MIN (simulation->tick_at, retry_at), simulation->now);
  if (tick_at > end)
    return false;

  simulation->now = tick_at;
  simulation->tick_at = MILLIS_NEVER;
  g_assert_cmpuint (++simulation->ticks, <, 1000000);
  puller_tick (simulation->puller);
  return true;
}

void
simulation_run (Simulation *simulation, Millis duration)
{
  Millis end = simulation->now + duration;
  while (step (simulation, end))
    continue;
  simulation->now = end;
}

Millis
simulation_settle (Simulation *simulation, Millis limit)
{
  Millis start = simulation->now;
  do {
    simulation_run (simulation, 500);
    g_assert_cmpint (simulation->now - start, <=, limit);
  } while (!puller_is_settled (simulation->puller) ||
           (simulation->context != NULL && !context_is_idle (simulation->context)));
  return simulation->now - start;
}

void
simulation_restart (Simulation *simulation)
{
  g_autoptr (Puller) old = simulation->puller;
  puller_stop (old);
  simulation_run (simulation, CHECK_TIME);
  simulation->puller = puller_new (&simulation->io);

  const GPtrArray *peers = puller_get_peers (old);
  for (unsigned i = 0; i < peers->len; i++) {
    Peer *peer = peers->pdata[i];
    char *saved = peer_save (peer, true);
    g_assert_true (
        peer_load (puller_get_peer (simulation->puller, peer->url), text_of (saved), NULL));
    free (saved);
  }
}

Pubkey
person_key (unsigned number)
{
  Pubkey key = { { 1, (uint8_t) (number >> 8), (uint8_t) number } };
  memcpy (key.bytes + 28, &number, sizeof number);
  return key;
}

Event *
simulation_event (Simulation *simulation, uint16_t kind, unsigned person, int64_t age,
                  const char *content, const char *tags)
{
  Pubkey key = person_key (person);
  Event *event = event_new (kind, simulation_time (simulation) - age, &key, tags, content);
  for (size_t i = 0; i < sizeof event->id.bytes; i += 4)
    memcpy (event->id.bytes + i, &(int32_t){ g_test_rand_int () }, 4);
  g_ptr_array_add (simulation->events, event);
  return event;
}

bool
simulation_holds (const Simulation *simulation, const Event *event)
{
  return g_hash_table_contains (simulation->store, &event->id);
}

unsigned
simulation_count_missing (const Simulation *simulation, const FakeRelay *relay)
{
  unsigned missing = 0;
  for (unsigned i = 0; i < relay->events->len; i++)
    missing += !simulation_holds (simulation, relay->events->pdata[i]);
  return missing;
}

Wishes *
wishes_following (unsigned people, const FakeRelay *relay)
{
  Wishes *wishes = wishes_new ();
  wishes->reach.history_seconds = 30 * DAY_SECONDS;
  for (unsigned i = 0; i < people; i++) {
    Pubkey key = person_key (i);
    g_ptr_array_add (wishes->people, person_new (&key, NULL));
  }
  if (relay != NULL)
    url_list_add (wishes->configured, text_of (relay->url));
  return wishes;
}

Person *
wishes_person (const Wishes *wishes, unsigned number)
{
  return wishes->people->pdata[number];
}
