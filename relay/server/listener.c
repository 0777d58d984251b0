/* We bind the sockets ourselves and give libwebsockets each connection. Left to itself it binds
 * every interface when asked for 127.0.0.1, and does not say why a port cannot be had. */
#include <fcntl.h>
#include <gio/gio.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include "relay/server/acceptor.h"
#include "relay/server/listener-private.h"

/* A free port on 127.0.0.1 may be taken on ::1. */
#define FREE_PORT_ATTEMPTS 8

static int
on_lws_event (struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
              size_t length)
{
  Websocket *socket = user;

  switch (reason) {
  case LWS_CALLBACK_HTTP:
    return handshake_answer (lws_vhost_user (lws_get_vhost (wsi)), wsi);
  case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
    return handshake_confirm_upgrade (lws_vhost_user (lws_get_vhost (wsi)), wsi, in);
  case LWS_CALLBACK_ESTABLISHED:
    g_source_set_priority (g_main_current_source (), CONNECTION_PRIORITY);
    websocket_open (socket, lws_vhost_user (lws_get_vhost (wsi)), wsi);
    return 0;
  case LWS_CALLBACK_RECEIVE:
    if (socket->listener != NULL)
      websocket_receive (socket, (Text){ in, length });
    return 0;
  case LWS_CALLBACK_SERVER_WRITEABLE:
    if (socket->listener != NULL)
      websocket_writable (socket);
    return 0;
  case LWS_CALLBACK_CLOSED:
    if (socket != NULL && socket->listener != NULL)
      websocket_finish (socket);
    return 0;
  default:
    return 0;
  }
}

static void
on_accepted (int fd, void *data)
{
  Listener *listener = data;
  int on = 1;

  setsockopt (fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  lws_adopt_socket_vhost (listener->vhost, fd); /* closes it if it fails */
}

/* Binds listener->port, and if that is 0 sets it. The error is GIO's. */
static bool
add_address (Listener *listener, const char *host, GError **error)
{
  g_autoptr (GSocketAddress) wanted = g_inet_socket_address_new_from_string (host, listener->port);

  if (wanted == NULL)
    return roost_fail (error, ROOST_ERROR_INVALID, "not a numeric address");

  g_autoptr (GSocket) socket = g_socket_new (g_socket_address_get_family (wanted),
                                             G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, error);
  if (socket == NULL)
    return false;
  g_socket_set_listen_backlog (socket, SOMAXCONN);
  if (!g_socket_bind (socket, wanted, true, error) || !g_socket_listen (socket, error))
    return false;

  g_autoptr (GSocketAddress) bound = g_socket_get_local_address (socket, error);
  if (bound == NULL)
    return false;

  GInetAddress *address = g_inet_socket_address_get_address (G_INET_SOCKET_ADDRESS (bound));
  g_autofree char *name = g_inet_address_to_string (address);

  listener->port = g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (bound));
  listener->is_loopback = g_inet_address_get_is_loopback (address);
  g_ptr_array_add (listener->urls,
                   g_uri_join (G_URI_FLAGS_NONE, "ws", NULL, name, listener->port, "", NULL, NULL));
  g_ptr_array_add (
      listener->acceptors,
      acceptor_new (fcntl (g_socket_get_fd (socket), F_DUPFD_CLOEXEC, 0), on_accepted, listener));
  return true;
}

static bool
add_loopback_addresses (Listener *listener, GError **error)
{
  uint16_t port = listener->port;

  for (int attempt = 1;; attempt++) {
    g_autoptr (GError) ipv6_error = NULL;

    if (!add_address (listener, "127.0.0.1", error))
      return false;

    /* Having no IPv6 is fine. Sharing `localhost` with another program is not. */
    if (add_address (listener, "::1", &ipv6_error) ||
        !g_error_matches (ipv6_error, G_IO_ERROR, G_IO_ERROR_ADDRESS_IN_USE))
      return true;
    if (port != 0 || attempt == FREE_PORT_ATTEMPTS) {
      g_propagate_error (error, g_steal_pointer (&ipv6_error));
      return false;
    }
    g_ptr_array_set_size (listener->acceptors, 0);
    g_ptr_array_set_size (listener->urls, 0);
    listener->port = 0;
  }
}

static bool
start_lws (Listener *listener, GError **error)
{
  static const struct lws_protocols protocols[] = {
    {
        .name = "nostr",
        .callback = on_lws_event,
        .per_session_data_size = sizeof (Websocket),
        .rx_buffer_size = WEBSOCKET_BUFFER_BYTES,
        .tx_packet_size = 16 * WEBSOCKET_BUFFER_BYTES,
    },
    { 0 },
  };
  struct lws_context_creation_info info = websocket_vhost_defaults ();

  info.port = CONTEXT_PORT_NO_LISTEN_SERVER;
  info.protocols = protocols;
  info.user = listener;

  listener->context = websocket_context_new (error);
  if (listener->context == NULL)
    return false;
  listener->vhost = lws_create_vhost (listener->context, &info);
  return listener->vhost != NULL ||
         roost_fail (error, ROOST_ERROR_IO, "cannot start the websocket server");
}

Listener *
listener_new (const char *host, uint16_t port, const ListenerHandlers *handlers, void *data,
              GError **error)
{
  g_autoptr (Listener) listener = g_new (Listener, 1);
  g_autoptr (GError) cause = NULL;

  *listener = (Listener){
    .handlers = handlers,
    .data = data,
    .acceptors = g_ptr_array_new_with_free_func ((GDestroyNotify) acceptor_free),
    .urls = g_ptr_array_new_null_terminated (2, g_free, true),
    .port = port,
  };

  if (host != NULL ? !add_address (listener, host, &cause)
                   : !add_loopback_addresses (listener, &cause)) {
    roost_set_error (error, ROOST_ERROR_IO, "cannot listen on port %u of %s: %s", port,
                     host != NULL ? host : "localhost", cause->message);
    return NULL;
  }
  return start_lws (listener, error) ? g_steal_pointer (&listener) : NULL;
}

void
listener_free (Listener *listener)
{
  g_ptr_array_unref (listener->acceptors);
  for (Websocket *socket; (socket = g_queue_peek_head (&listener->sockets)) != NULL;) {
    websocket_say_goodbye (socket);
    websocket_finish (socket);
  }
  g_clear_pointer (&listener->context, websocket_context_free);
  g_ptr_array_unref (listener->urls);
  g_free (listener);
}

uint16_t
listener_get_port (const Listener *listener)
{
  return listener->port;
}

const char *const *
listener_get_urls (const Listener *listener)
{
  return (const char *const *) listener->urls->pdata;
}

bool
listener_is_loopback (const Listener *listener)
{
  return listener->is_loopback;
}
