/* Starting roostd for a program that needs it. Private to daemon/client. */
#pragma once

#include <gio/gio.h>

#include "daemon/config/paths.h"

/* @problem has the last words of a daemon that failed, and is NULL if it stopped in good order. */
typedef void (*LaunchEndFunc) (const GError *problem, void *data);

/* Starts a roostd that can outlive this process. @ended is called when it exits, unless
 * @cancellable has been cancelled by then. */
bool launch_daemon (const Paths *paths, const char *const *flags, GCancellable *cancellable,
                    LaunchEndFunc ended, void *data, GError **error);
