/* A client has two halves. websocket-client.c decides: which address, how long to wait, what to
 * tell the owner. websocket-socket.c is all that touches libwebsockets. */
#pragma once

#include "relay/net/first-hop.h"
#include "relay/net/network-private.h"
#include "relay/net/websocket-client.h"

/* How far the present attempt has come, which is what tells its failures apart. */
typedef enum {
  STAGE_RESOLVING,
  STAGE_CONNECTING,
  STAGE_SECURING,  /* the proxy's tunnel, then TLS */
  STAGE_UPGRADING, /* our request is out */
  STAGE_OPEN,
  STAGE_ENDED,
} Stage;

/* Reference-counted, so that it outlives a callback that frees it. */
struct WebsocketClient {
  Network *network;
  Policy *policy;
  Url *url;
  Permit permit;
  const WebsocketCallbacks *callbacks;
  void *data;

  Stage stage;
  GCancellable *resolving;
  FirstHop *hop;
  unsigned addresses_tried;
  unsigned timer; /* the stage's deadline, the liveness check, or the news of the end */
  WebsocketEnd end;
  char *end_message;

  struct lws *socket;
  const char *certificate_fault; /* static */
  bool paused;
  unsigned silent_checks;
  bool owes_ping;

  GString *incoming;      /* the pieces of a message so far, unless it is oversized */
  size_t incoming_length; /* counts on when it is */
  GQueue outgoing;        /* of GByteArray, each with LWS_PRE bytes of room in front */
  size_t outgoing_bytes;
};

/* What the socket reports. Each may drop it, and the owner may free the client in the first two. */
void websocket_client_handle_open (WebsocketClient *client);
void websocket_client_handle_piece (WebsocketClient *client, Text piece, bool is_last);
void websocket_client_handle_loss (WebsocketClient *client, const char *detail,
                                   unsigned http_status);

/* Starts an attempt at @address, whose every outcome is reported, perhaps before this returns.
 * False if libwebsockets cannot be set up. */
bool websocket_socket_open (WebsocketClient *client, const char *address, GError **error);

/* Closes the socket, if there is one, without a further report. */
void websocket_socket_drop (WebsocketClient *client);

/* For an open socket, after `paused`, `outgoing` or `owes_ping` has changed. */
void websocket_socket_update (WebsocketClient *client);
