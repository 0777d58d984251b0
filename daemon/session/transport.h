/* The connection under a session: the Unix socket or a websocket, which work alike. */
#pragma once

#include "daemon/client/line-channel.h"
#include "relay/server/listener.h"

/* One of the two is set. */
typedef struct {
  LineChannel *lines;
  Websocket *websocket;
} Transport;

static inline GString *
transport_begin (Transport transport)
{
  return transport.lines != NULL ? line_channel_begin_line (transport.lines)
                                 : websocket_begin_message (transport.websocket);
}

static inline void
transport_end (Transport transport)
{
  if (transport.lines != NULL)
    line_channel_end_line (transport.lines);
  else
    websocket_end_message (transport.websocket);
}

static inline void
transport_flush (Transport transport)
{
  if (transport.lines != NULL)
    line_channel_flush (transport.lines);
  else
    websocket_flush (transport.websocket);
}

static inline size_t
transport_get_backlog (Transport transport)
{
  return transport.lines != NULL ? line_channel_get_backlog (transport.lines)
                                 : websocket_get_backlog (transport.websocket);
}

static inline void
transport_set_paused (Transport transport, bool paused)
{
  if (transport.lines != NULL)
    line_channel_set_paused (transport.lines, paused);
  else
    websocket_set_paused (transport.websocket, paused);
}

static inline void
transport_close (Transport transport)
{
  if (transport.lines != NULL)
    line_channel_close (transport.lines);
  else
    websocket_close (transport.websocket);
}

/* Sends what @append, such as relay_message_append_eose, writes for the other arguments. */
#define TRANSPORT_SEND(transport, append, ...)                                                     \
  do {                                                                                             \
    append (transport_begin (transport), __VA_ARGS__);                                             \
    transport_end (transport);                                                                     \
  } while (0)
