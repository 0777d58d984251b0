/* A websocket server, as a relay needs it: text messages, a NIP-11 document, a plain page for
 * browsers, and checks of Host and Origin. It knows nothing of what the messages say.
 *
 * All of it runs in the thread-default main context of listener_new(). No handler is called from
 * within a websocket_ function. */
#pragma once

#include "store/event/event.h"

typedef struct Listener Listener;

/* One client. Valid from `opened` until `closed` returns. */
typedef struct Websocket Websocket;

typedef struct {
  /* Returns what the next three get as @client. */
  void *(*opened) (Websocket *socket, void *data);

  /* @message is borrowed. Its data is NULL if it was longer than LIMIT_MESSAGE_BYTES. */
  void (*received) (void *client, Text message);

  /* The kernel has taken all that websocket_flush() had left waiting. May be NULL. */
  void (*drained) (void *client);

  void (*closed) (void *client);

  /* Whether a web page from @origin may connect. If NULL, none may. */
  bool (*allows_origin) (const char *origin, void *data);

  /* Whether to answer under the name @host, besides `localhost` and numeric addresses, which no
   * stranger's DNS can point here. If NULL, under no other. */
  bool (*allows_host) (const char *host, void *data);

  /* Appends the NIP-11 document. If NULL, there is none. */
  void (*describe) (GString *out, void *data);

  /* A new reference to the PNG that answers GET @path, or NULL for the usual page. May be NULL. */
  GBytes *(*find_image) (const char *path, void *data);
} ListenerHandlers;

/* @host is a numeric address, or NULL for 127.0.0.1 and, where there is IPv6, ::1. Port 0 takes
 * any free one. @handlers is static. */
Listener *listener_new (const char *host, uint16_t port, const ListenerHandlers *handlers,
                        void *data, GError **error);

/* Closes every client first. */
void listener_free (Listener *listener);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Listener, listener_free)

uint16_t listener_get_port (const Listener *listener);

/* What is really bound, as URLs such as "ws://[::1]:4869". Borrowed. */
const char *const *listener_get_urls (const Listener *listener);

/* Whether only this machine can connect. */
bool listener_is_loopback (const Listener *listener);

/* A message is written in place: append it to the buffer that the first returns, leaving what is
 * already there alone, then call the second. Nothing is sent before websocket_flush(). */
GString *websocket_begin_message (Websocket *socket);
void websocket_end_message (Websocket *socket);

/* Sends the finished messages in one write. If the client is slow the rest follows by itself. */
void websocket_flush (Websocket *socket);

/* How many bytes the kernel has yet to take. Keeping this bounded is the caller's job. */
size_t websocket_get_backlog (const Websocket *socket);

/* Stops or resumes `received`. */
void websocket_set_paused (Websocket *socket, bool paused);

/* Hangs up soon, dropping what is unsent. */
void websocket_close (Websocket *socket);

/* The Host header that the client sent, such as "localhost:4869", for checking an AUTH. It is
 * empty if it names an address that may be someone else's. */
const char *websocket_get_host (const Websocket *socket);
