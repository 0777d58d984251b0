/* One client of the listener.
 *
 * We make the outgoing frames ourselves and hand libwebsockets many at once as raw bytes, which is
 * over ten times cheaper than a write for each. It gets whole frames only and finishes one write
 * before another, so its own pongs never land inside one of ours. */
#include <sys/socket.h>

#include "relay/server/listener-private.h"
#include "store/stated-limits.h"

/* RFC 6455, section 5.2. */
enum {
  FRAME_FINAL_TEXT = 0x81,
  FRAME_LENGTH_16 = 126,
  FRAME_LENGTH_64 = 127,
  USUAL_HEADER_BYTES = 4,
  MAX_HEADER_BYTES = 10,
};

#define GOING_AWAY_FRAME "\x88\x02\x03\xe9"
#define ALIVE_INTERVAL_USEC (5 * G_USEC_PER_SEC)
#define KEPT_OUTPUT_BYTES (512 * 1024)

void
websocket_open (Websocket *socket, Listener *listener, struct lws *wsi)
{
  socket->wsi = wsi;
  socket->listener = listener;
  socket->link.data = socket;
  socket->output = g_string_new (NULL);
  socket->host = handshake_get_own_host (listener, wsi);
  g_queue_push_tail_link (&listener->sockets, &socket->link);
  socket->client = listener->handlers->opened (socket, listener->data);
}

void
websocket_finish (Websocket *socket)
{
  socket->is_closing = true;
  socket->listener->handlers->closed (socket->client);
  g_queue_unlink (&socket->listener->sockets, &socket->link);
  socket->listener = NULL;
  g_free (socket->host);
  g_string_free (socket->output, true);
  if (socket->partial != NULL)
    g_string_free (socket->partial, true);
}

/* libwebsockets hangs up on a late pong, but our ping may stand behind a long backlog. Telling it
 * costs a walk of all its timers, so that is done seldom. */
static void
note_alive (Websocket *socket)
{
  int64_t now = g_get_monotonic_time ();

  if (now - socket->alive_at >= ALIVE_INTERVAL_USEC) {
    socket->alive_at = now;
    lws_validity_confirmed (socket->wsi);
  }
}

void
websocket_receive (Websocket *socket, Text piece)
{
  const ListenerHandlers *handlers = socket->listener->handlers;
  bool is_last = lws_is_final_fragment (socket->wsi);

  if (socket->is_closing)
    return;

  note_alive (socket);

  if (is_last && socket->partial == NULL && !socket->is_too_long) {
    handlers->received (socket->client, piece.data != NULL ? piece : text_of (""));
    return;
  }

  if (socket->is_too_long) {
    socket->is_too_long = !is_last;
    return;
  }

  g_autoptr (GString) message = socket->partial != NULL ? socket->partial : g_string_new (NULL);
  socket->partial = NULL;
  g_string_append_len (message, piece.data, (gssize) piece.length);

  if (message->len > LIMIT_MESSAGE_BYTES) {
    socket->is_too_long = !is_last;
    handlers->received (socket->client, (Text){ 0 });
  } else if (is_last) {
    handlers->received (socket->client, (Text){ message->str, message->len });
  } else {
    socket->partial = g_steal_pointer (&message);
  }
}

GString *
websocket_begin_message (Websocket *socket)
{
  socket->frame_start = socket->output->len;
  return g_string_set_size (socket->output, socket->frame_start + USUAL_HEADER_BYTES);
}

void
websocket_end_message (Websocket *socket)
{
  GString *output = socket->output;
  size_t start = socket->frame_start;
  uint64_t length = output->len - start - USUAL_HEADER_BYTES;
  uint8_t header[MAX_HEADER_BYTES] = { FRAME_FINAL_TEXT, (uint8_t) length };
  size_t size = 2;

  if (length >= FRAME_LENGTH_16) {
    header[1] = length <= UINT16_MAX ? FRAME_LENGTH_16 : FRAME_LENGTH_64;
    size = length <= UINT16_MAX ? USUAL_HEADER_BYTES : MAX_HEADER_BYTES;
    for (size_t i = size - 1; i >= 2; i--, length >>= 8)
      header[i] = (uint8_t) length;
  }

  if (size < USUAL_HEADER_BYTES)
    g_string_erase (output, (gssize) start, (gssize) (USUAL_HEADER_BYTES - size));
  else if (size > USUAL_HEADER_BYTES)
    g_string_insert_len (output, (gssize) start, (char *) header,
                         (gssize) (size - USUAL_HEADER_BYTES));
  memcpy (output->str + start, header, size);
}

void
websocket_flush (Websocket *socket)
{
  GString *output = socket->output;

  if (output->len == 0 || socket->held_by_lws > 0 || socket->is_closing)
    return;

  if (lws_write (socket->wsi, (unsigned char *) output->str, output->len, LWS_WRITE_RAW) < 0) {
    websocket_close (socket);
  } else if (lws_partial_buffered (socket->wsi)) {
    socket->held_by_lws = output->len;
    lws_callback_on_writable (socket->wsi);
  }

  if (output->allocated_len > KEPT_OUTPUT_BYTES) {
    g_string_free (output, true);
    socket->output = g_string_new (NULL);
  }
  g_string_truncate (socket->output, 0);
}

void
websocket_writable (Websocket *socket)
{
  const ListenerHandlers *handlers = socket->listener->handlers;

  if (socket->held_by_lws == 0 || lws_partial_buffered (socket->wsi))
    return;

  note_alive (socket);
  socket->held_by_lws = 0;
  websocket_flush (socket);
  if (socket->held_by_lws == 0 && !socket->is_closing && handlers->drained != NULL)
    handlers->drained (socket->client);
}

void
websocket_say_goodbye (Websocket *socket)
{
  g_string_append (socket->output, GOING_AWAY_FRAME);
  websocket_flush (socket);
}

size_t
websocket_get_backlog (const Websocket *socket)
{
  return socket->output->len + socket->held_by_lws;
}

void
websocket_set_paused (Websocket *socket, bool paused)
{
  if (paused != socket->is_paused && !socket->is_closing)
    lws_rx_flow_control (socket->wsi, !paused);
  socket->is_paused = paused;
}

void
websocket_close (Websocket *socket)
{
  /* libwebsockets then finds the socket dead. Its own ways of closing wait for the client to read,
   * or for a timer that nothing arms when we come from outside its callbacks. */
  websocket_set_paused (socket, false);
  if (!socket->is_closing)
    shutdown (lws_get_socket_fd (socket->wsi), SHUT_RDWR);
  socket->is_closing = true;
}

const char *
websocket_get_host (const Websocket *socket)
{
  return socket->host;
}
