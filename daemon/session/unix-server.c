#include "daemon/session/unix-server.h"

#include <sys/socket.h>
#include <unistd.h>

#include "daemon/client/unix-socket.h"
#include "daemon/config/paths.h"
#include "daemon/session/session.h"
#include "relay/net/websocket-context.h"
#include "relay/server/acceptor.h"
#include "store/stated-limits.h"

struct UnixServer {
  char *path;
  Hub *hub;
  Acceptor *acceptor;
  GHashTable *peers; /* a set of Peer */
  ClientLeftFunc left;
  void *data;
};

typedef struct {
  UnixServer *server;
  LineChannel *channel;
  Session *session;
} Peer;

static void
peer_free (void *data)
{
  Peer *peer = data;

  session_free (peer->session);
  line_channel_free (peer->channel);
  g_free (peer);
}

static void
on_received (void *peer, Text line)
{
  session_receive (((Peer *) peer)->session, line);
}

static void
on_drained (void *peer)
{
  session_drained (((Peer *) peer)->session);
}

static void
on_ended (void *peer)
{
  session_end_input (((Peer *) peer)->session);
}

static void
on_closed (void *peer)
{
  UnixServer *server = ((Peer *) peer)->server;

  g_hash_table_remove (server->peers, peer);
  server->left (server->data);
}

static void
on_accepted (int fd, void *data)
{
  static const LineHandlers handlers = { on_received, on_drained, on_ended, on_closed };
  UnixServer *server = data;

  if (!unix_socket_is_trusted (fd)) {
    g_warning ("refused a connection from another user");
    close (fd);
    return;
  }

  /* With room for a whole slice, the client is woken once for it. */
  int buffer_bytes = BACKLOG_STOPS_RESULTS;
  setsockopt (fd, SOL_SOCKET, SO_SNDBUF, &buffer_bytes, sizeof buffer_bytes);

  Peer *peer = g_new (Peer, 1);
  peer->server = server;
  peer->channel = line_channel_new (fd, LIMIT_MESSAGE_BYTES, &handlers, peer);
  line_channel_set_priority (peer->channel, CONNECTION_PRIORITY);
  peer->session = session_new (server->hub, (Transport){ .lines = peer->channel }, false);
  g_hash_table_add (server->peers, peer);
}

UnixServer *
unix_server_new (const char *path, Hub *hub, ClientLeftFunc left, void *data, GError **error)
{
  int fd = paths_make_parent (path, error) ? unix_socket_listen (path, SOCK_NONBLOCK, error) : -1;

  if (fd < 0)
    return NULL;

  UnixServer *server = g_new (UnixServer, 1);
  *server = (UnixServer){
    .path = g_strdup (path),
    .hub = hub,
    .acceptor = acceptor_new (fd, on_accepted, server),
    .peers = g_hash_table_new_full (NULL, NULL, peer_free, NULL),
    .left = left,
    .data = data,
  };
  return server;
}

void
unix_server_free (UnixServer *server)
{
  unlink (server->path);
  acceptor_free (server->acceptor);
  g_hash_table_unref (server->peers);
  g_free (server->path);
  g_free (server);
}
