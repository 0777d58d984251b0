#include "relay/net/websocket-client-private.h"

#include <openssl/x509_vfy.h>

static const char protocol_name[] = "roost-client";

void
websocket_socket_drop (WebsocketClient *client)
{
  struct lws *socket = g_steal_pointer (&client->socket);
  if (socket == NULL)
    return;

  lws_set_opaque_user_data (socket, NULL);
  lws_set_timeout (socket, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
  /* On a GLib loop, libwebsockets looks at new timers only after one of its descriptors stirs. */
  lws_cancel_service (lws_get_context (socket));
}

void
websocket_socket_update (WebsocketClient *client)
{
  lws_rx_flow_control (client->socket, !client->paused);
  /* Asked for even with nothing to send: it makes libwebsockets go on with what a pause held up. */
  lws_callback_on_writable (client->socket);
}

static bool
write_next (WebsocketClient *client)
{
  if (client->owes_ping) {
    uint8_t ping[LWS_PRE + 1] = { 0 };
    client->owes_ping = false;
    if (lws_write (client->socket, ping + LWS_PRE, 1, LWS_WRITE_PING) < 0)
      return false;
  } else if (!g_queue_is_empty (&client->outgoing)) {
    g_autoptr (GByteArray) message = g_queue_pop_head (&client->outgoing);
    size_t length = message->len - LWS_PRE;
    client->outgoing_bytes -= length;
    if (lws_write (client->socket, message->data + LWS_PRE, length, LWS_WRITE_TEXT) < 0)
      return false;
  }

  if (!g_queue_is_empty (&client->outgoing))
    lws_callback_on_writable (client->socket);
  return true;
}

static bool
add_headers (struct lws *socket, uint8_t **cursor, size_t room)
{
  static const uint8_t agent[] = NETWORK_USER_AGENT;
  return lws_add_http_header_by_token (socket, WSI_TOKEN_HTTP_USER_AGENT, agent, sizeof agent - 1,
                                       cursor, *cursor + room) == 0;
}

static void
tune (struct lws *socket)
{
#ifndef LWS_WITHOUT_EXTENSIONS
  lws_set_extension_option (socket, "permessage-deflate", "rx_buf_size", "16");
#endif
  g_source_set_priority (g_main_current_source (), CONNECTION_PRIORITY);
}

static void
report_loss (WebsocketClient *client, struct lws *socket, const char *detail)
{
  unsigned status = client->stage == STAGE_UPGRADING ? lws_http_client_http_response (socket) : 0;
  lws_set_opaque_user_data (socket, NULL);
  client->socket = NULL;
  websocket_client_handle_loss (client, detail, status);
}

static int
on_socket_event (struct lws *socket, enum lws_callback_reasons reason, void *user, void *in,
                 size_t length)
{
  WebsocketClient *client = lws_get_opaque_user_data (socket);
  if (client == NULL)
    return reason == LWS_CALLBACK_CLIENT_APPEND_HANDSHAKE_HEADER ||
           reason == LWS_CALLBACK_CLIENT_ESTABLISHED || reason == LWS_CALLBACK_CLIENT_RECEIVE;

  switch (reason) {
  case LWS_CALLBACK_WSI_CREATE:
    client->stage = STAGE_SECURING;
    return 0;
  case LWS_CALLBACK_OPENSSL_PERFORM_SERVER_CERT_VERIFICATION:
    /* Only to learn why: OpenSSL's verdict stands. */
    if (length == 0)
      client->certificate_fault = X509_verify_cert_error_string (X509_STORE_CTX_get_error (user));
    return length == 0;
  case LWS_CALLBACK_CLIENT_APPEND_HANDSHAKE_HEADER:
    client->stage = STAGE_UPGRADING;
    return !add_headers (socket, in, length);
  case LWS_CALLBACK_CLIENT_ESTABLISHED:
    tune (socket);
    websocket_client_handle_open (client);
    return 0;
  case LWS_CALLBACK_CLIENT_RECEIVE:
    websocket_client_handle_piece (client, (Text){ in, length }, lws_is_final_fragment (socket));
    return 0;
  case LWS_CALLBACK_CLIENT_RECEIVE_PONG:
    client->silent_checks = 0;
    return 0;
  case LWS_CALLBACK_CLIENT_WRITEABLE:
    return write_next (client) ? 0 : -1;
  case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
    report_loss (client, socket, in);
    return 0;
  case LWS_CALLBACK_CLIENT_CLOSED:
  case LWS_CALLBACK_WSI_DESTROY:
    report_loss (client, socket, NULL);
    return 0;
  default:
    return 0;
  }
}

#ifndef LWS_WITHOUT_EXTENSIONS
/* We send little, and uncompressed, as RFC 7692 allows. libwebsockets' compressor goes on reading a
 * message after lws_write() has returned, and breaks one that ends just past its buffer. */
static int
inflate_only (struct lws_context *context, const struct lws_extension *extension,
              struct lws *socket, enum lws_extension_callback_reasons reason, void *user, void *in,
              size_t length)
{
  if (reason == LWS_EXT_CB_PAYLOAD_TX || reason == LWS_EXT_CB_PACKET_TX_PRESEND)
    return 0;
  return lws_extension_callback_pm_deflate (context, extension, socket, reason, user, in, length);
}
#endif

static struct lws_vhost *
create_vhost (Network *network, bool secure)
{
  static const struct lws_protocols protocols[] = {
    { protocol_name, on_socket_event, .rx_buffer_size = WEBSOCKET_BUFFER_BYTES },
    { 0 },
  };

  struct lws_context_creation_info info = websocket_vhost_defaults ();
  info.protocols = protocols;
  if (secure) {
    info.options = LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT;
    info.client_ssl_ca_filepath = policy_get_ca_file (network->policy);
#ifndef LWS_WITHOUT_EXTENSIONS
    /* A relay without TLS is near by, where compression costs more time than it saves. */
    static const struct lws_extension extensions[] = {
      { "permessage-deflate", inflate_only, "permessage-deflate" },
      { 0 },
    };
    info.extensions = extensions;
#endif
  }
  return lws_create_vhost (network->context, &info);
}

static struct lws_vhost *
find_vhost (Network *network, bool proxied, bool secure, GError **error)
{
  if (network->context == NULL)
    network->context = websocket_context_new (error);
  if (network->context == NULL)
    return NULL;

  struct lws_vhost **vhost = &network->vhosts[proxied][secure];
  if (*vhost == NULL)
    *vhost = create_vhost (network, secure);
  if (*vhost == NULL)
    roost_set_error (error, ROOST_ERROR_IO, "libwebsockets cannot set up a client");
  return *vhost;
}

bool
websocket_socket_open (WebsocketClient *client, const char *address, GError **error)
{
  /* Liveness is ours to check, since libwebsockets takes a paused connection for a dead one. */
  static const lws_retry_bo_t no_idle_policy = { 0 };

  const Url *url = client->url;
  bool proxied = policy_get_proxy (client->policy) != NULL;
  struct lws_vhost *vhost = find_vhost (client->network, proxied, url->secure, error);
  if (vhost == NULL)
    return false;

  /* What libwebsockets connects to is always numeric, or it would block to look it up. */
  g_autofree char *tunnel_end = first_hop_bracket (url->host);
  if (proxied) {
    g_autofree char *proxy_host = first_hop_bracket (address);
    g_autofree char *proxy = g_strdup_printf ("%s:%u", proxy_host, client->hop->port);
    if (lws_set_proxy (vhost, proxy) != 0)
      return roost_fail (error, ROOST_ERROR_UNSUPPORTED, "libwebsockets cannot use this proxy");
  }

  struct lws_client_connect_info info = {
    .context = client->network->context,
    .vhost = vhost,
    .address = proxied ? tunnel_end : address,
    .port = url->port,
    .host = url->authority,
    .path = url->target,
    .ssl_connection = LCCSCF_HTTP_NO_FOLLOW_REDIRECT | (url->secure ? LCCSCF_USE_SSL : 0),
    .alpn = "http/1.1",
    .local_protocol_name = protocol_name,
    .retry_and_idle_policy = &no_idle_policy,
    .opaque_user_data = client,
  };

  /* A failure may be reported during the call, by its result, or both. */
  unsigned attempt = client->addresses_tried;
  struct lws *socket = lws_client_connect_via_info (&info);
  if (client->addresses_tried != attempt || client->stage == STAGE_ENDED)
    return true;

  client->socket = socket;
  if (socket == NULL)
    websocket_client_handle_loss (client, NULL, 0);
  return true;
}
