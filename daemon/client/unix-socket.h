/* Unix stream sockets at paths of any length, though a sockaddr_un holds only 107 bytes. */
#pragma once

#include "store/error.h"

/* Each returns a descriptor, or -1. @flags is 0 or SOCK_NONBLOCK. */

/* ROOST_ERROR_NOT_FOUND if nothing listens there. */
int unix_socket_connect (const char *path, int flags, GError **error);

/* For this user alone. Replaces a socket that nothing listens on; one that is in use is
 * ROOST_ERROR_BUSY. */
int unix_socket_listen (const char *path, int flags, GError **error);

/* Whether the other end of @fd is this user, or root. */
bool unix_socket_is_trusted (int fd);
