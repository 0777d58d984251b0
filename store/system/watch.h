/* Learning of another process's commits, by watching a file that it touches after each. */
#pragma once

#include "store/error.h"

/* The files, in the store's folder. */
#define WATCH_EVENTS "events.changed"
#define WATCH_STATE "state.changed"

typedef struct Watch Watch;
typedef void (*WatchFunc) (void *data);

/* Calls @func in the thread-default main context soon after @name in @directory is written or
 * replaced; several touches may give one call. Makes the folder if need be, and uses no CPU while
 * nothing happens. */
Watch *watch_new (const char *directory, const char *name, WatchFunc func, void *data,
                  GError **error);
void watch_free (Watch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Watch, watch_free)

/* Wakes the watchers. The change itself is already on disk, so a failure here is not one of it. */
void watch_touch (const char *directory, const char *name);
