/* Accepting connections on a listening socket, in the thread-default main context. */
#pragma once

#include <glib.h>

typedef struct Acceptor Acceptor;

/* Takes over @fd, which does not block. */
typedef void (*AcceptFunc) (int fd, void *data);

/* Takes over @fd, which listens and does not block. */
Acceptor *acceptor_new (int fd, AcceptFunc accepted, void *data);
void acceptor_free (Acceptor *acceptor);
