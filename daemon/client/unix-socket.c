#include "daemon/client/unix-socket.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

typedef int (*AttachFunc) (int fd, const struct sockaddr_un *address);

static int
attach_client (int fd, const struct sockaddr_un *address)
{
  return connect (fd, (const struct sockaddr *) address, sizeof *address);
}

static int
attach_server (int fd, const struct sockaddr_un *address)
{
  /* Linux gives the file the mode of the socket, so it is never open to others. */
  if (fchmod (fd, 0600) != 0 || bind (fd, (const struct sockaddr *) address, sizeof *address) != 0)
    return -1;
  return listen (fd, SOMAXCONN);
}

/* Returns a descriptor or a negative errno. The socket is named through a descriptor of its
 * folder, which is short wherever that lies. */
static int
open_socket (const char *path, int flags, AttachFunc attach)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (path);
  struct sockaddr_un address = { .sun_family = AF_UNIX };
  int folder_fd = open (folder, O_PATH | O_DIRECTORY | O_CLOEXEC);

  if (folder_fd < 0)
    return -errno;
  if (g_strlcpy (address.sun_path, path, sizeof address.sun_path) >= sizeof address.sun_path)
    g_snprintf (address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", folder_fd, name);

  int fd = socket (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0);
  int result = fd >= 0 && attach (fd, &address) == 0 ? fd : -errno;

  if (result < 0 && fd >= 0)
    close (fd);
  close (folder_fd);
  return result;
}

int
unix_socket_connect (const char *path, int flags, GError **error)
{
  int fd = open_socket (path, flags, attach_client);

  if (fd >= 0 && unix_socket_is_trusted (fd))
    return fd;

  if (fd >= 0) {
    close (fd);
    roost_set_error (error, ROOST_ERROR_DENIED, "%s belongs to another user", path);
  } else if (fd == -ENOENT || fd == -ECONNREFUSED) {
    roost_set_error (error, ROOST_ERROR_NOT_FOUND, "roostd is not running");
  } else {
    roost_set_errno (error, -fd, "cannot connect to %s", path);
  }
  return -1;
}

int
unix_socket_listen (const char *path, int flags, GError **error)
{
  int other = open_socket (path, SOCK_NONBLOCK, attach_client);
  struct stat status;

  if (other >= 0) {
    close (other);
    roost_set_error (error, ROOST_ERROR_BUSY, "another roostd is listening on %s", path);
    return -1;
  }
  if (other == -ECONNREFUSED && lstat (path, &status) == 0 && S_ISSOCK (status.st_mode))
    unlink (path);

  int fd = open_socket (path, flags, attach_server);
  if (fd < 0)
    roost_set_errno (error, -fd, "cannot listen on %s", path);
  return MAX (fd, -1);
}

bool
unix_socket_is_trusted (int fd)
{
  struct ucred peer;
  socklen_t length = sizeof peer;

  return getsockopt (fd, SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 &&
         (peer.uid == geteuid () || peer.uid == 0 || geteuid () == 0);
}
