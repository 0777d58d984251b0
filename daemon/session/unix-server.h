/* The Unix socket: a session for each connection of this user's. */
#pragma once

#include "daemon/session/hub.h"

typedef struct UnixServer UnixServer;

typedef void (*ClientLeftFunc) (void *data);

UnixServer *unix_server_new (const char *path, Hub *hub, ClientLeftFunc left, void *data,
                             GError **error);

/* Closes its clients and removes the socket. */
void unix_server_free (UnixServer *server);
