/* A blocking client of a relay on this machine, which does as little as it can, so that the server
 * is what gets timed. It shares no code with Roost's own clients. One thread at a time. */
#pragma once

#include "store/event/event.h"

typedef struct Connection Connection;

/* @address is the absolute path of a Unix socket, or the port of a websocket on 127.0.0.1. */
Connection *connection_open (const char *address, GError **error);
void connection_free (Connection *connection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Connection, connection_free)

int connection_get_fd (const Connection *connection);

bool connection_send (Connection *connection, Text message, GError **error);

/* Waits for more bytes, up to a minute. Messages that were taken before are no longer valid. */
bool connection_fill (Connection *connection, GError **error);

/* The next message, if all of it has been read. */
bool connection_take (Connection *connection, Text *out);

/* Both of those, until there is a message. */
bool connection_receive (Connection *connection, Text *out, GError **error);

/* Whether @message begins with ["@type". */
bool message_is (Text message, const char *type);
