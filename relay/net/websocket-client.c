#include "relay/net/websocket-client-private.h"

#include "store/stated-limits.h"

enum {
  /* Liveness is checked once per patience. */
  SILENT_CHECKS_BEFORE_PING = 3,
  SILENT_CHECKS_BEFORE_END = 5,
  /* An oversized message is read and thrown away, but not for ever. */
  DISCARDED_MAX_BYTES = 16 * LIMIT_MESSAGE_BYTES,
};

static void
client_clear (void *data)
{
  WebsocketClient *client = data;
  policy_unref (client->policy);
  g_clear_pointer (&client->url, url_free);
  g_object_unref (client->resolving);
  g_clear_pointer (&client->hop, first_hop_free);
  g_free (client->end_message);
  if (client->incoming != NULL)
    g_string_free (client->incoming, true);
  g_queue_clear_full (&client->outgoing, (GDestroyNotify) g_byte_array_unref);
}

static void
client_unref (void *client)
{
  g_atomic_rc_box_release_full (client, client_clear);
}

static void
set_timer (WebsocketClient *client, unsigned milliseconds, GSourceFunc callback)
{
  g_clear_handle_id (&client->timer, g_source_remove);
  client->timer = g_timeout_add (milliseconds, callback, client);
}

static void
stop (WebsocketClient *client)
{
  client->stage = STAGE_ENDED;
  g_clear_handle_id (&client->timer, g_source_remove);
  g_cancellable_cancel (client->resolving);
  permit_return (&client->permit);
  websocket_socket_drop (client);
}

static int
tell_end (void *data)
{
  WebsocketClient *client = g_atomic_rc_box_acquire (data);
  client->timer = 0;
  client->callbacks->ended (&client->end, client->data);
  client_unref (client);
  return G_SOURCE_REMOVE;
}

G_GNUC_PRINTF (3, 4)
static void
end (WebsocketClient *client, WebsocketEndKind kind, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  client->end_message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  client->end.kind = kind;
  client->end.message = client->end_message;
  stop (client);
  set_timer (client, 0, tell_end);
}

static int
on_deadline (void *data)
{
  WebsocketClient *client = data;
  client->timer = 0;
  websocket_socket_drop (client);
  websocket_client_handle_loss (client, "no answer in time", 0);
  return G_SOURCE_REMOVE;
}

static bool
has_next_address (const WebsocketClient *client)
{
  return client->addresses_tried < client->hop->addresses->len;
}

static void
try_next_address (WebsocketClient *client)
{
  const char *address = client->hop->addresses->pdata[client->addresses_tried++];
  unsigned patience = client->network->patience_ms;
  client->stage = STAGE_CONNECTING;
  client->certificate_fault = NULL;
  set_timer (client, has_next_address (client) ? patience / 2 : patience, on_deadline);

  g_autoptr (GError) error = NULL;
  if (!websocket_socket_open (client, address, &error))
    end (client, WEBSOCKET_END_CONNECT, "%s", error->message);
}

static void
end_unopened (WebsocketClient *client, const char *detail, unsigned http_status)
{
  const Url *proxy = policy_get_proxy (client->policy);
  const char *relay = client->url->authority;
  bool is_connecting = client->stage == STAGE_CONNECTING;
  bool is_securing = client->stage == STAGE_SECURING;

  if (is_connecting && proxy != NULL) {
    end (client, WEBSOCKET_END_PROXY, "cannot connect to the proxy %s", proxy->authority);
  } else if (is_securing && proxy != NULL && client->certificate_fault == NULL) {
    end (client, WEBSOCKET_END_PROXY, "the proxy gave no working connection to %s", relay);
  } else if (is_securing && client->url->secure) {
    end (client, WEBSOCKET_END_TLS, "TLS failed: %s",
         client->certificate_fault != NULL ? client->certificate_fault
                                           : "the handshake did not complete");
  } else if (is_connecting || is_securing) {
    end (client, WEBSOCKET_END_CONNECT, "cannot connect to %s", relay);
  } else if (http_status != 0 && http_status != 101) {
    client->end.http_status = http_status;
    end (client, WEBSOCKET_END_HTTP, "the relay answered HTTP %u", http_status);
  } else {
    end (client, WEBSOCKET_END_CONNECT, "the websocket handshake failed: %s",
         detail != NULL ? detail : "the relay hung up");
  }
}

void
websocket_client_handle_loss (WebsocketClient *client, const char *detail, unsigned http_status)
{
  if (client->stage == STAGE_OPEN)
    end (client, WEBSOCKET_END_DROPPED, "the relay closed the connection");
  else if (http_status == 0 && has_next_address (client))
    try_next_address (client);
  else
    end_unopened (client, detail, http_status);
}

static int
check_liveness (void *data)
{
  WebsocketClient *client = data;
  client->silent_checks = client->paused ? 0 : client->silent_checks + 1;
  if (client->silent_checks == SILENT_CHECKS_BEFORE_PING) {
    client->owes_ping = true;
    websocket_socket_update (client);
  } else if (client->silent_checks == SILENT_CHECKS_BEFORE_END) {
    end (client, WEBSOCKET_END_DROPPED, "the relay has stopped answering");
  }
  return G_SOURCE_CONTINUE;
}

void
websocket_client_handle_open (WebsocketClient *client)
{
  client->stage = STAGE_OPEN;
  set_timer (client, client->network->patience_ms, check_liveness);
  websocket_socket_update (client);
  client->callbacks->opened (client->data);
}

static void
deliver (WebsocketClient *client, Text last_piece)
{
  size_t length = client->incoming_length;
  g_autoptr (GString) joined = g_steal_pointer (&client->incoming);
  client->incoming_length = 0;

  if (length > LIMIT_MESSAGE_BYTES) {
    if (client->callbacks->oversized != NULL)
      client->callbacks->oversized (client->data);
  } else if (length > 0) {
    client->callbacks->received (joined != NULL ? (Text){ joined->str, length } : last_piece,
                                 client->data);
  }
}

void
websocket_client_handle_piece (WebsocketClient *client, Text piece, bool is_last)
{
  client->silent_checks = 0;
  client->incoming_length += piece.length;
  if (client->incoming_length > DISCARDED_MAX_BYTES) {
    end (client, WEBSOCKET_END_DROPPED, "the relay sent a message of over %d MiB",
         DISCARDED_MAX_BYTES >> 20);
    return;
  }

  /* Most messages come in one piece, and are not copied. */
  if (!is_last && client->incoming == NULL)
    client->incoming = g_string_new (NULL);
  if (client->incoming != NULL && client->incoming_length <= LIMIT_MESSAGE_BYTES)
    g_string_append_len (client->incoming, piece.data, (ssize_t) piece.length);

  if (is_last)
    deliver (client, piece);
}

static void
resolve_in_thread (GTask *task, void *source G_GNUC_UNUSED, void *data, GCancellable *cancellable)
{
  const WebsocketClient *client = data;
  GError *error = NULL;
  FirstHop *hop =
      first_hop_resolve (client->policy, client->url, client->permit.named_by, cancellable, &error);
  if (hop != NULL)
    g_task_return_pointer (task, hop, (GDestroyNotify) first_hop_free);
  else
    g_task_return_error (task, error);
}

static void
on_resolved (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *data)
{
  WebsocketClient *client = data;
  if (client->stage == STAGE_ENDED)
    return;

  g_autoptr (GError) error = NULL;
  client->hop = g_task_propagate_pointer (G_TASK (result), &error);
  if (client->hop != NULL)
    try_next_address (client);
  else if (g_error_matches (error, ROOST_ERROR, ROOST_ERROR_DENIED))
    end (client, WEBSOCKET_END_DENIED, "%s", error->message);
  else
    end (client,
         policy_get_proxy (client->policy) != NULL ? WEBSOCKET_END_PROXY : WEBSOCKET_END_DNS, "%s",
         error->message);
}

static void
on_revoked (void *client)
{
  end (client, WEBSOCKET_END_DROPPED, "the network settings have changed");
}

WebsocketClient *
websocket_client_new (Network *network, const char *url, NamedBy named_by,
                      const WebsocketCallbacks *callbacks, void *data)
{
  g_autoptr (GError) error = NULL;
  WebsocketClient *client = g_atomic_rc_box_new (WebsocketClient);
  *client = (WebsocketClient){
    .network = network,
    .policy = policy_ref (network->policy),
    .url = url_parse (url, URL_RELAY, &error),
    .callbacks = callbacks,
    .data = data,
    .resolving = g_cancellable_new (),
  };
  if (client->url == NULL) {
    end (client, WEBSOCKET_END_DENIED, "%s", error->message);
    return client;
  }

  client->permit = (Permit){ .url = client->url, named_by, on_revoked, client };
  permit_take (&client->permit, network);

  g_autoptr (GTask) task = g_task_new (NULL, client->resolving, on_resolved, client);
  g_task_set_task_data (task, g_atomic_rc_box_acquire (client), client_unref);
  g_task_run_in_thread (task, resolve_in_thread);
  return client;
}

void
websocket_client_free (WebsocketClient *client)
{
  stop (client);
  client_unref (client);
}

bool
websocket_client_send (WebsocketClient *client, Text message)
{
  if (client->stage == STAGE_ENDED || message.length > LIMIT_MESSAGE_BYTES - client->outgoing_bytes)
    return false;

  GByteArray *framed = g_byte_array_sized_new (LWS_PRE + message.length);
  g_byte_array_set_size (framed, LWS_PRE);
  g_byte_array_append (framed, (const uint8_t *) message.data, (unsigned) message.length);
  g_queue_push_tail (&client->outgoing, framed);
  client->outgoing_bytes += message.length;

  if (client->stage == STAGE_OPEN)
    websocket_socket_update (client);
  return true;
}

void
websocket_client_set_paused (WebsocketClient *client, bool paused)
{
  bool has_changed = client->paused != paused;
  client->paused = paused;
  if (has_changed && client->stage == STAGE_OPEN)
    websocket_socket_update (client);
}
