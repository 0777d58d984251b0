#include "daemon/session/websocket-server.h"

#include "daemon/session/session.h"
#include "store/event/json-string.h"
#include "store/stated-limits.h"
#include "store/system/unix-time.h"

#define MAX_REFUSED_ORIGINS 32

struct WebsocketServer {
  Hub *hub;
  Settings *settings; /* NULL at first */
  Listener *listener; /* NULL while it is off */
  GPtrArray *refused; /* Refusal, the latest last */
};

typedef struct {
  char *origin;
  uint64_t count;
  int64_t last;
} Refusal;

static void
refusal_free (void *data)
{
  Refusal *refusal = data;

  g_free (refusal->origin);
  g_free (refusal);
}

static gboolean
refusal_is_of (const void *refusal, const void *origin)
{
  return g_str_equal (((const Refusal *) refusal)->origin, origin);
}

static bool
contains (GPtrArray *list, const char *item)
{
  return g_ptr_array_find_with_equal_func (list, item, g_str_equal, NULL);
}

static void
note_refusal (WebsocketServer *server, const char *origin)
{
  Refusal *refusal = NULL;
  unsigned index = 0;

  if (g_ptr_array_find_with_equal_func (server->refused, origin, refusal_is_of, &index)) {
    refusal = g_ptr_array_steal_index (server->refused, index);
  } else {
    g_message ("refused a web page from %s, which is not in the allow-origin setting", origin);
    refusal = g_new0 (Refusal, 1);
    refusal->origin = g_strdup (origin);
  }

  refusal->count++;
  refusal->last = unix_time_now ();
  g_ptr_array_add (server->refused, refusal);
  if (server->refused->len > MAX_REFUSED_ORIGINS)
    g_ptr_array_remove_index (server->refused, 0);
}

static bool
allows_origin (const char *origin, void *data)
{
  WebsocketServer *server = data;
  bool is_allowed = contains (server->settings->allowed_origins, origin);

  if (!is_allowed)
    note_refusal (server, origin);
  return is_allowed;
}

static bool
allows_host (const char *host, void *data)
{
  return contains (((WebsocketServer *) data)->settings->allowed_hosts, host);
}

static void
describe (GString *out, void *data)
{
  WebsocketServer *server = data;
  bool is_exposed = !listener_is_loopback (server->listener);
  json_t *limits =
      json_pack ("{si si si si si si si sb sb sb}", "max_message_length", LIMIT_MESSAGE_BYTES,
                 "max_event_length", LIMIT_EVENT_BYTES, "max_subscriptions", LIMIT_SUBSCRIPTIONS,
                 "max_filters", LIMIT_REQUEST_FILTERS, "max_filter_values", LIMIT_FILTER_VALUES,
                 "max_subid_length", LIMIT_SUBSCRIPTION_ID_CHARACTERS, "created_at_upper_limit",
                 LIMIT_FUTURE_SECONDS, "auth_required", false, "payment_required", false,
                 "restricted_writes", access_restricts_writes (is_exposed, server->settings));
  g_autoptr (json_t) document =
      json_pack ("{ss ss ss s[iiiiiiiiiii] so}", "name", "Roost", "description",
                 "A personal cache of Nostr events.", "version", ROOST_VERSION, "supported_nips", 1,
                 9, 11, 40, 42, 45, 50, 62, 67, 70, 77, "limitation", limits);
  g_autofree char *text = json_dumps (document, JSON_COMPACT);

  g_string_append (out, text);
}

static void *
on_opened (Websocket *socket, void *data)
{
  WebsocketServer *server = data;

  return session_new (server->hub, (Transport){ .websocket = socket },
                      !listener_is_loopback (server->listener));
}

static void
on_closed (void *session)
{
  session_free (session);
}

WebsocketServer *
websocket_server_new (Hub *hub)
{
  WebsocketServer *server = g_new (WebsocketServer, 1);

  *server =
      (WebsocketServer){ .hub = hub, .refused = g_ptr_array_new_with_free_func (refusal_free) };
  return server;
}

void
websocket_server_free (WebsocketServer *server)
{
  g_clear_pointer (&server->listener, listener_free);
  g_clear_pointer (&server->settings, settings_unref);
  g_ptr_array_unref (server->refused);
  g_free (server);
}

static bool
contains_all (GPtrArray *list, const GPtrArray *items)
{
  for (unsigned i = 0; i < items->len; i++)
    if (!contains (list, items->pdata[i]))
      return false;
  return true;
}

static bool
same_address (const ListenAddress *a, const ListenAddress *b)
{
  return a != NULL && b != NULL && a->port == b->port && g_strcmp0 (a->host, b->host) == 0;
}

static bool
start_listening (WebsocketServer *server, const ListenAddress *address, GError **error)
{
  static const ListenerHandlers handlers = {
    .opened = on_opened,
    .received = session_receive,
    .drained = session_drained,
    .closed = on_closed,
    .allows_origin = allows_origin,
    .allows_host = allows_host,
    .describe = describe,
  };

  server->listener = listener_new (address->host, address->port, &handlers, server, error);
  if (server->listener == NULL)
    return false;

  g_autofree char *urls = g_strjoinv (" and ", (char **) listener_get_urls (server->listener));
  g_message ("listening on %s%s", urls,
             listener_is_loopback (server->listener) ? "" : ", where other machines can read");
  return true;
}

bool
websocket_server_configure (WebsocketServer *server, Settings *settings, GError **error)
{
  g_autoptr (Settings) old = server->settings;

  server->settings = settings_ref (settings);
  for (unsigned i = server->refused->len; i-- > 0;)
    if (contains (settings->allowed_origins, ((Refusal *) server->refused->pdata[i])->origin))
      g_ptr_array_remove_index (server->refused, i);

  if (server->listener == NULL || !same_address (old->listen, settings->listen)) {
    g_clear_pointer (&server->listener, listener_free);
    return settings->listen == NULL || start_listening (server, settings->listen, error);
  }

  /* Those who are still welcome come back by themselves. */
  if (!contains_all (settings->allowed_origins, old->allowed_origins) ||
      !contains_all (settings->allowed_hosts, old->allowed_hosts))
    hub_close_websockets (server->hub);
  return true;
}

json_t *
websocket_server_get_status (const WebsocketServer *server)
{
  if (server->listener == NULL)
    return json_null ();

  json_t *urls = json_array ();
  json_t *refused = json_array ();

  for (const char *const *url = listener_get_urls (server->listener); *url != NULL; url++)
    json_array_append_new (urls, json_string (*url));
  for (unsigned i = server->refused->len; i-- > 0;) {
    const Refusal *refusal = server->refused->pdata[i];

    json_array_append_new (refused, json_pack ("{ss sI sI}", "origin", refusal->origin, "count",
                                               (json_int_t) refusal->count, "last",
                                               (json_int_t) refusal->last));
  }
  return json_pack ("{so so}", "urls", urls, "refused_origins", refused);
}
