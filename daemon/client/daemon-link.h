/* A connection to roostd that never blocks and comes back by itself, for programs with a main
 * loop. Everything happens in the thread-default main context of daemon_link_new(), and no callback
 * is made from within a call to this module. */
#pragma once

#include <gio/gio.h>
#include <jansson.h>

#include "daemon/config/paths.h"
#include "store/filter/filter.h"

typedef struct DaemonLink DaemonLink;

/* @problem is NULL on connecting. Otherwise it says why there is no connection, in roostd's own
 * words if that would not start. */
typedef void (*DaemonLinkFunc) (const GError *problem, void *data);

/* Connects whenever a daemon is running, and calls @changed at each change. */
DaemonLink *daemon_link_new (const Paths *paths, DaemonLinkFunc changed, void *data);

/* Calls that are still open are dropped, without their callbacks. */
void daemon_link_free (DaemonLink *link);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (DaemonLink, daemon_link_free)

/* From now on, starts roostd with @flags (may be NULL) whenever none is running. That daemon stops
 * after its last client has left, unless the `background` setting is on. */
void daemon_link_keep_running (DaemonLink *link, const char *const *flags);

/* Exactly one of @result and @error is set; both are borrowed. */
typedef void (*DaemonReplyFunc) (json_t *result, const GError *error, void *data);

/* Runs a ROOST command, and takes over @arguments. A call made while the daemon is being started
 * waits for it; one that finds no daemon, or loses it, fails. @reply is called once, with
 * G_IO_ERROR_CANCELLED if @cancellable was cancelled before then, which also tells the daemon to
 * give up. @arguments, @cancellable and @reply may be NULL. */
void daemon_link_call (DaemonLink *link, const char *command, json_t *arguments,
                       GCancellable *cancellable, DaemonReplyFunc reply, void *data);

/* @event is borrowed. */
typedef void (*DaemonEventFunc) (const Event *event, void *data);

/* Once, before the main loop runs: asks every daemon that it connects to for what matches @filter.
 * @func gets the data of daemon_link_new(). */
void daemon_link_subscribe (DaemonLink *link, const Filter *filter, DaemonEventFunc func);
