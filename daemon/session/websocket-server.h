/* The listener as the settings have it: who may connect, and what NIP-11 says of us. */
#pragma once

#include "daemon/session/hub.h"

typedef struct WebsocketServer WebsocketServer;

/* It does not listen yet. */
WebsocketServer *websocket_server_new (Hub *hub);
void websocket_server_free (WebsocketServer *server);

/* Starts, moves or stops the listener, and closes the clients if a permission was withdrawn. If the
 * new address cannot be had, it no longer listens anywhere. */
bool websocket_server_configure (WebsocketServer *server, Settings *settings, GError **error);

/* For `status`: an object, or null while it does not listen. */
json_t *websocket_server_get_status (const WebsocketServer *server);
