#include "daemon/client/client.h"

#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>

#include "daemon/client/call-message.h"
#include "daemon/client/unix-socket.h"

#define CALL_ID "call"

struct Client {
  FILE *stream; /* only read; sending goes past it */
  char *line;
  size_t line_size;
};

Client *
client_connect (const Paths *paths, GError **error)
{
  int fd = unix_socket_connect (paths->socket, 0, error);

  if (fd < 0)
    return NULL;

  Client *client = g_new0 (Client, 1);
  client->stream = fdopen (fd, "r");
  g_assert (client->stream != NULL); /* only for want of memory */
  return client;
}

void
client_free (Client *client)
{
  fclose (client->stream);
  g_free (client->line);
  g_free (client);
}

/* Sends @text and a line end, and with them @fd unless it is -1. */
static bool
send_line (Client *client, const char *text, int fd, GError **error)
{
  g_autofree char *line = g_strconcat (text, "\n", NULL);
  struct iovec rest = { line, strlen (line) };
  struct msghdr message = { .msg_iov = &rest, .msg_iovlen = 1 };
  union {
    char space[CMSG_SPACE (sizeof fd)];
    struct cmsghdr header;
  } control = { 0 };

  if (fd >= 0) {
    control.header = (struct cmsghdr){ .cmsg_len = CMSG_LEN (sizeof fd),
                                       .cmsg_level = SOL_SOCKET,
                                       .cmsg_type = SCM_RIGHTS };
    memcpy (CMSG_DATA (&control.header), &fd, sizeof fd);
    message.msg_control = &control;
    message.msg_controllen = sizeof control;
  }

  while (rest.iov_len > 0) {
    ssize_t count = sendmsg (fileno (client->stream), &message, MSG_NOSIGNAL);

    if (count < 0 && errno == EINTR)
      continue;
    if (count < 0)
      return roost_fail_errno (error, errno, "cannot write to roostd");
    rest = (struct iovec){ (char *) rest.iov_base + count, rest.iov_len - count };
    message.msg_control = NULL;
    message.msg_controllen = 0;
  }
  return true;
}

json_t *
client_receive (Client *client, GError **error)
{
  ssize_t length = getline (&client->line, &client->line_size, client->stream);

  if (length <= 0 || client->line[length - 1] != '\n') {
    roost_set_error (error, ROOST_ERROR_IO, "roostd stopped before it answered");
    return NULL;
  }
  return json_parse ((Text){ client->line, length }, error);
}

json_t *
client_call_full (Client *client, const char *command, json_t *arguments, int fd,
                  ClientProgressFunc progress, void *data, GError **error)
{
  g_autofree char *request = call_message_new (CALL_ID, command, arguments, error);

  if (request == NULL || !send_line (client, request, fd, error))
    return NULL;

  for (;;) {
    g_autoptr (json_t) message = client_receive (client, error);
    const char *id = NULL;
    json_t *body = NULL;

    if (message == NULL)
      return NULL;

    CallMessageType type = call_message_read (message, &id, &body, error);
    if (type == CALL_MESSAGE_FAILURE)
      return NULL;
    if (type == CALL_MESSAGE_RESULT)
      return json_incref (body);
    if (type == CALL_MESSAGE_PROGRESS && progress != NULL)
      progress (body, data);
  }
}

json_t *
client_call (Client *client, const char *command, json_t *arguments, GError **error)
{
  return client_call_full (client, command, arguments, -1, NULL, NULL, error);
}
