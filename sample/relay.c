#include "sample/relay.h"

#include "relay/server/listener.h"
#include "relay/wire/client-message.h"
#include "relay/wire/relay-message.h"
#include "sample/pictures.h"

struct SampleRelay {
  const Script *script;
  Listener *listener;
  GPtrArray *events; /* in NIP-01 order */
  GPtrArray *guests;
};

typedef struct {
  SampleRelay *relay;
  Websocket *socket;
  GHashTable *subscriptions; /* from its name to its filters */
} Guest;

static void
send_event (Guest *guest, const char *subscription, const Event *event)
{
  relay_message_append_event (websocket_begin_message (guest->socket), subscription, event);
  websocket_end_message (guest->socket);
}

/* @matched, unless NULL, counts for each filter how much of its limit is used. */
static bool
is_wanted (const GPtrArray *filters, const Event *event, uint64_t *matched)
{
  bool wanted = false;
  for (size_t i = 0; i < filters->len; i++) {
    const Filter *filter = filters->pdata[i];
    if (filter_matches (filter, event) && (matched == NULL || matched[i]++ < filter->limit))
      wanted = true;
  }
  return wanted;
}

static void
subscribe (Guest *guest, const char *subscription, GPtrArray *filters)
{
  const GPtrArray *events = guest->relay->events;
  g_autofree uint64_t *matched = g_new0 (uint64_t, filters->len);
  for (size_t i = 0; i < events->len; i++)
    if (is_wanted (filters, events->pdata[i], matched))
      send_event (guest, subscription, events->pdata[i]);

  relay_message_append_eose (websocket_begin_message (guest->socket), subscription, EOSE_HINT_NONE);
  websocket_end_message (guest->socket);
  g_hash_table_insert (guest->subscriptions, g_strdup (subscription), g_ptr_array_ref (filters));
}

static void
refuse (Guest *guest, const ClientMessage *message, Reason reason, const char *detail)
{
  client_message_append_refusal (websocket_begin_message (guest->socket), message, reason, detail);
  websocket_end_message (guest->socket);
}

static void
on_received (void *client, Text text)
{
  Guest *guest = client;
  g_autoptr (GError) error = NULL;
  g_auto (ClientMessage) message = { 0 };
  if (text.data == NULL)
    refuse (guest, &message, REASON_INVALID, "the message is too long");
  else if (!client_message_parse (text, &message, &error))
    refuse (guest, &message, reason_from_error (error), error->message);
  else if (message.type == CLIENT_MESSAGE_REQ)
    subscribe (guest, message.subscription, message.filters);
  else if (message.type == CLIENT_MESSAGE_CLOSE)
    g_hash_table_remove (guest->subscriptions, message.subscription);
  else if (message.type != CLIENT_MESSAGE_NEG_CLOSE)
    refuse (guest, &message, REASON_UNSUPPORTED, "the sample relay only answers REQ");
  websocket_flush (guest->socket);
}

static void *
on_opened (Websocket *socket, void *data)
{
  Guest *guest = g_new (Guest, 1);
  guest->relay = data;
  guest->socket = socket;
  guest->subscriptions =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  g_ptr_array_add (guest->relay->guests, guest);
  return guest;
}

static void
on_closed (void *client)
{
  Guest *guest = client;
  g_ptr_array_remove (guest->relay->guests, guest);
  g_hash_table_unref (guest->subscriptions);
  g_free (guest);
}

static void
describe (GString *out, G_GNUC_UNUSED void *data)
{
  g_string_append (out, "{\"name\":\"Roost sample\",\"description\":\"Made-up people and posts.\","
                        "\"supported_nips\":[1,11]}");
}

static GBytes *
find_image (const char *path, void *data)
{
  const SampleRelay *relay = data;
  return picture_draw (relay->script, path);
}

SampleRelay *
sample_relay_new (const Script *script, GError **error)
{
  static const ListenerHandlers handlers = {
    .opened = on_opened,
    .received = on_received,
    .closed = on_closed,
    .describe = describe,
    .find_image = find_image,
  };
  SampleRelay *relay = g_new (SampleRelay, 1);
  relay->script = script;
  relay->events = event_list_new ();
  relay->guests = g_ptr_array_new ();
  relay->listener = listener_new ("127.0.0.1", 0, &handlers, relay, error);
  if (relay->listener == NULL)
    g_clear_pointer (&relay, sample_relay_free);
  return relay;
}

void
sample_relay_free (SampleRelay *relay)
{
  g_clear_pointer (&relay->listener, listener_free);
  g_ptr_array_unref (relay->guests);
  g_ptr_array_unref (relay->events);
  g_free (relay);
}

uint16_t
sample_relay_get_port (const SampleRelay *relay)
{
  return listener_get_port (relay->listener);
}

const char *
sample_relay_get_url (const SampleRelay *relay)
{
  return listener_get_urls (relay->listener)[0];
}

void
sample_relay_publish (SampleRelay *relay, Event *event)
{
  EventPosition position = event_position (event);
  unsigned place = 0;
  for (; place < relay->events->len; place++) {
    EventPosition other = event_position (relay->events->pdata[place]);
    if (event_position_compare (&position, &other) < 0)
      break;
  }
  g_ptr_array_insert (relay->events, (int) place, event);

  for (size_t i = 0; i < relay->guests->len; i++) {
    Guest *guest = relay->guests->pdata[i];
    GHashTableIter subscriptions;
    void *name = NULL, *filters = NULL;
    g_hash_table_iter_init (&subscriptions, guest->subscriptions);
    while (g_hash_table_iter_next (&subscriptions, &name, &filters))
      if (is_wanted (filters, event, NULL))
        send_event (guest, name, event);
    websocket_flush (guest->socket);
  }
}
