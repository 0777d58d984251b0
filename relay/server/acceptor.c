#include "relay/server/acceptor.h"

#include <errno.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <unistd.h>

#define ACCEPTS_AT_ONCE 32
#define REST_USEC (100 * 1000)

struct Acceptor {
  GSource source;
  int fd;
  void *poll_tag;
  bool is_starved;
  AcceptFunc accepted;
  void *data;
};

/* Without a free descriptor the socket stays readable, and polling it would spin. */
static void
set_starved (Acceptor *acceptor, bool is_starved)
{
  GSource *source = &acceptor->source;

  if (is_starved && !acceptor->is_starved)
    g_warning ("cannot accept clients for now: %s", g_strerror (errno));
  if (is_starved != acceptor->is_starved)
    g_source_modify_unix_fd (source, acceptor->poll_tag, is_starved ? 0 : G_IO_IN);
  g_source_set_ready_time (source, is_starved ? g_source_get_time (source) + REST_USEC : -1);
  acceptor->is_starved = is_starved;
}

static gboolean
dispatch (GSource *source, G_GNUC_UNUSED GSourceFunc callback, G_GNUC_UNUSED void *data)
{
  Acceptor *acceptor = (Acceptor *) source;

  for (int i = 0; i < ACCEPTS_AT_ONCE; i++) {
    int fd = accept4 (acceptor->fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);

    if (fd < 0) {
      set_starved (acceptor,
                   errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM);
      break;
    }
    acceptor->accepted (fd, acceptor->data);
  }
  return G_SOURCE_CONTINUE;
}

Acceptor *
acceptor_new (int fd, AcceptFunc accepted, void *data)
{
  static GSourceFuncs funcs = { .dispatch = dispatch };
  Acceptor *acceptor = (Acceptor *) g_source_new (&funcs, sizeof (Acceptor));

  acceptor->fd = fd;
  acceptor->poll_tag = g_source_add_unix_fd (&acceptor->source, fd, G_IO_IN);
  acceptor->accepted = accepted;
  acceptor->data = data;
  g_source_attach (&acceptor->source, g_main_context_get_thread_default ());
  return acceptor;
}

void
acceptor_free (Acceptor *acceptor)
{
  g_source_destroy (&acceptor->source);
  close (acceptor->fd);
  g_source_unref (&acceptor->source);
}
