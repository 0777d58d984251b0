#include "tests/bench/timer/connection.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib-unix.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

enum {
  READ_BYTES = 128 << 10,
  TIMEOUT_SECONDS = 60,
  /* RFC 6455 */
  FRAME_FINAL = 0x80,
  FRAME_MASKED = 0x80,
  FRAME_CONTROL = 0x08,
  FRAME_TEXT = 0x01,
  LENGTH_IN_16_BITS = 126,
  LENGTH_IN_64_BITS = 127,
};

struct Connection {
  GSocket *socket;
  bool is_websocket;
  GString *input, *output;
  size_t taken;       /* of the input */
  GString *fragments; /* of a message that came in several frames */
};

static bool
send_output (Connection *connection, GError **error)
{
  GString *output = connection->output;
  for (size_t sent = 0; sent < output->len;) {
    ssize_t count =
        send (connection_get_fd (connection), output->str + sent, output->len - sent, MSG_NOSIGNAL);
    if (count < 0)
      return roost_fail_errno (error, errno, "cannot write to the server");
    sent += (size_t) count;
  }
  return true;
}

static bool
shake_hands (Connection *connection, const char *port, GError **error)
{
  g_string_printf (connection->output,
                   "GET / HTTP/1.1\r\nHost: 127.0.0.1:%s\r\nUpgrade: websocket\r\n"
                   "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                   "Sec-WebSocket-Key: cm9vc3QtYmVuY2htYXJrIQ==\r\n\r\n",
                   port);
  if (!g_socket_set_option (connection->socket, IPPROTO_TCP, TCP_NODELAY, 1, error) ||
      !send_output (connection, error))
    return false;

  const char *end;
  while ((end = strstr (connection->input->str, "\r\n\r\n")) == NULL)
    if (!connection_fill (connection, error))
      return false;
  connection->taken = (size_t) (end - connection->input->str) + 4;
  return g_str_has_prefix (connection->input->str, "HTTP/1.1 101") ||
         roost_fail (error, ROOST_ERROR_DENIED, "the server refused the websocket");
}

Connection *
connection_open (const char *address, GError **error)
{
  g_autoptr (Connection) connection = g_new0 (Connection, 1);
  connection->is_websocket = !g_path_is_absolute (address);
  connection->input = g_string_new (NULL);
  connection->output = g_string_new (NULL);
  connection->fragments = g_string_new (NULL);

  g_autoptr (GSocketAddress) target =
      connection->is_websocket ? g_inet_socket_address_new_from_string (
                                     "127.0.0.1", (unsigned) g_ascii_strtoull (address, NULL, 10))
                               : g_unix_socket_address_new (address);
  connection->socket = g_socket_new (g_socket_address_get_family (target), G_SOCKET_TYPE_STREAM,
                                     G_SOCKET_PROTOCOL_DEFAULT, error);
  if (connection->socket == NULL || !g_socket_connect (connection->socket, target, NULL, error))
    return NULL;

  /* From here on, one system call for each read or write, where GSocket would poll too. */
  int fd = connection_get_fd (connection);
  struct timeval timeout = { .tv_sec = TIMEOUT_SECONDS };
  setsockopt (fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  if (!g_unix_set_fd_nonblocking (fd, false, error) ||
      (connection->is_websocket && !shake_hands (connection, address, error)))
    return NULL;
  return g_steal_pointer (&connection);
}

void
connection_free (Connection *connection)
{
  g_clear_object (&connection->socket);
  g_string_free (connection->input, true);
  g_string_free (connection->output, true);
  g_string_free (connection->fragments, true);
  g_free (connection);
}

int
connection_get_fd (const Connection *connection)
{
  return g_socket_get_fd (connection->socket);
}

static void
append_frame_head (GString *out, uint64_t length)
{
  int width = length < LENGTH_IN_16_BITS ? 0 : length <= UINT16_MAX ? 2 : 8;
  uint64_t code = width == 0 ? length : width == 2 ? LENGTH_IN_16_BITS : LENGTH_IN_64_BITS;
  g_string_append_c (out, (char) (FRAME_FINAL | FRAME_TEXT));
  g_string_append_c (out, (char) (FRAME_MASKED | code));
  while (width-- > 0)
    g_string_append_c (out, (char) (length >> (8 * width)));
  g_string_append_len (out, "\0\0\0\0", 4); /* a mask that changes nothing */
}

bool
connection_send (Connection *connection, Text message, GError **error)
{
  GString *output = g_string_truncate (connection->output, 0);
  if (connection->is_websocket)
    append_frame_head (output, message.length);
  g_string_append_len (output, message.data, (gssize) message.length);
  if (!connection->is_websocket)
    g_string_append_c (output, '\n');
  return send_output (connection, error);
}

bool
connection_fill (Connection *connection, GError **error)
{
  GString *input = g_string_erase (connection->input, 0, (gssize) connection->taken);
  size_t held = input->len;
  connection->taken = 0;
  g_string_set_size (input, held + READ_BYTES);
  ssize_t count = recv (connection_get_fd (connection), input->str + held, READ_BYTES, 0);
  if (count <= 0)
    return roost_fail_errno (error, count == 0 ? ECONNRESET : errno, "cannot read from the server");
  g_string_truncate (input, held + (size_t) count);
  return true;
}

static bool
take_line (Connection *connection, Text *out)
{
  const char *start = connection->input->str + connection->taken;
  const char *end = memchr (start, '\n', connection->input->len - connection->taken);
  if (end == NULL)
    return false;
  *out = (Text){ start, (size_t) (end - start) };
  connection->taken += out->length + 1;
  return true;
}

static bool
take_frame (Connection *connection, uint8_t *flags, Text *out)
{
  const uint8_t *start = (const uint8_t *) connection->input->str + connection->taken;
  size_t held = connection->input->len - connection->taken;
  if (held < 2)
    return false;
  size_t head = 2 + (start[1] == LENGTH_IN_16_BITS ? 2 : start[1] == LENGTH_IN_64_BITS ? 8 : 0);
  if (held < head)
    return false;

  size_t length = head == 2 ? start[1] : 0;
  for (size_t i = 2; i < head; i++)
    length = length << 8 | start[i];
  if (held - head < length)
    return false;
  *flags = start[0];
  *out = (Text){ (const char *) start + head, length };
  connection->taken += head + length;
  return true;
}

bool
connection_take (Connection *connection, Text *out)
{
  if (!connection->is_websocket)
    return take_line (connection, out);

  GString *fragments = connection->fragments;
  for (uint8_t flags; take_frame (connection, &flags, out);) {
    if (flags == (FRAME_FINAL | FRAME_TEXT))
      return true;
    if (flags & FRAME_CONTROL)
      continue;
    if (flags & FRAME_TEXT)
      g_string_truncate (fragments, 0);
    g_string_append_len (fragments, out->data, (gssize) out->length);
    *out = (Text){ fragments->str, fragments->len };
    if (flags & FRAME_FINAL)
      return true;
  }
  return false;
}

bool
connection_receive (Connection *connection, Text *out, GError **error)
{
  while (!connection_take (connection, out))
    if (!connection_fill (connection, error))
      return false;
  return true;
}

bool
message_is (Text message, const char *type)
{
  size_t length = strlen (type);
  return message.length > length + 2 && memcmp (message.data + 2, type, length) == 0 &&
         message.data[2 + length] == '"';
}
