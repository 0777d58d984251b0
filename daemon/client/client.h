/* A blocking connection to roostd's Unix socket (docs/socket.md). One thread at a time. */
#pragma once

#include <jansson.h>

#include "daemon/config/paths.h"

typedef struct Client Client;

/* ROOST_ERROR_NOT_FOUND means that no daemon is running. */
Client *client_connect (const Paths *paths, GError **error);
void client_free (Client *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Client, client_free)

/* Runs a ROOST command and waits for its result. Takes over @arguments, which may be NULL. If the
 * daemon refuses, the error has its message, and the code that its prefix stands for. */
json_t *client_call (Client *client, const char *command, json_t *arguments, GError **error);

typedef void (*ClientProgressFunc) (const json_t *progress, void *data);

/* The same for a long command. The daemon gets a copy of the descriptor @fd, unless it is -1, and
 * @progress, unless it is NULL, is called for each report that comes before the result. */
json_t *client_call_full (Client *client, const char *command, json_t *arguments, int fd,
                          ClientProgressFunc progress, void *data, GError **error);

/* Waits for the next message. A daemon that has gone is ROOST_ERROR_IO. */
json_t *client_receive (Client *client, GError **error);
