/* One websocket connection to a relay. It is tried once; when to try again is the caller's
 * business.
 *
 * Callbacks come from the main loop, never from within one of these functions, and may call any of
 * them, websocket_client_free() included. */
#pragma once

#include "relay/net/network.h"
#include "store/event/event.h"

typedef enum {
  WEBSOCKET_END_DENIED, /* by the policy, or a malformed URL: trying again is of no use */
  WEBSOCKET_END_DNS,
  WEBSOCKET_END_CONNECT,
  WEBSOCKET_END_PROXY,
  WEBSOCKET_END_TLS,
  WEBSOCKET_END_HTTP,    /* an answer other than the upgrade; redirects are not followed */
  WEBSOCKET_END_DROPPED, /* once open: closed, broken, silent for too long, or the policy changed */
} WebsocketEndKind;

typedef struct {
  WebsocketEndKind kind;
  unsigned http_status; /* for WEBSOCKET_END_HTTP, such as 429; else 0 */
  const char *message;  /* for users */
} WebsocketEnd;

typedef struct {
  void (*opened) (void *data);
  /* @message is valid during the call. */
  void (*received) (Text message, void *data);
  /* A message over LIMIT_MESSAGE_BYTES was thrown away, and the connection lives. May be NULL. */
  void (*oversized) (void *data);
  /* The last callback. The client still has to be freed. */
  void (*ended) (const WebsocketEnd *end, void *data);
} WebsocketCallbacks;

typedef struct WebsocketClient WebsocketClient;

/* Never NULL: every failure arrives through `ended`. @callbacks must outlive the client. */
WebsocketClient *websocket_client_new (Network *network, const char *url, NamedBy named_by,
                                       const WebsocketCallbacks *callbacks, void *data);

/* Closes the connection, without any further callback. */
void websocket_client_free (WebsocketClient *client);

/* Queues a copy of @message, before `opened` too. False, and nothing is queued, after the end or
 * when LIMIT_MESSAGE_BYTES are waiting already, which means that the relay does not read. */
bool websocket_client_send (WebsocketClient *client, Text message);

/* From a pause to the resume no message is delivered, and none is lost. */
void websocket_client_set_paused (WebsocketClient *client, bool paused);
