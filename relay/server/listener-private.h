/* What the parts of the listener share. */
#pragma once

#include "relay/net/websocket-context.h"
#include "relay/server/listener.h"

struct Listener {
  const ListenerHandlers *handlers;
  void *data;
  struct lws_context *context;
  struct lws_vhost *vhost;
  GPtrArray *acceptors;
  GPtrArray *urls;
  uint16_t port;
  bool is_loopback;
  GQueue sockets; /* Websocket */
};

/* libwebsockets allocates and zeroes it. */
struct Websocket {
  struct lws *wsi;
  Listener *listener; /* NULL unless open */
  GList link;
  void *client;
  char *host;
  int64_t alive_at;

  GString *partial; /* a message that comes in pieces, or NULL */
  bool is_too_long;

  GString *output; /* whole frames, and after frame_start the one being written */
  size_t frame_start;
  size_t held_by_lws; /* the size of the write that libwebsockets has yet to finish, or 0 */
  bool is_paused, is_closing;
};

/* handshake.c. Each returns what libwebsockets expects of the callback. */
int handshake_answer (Listener *listener, struct lws *wsi);
int handshake_confirm_upgrade (Listener *listener, struct lws *wsi, const char *protocol);

/* See websocket_get_host(). */
char *handshake_get_own_host (Listener *listener, struct lws *wsi);

/* websocket.c */
void websocket_open (Websocket *socket, Listener *listener, struct lws *wsi);
void websocket_receive (Websocket *socket, Text piece);
void websocket_writable (Websocket *socket);
void websocket_say_goodbye (Websocket *socket);
void websocket_finish (Websocket *socket);
