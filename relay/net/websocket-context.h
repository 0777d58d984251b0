/* libwebsockets on the default GLib main context, set up the same way for client and listener. */
#pragma once

#include <libwebsockets.h>

#include "store/error.h"

/* Every protocol's rx_buffer_size must be this. With less, pausing a busy TLS connection spins. */
#define WEBSOCKET_BUFFER_BYTES 65536

/* Of every connection, to a relay or from a client. GLib runs nothing below a source that is always
 * ready, so they can only take turns at one priority, and libwebsockets defers its work at this. */
#define CONNECTION_PRIORITY G_PRIORITY_DEFAULT_IDLE

/* A context without vhosts. Release it with websocket_context_free(), outside its callbacks. */
struct lws_context *websocket_context_new (GError **error);
void websocket_context_free (struct lws_context *context);

/* What every vhost starts from: not listening, room for big headers, no proxy from the environment.
 * Fill in the rest and pass it to lws_create_vhost(). */
struct lws_context_creation_info websocket_vhost_defaults (void);
