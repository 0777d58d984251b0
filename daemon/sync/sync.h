/* Pulling from relays: the one object that roostd holds for it (docs/sync.md).
 *
 * It lives on the thread-default main context in which it was made, and every function and callback
 * here runs there. No callback is made from inside a call to one of these functions. */
#pragma once

#include "daemon/config/settings.h"
#include "daemon/ingest/ingest.h"
#include "relay/net/network.h"
#include "store/state/state.h"

typedef struct Sync Sync;

/* Starts pulling, as far as @settings and @state name anything to pull. It takes a reference to
 * @settings; the others must outlive the Sync. */
Sync *sync_new (Settings *settings, Store *store, State *state, Ingest *ingest, Network *network,
                GError **error);

/* Closes every connection, answers open commands with an error, and blocks until the positions are
 * saved. A position counts only once the Ingest has reported its events as on disk, so the order
 * is sync_stop(), ingest_stop(), sync_free(), ingest_free(). */
void sync_free (Sync *sync);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Sync, sync_free)

/* Closes every connection for good. Nothing is submitted to the Ingest afterwards. */
void sync_stop (Sync *sync);

/* Each of these three takes effect at once, and is cheap when nothing relevant has changed. New
 * settings go to the Network first. */
void sync_set_settings (Sync *sync, Settings *settings);
void sync_notify_commit (Sync *sync);
void sync_notify_state_changed (Sync *sync);

/* For --once. @func is called one time, when every relay is caught up or has failed a few times
 * running, and all that was pulled is on disk. @synced is false if there were relays to pull from
 * and none could be synced. Until then, failed relays are tried again without the long waits. */
typedef void (*SyncDoneFunc) (bool synced, void *data);
void sync_when_done (Sync *sync, SyncDoneFunc func, void *data);

/* A new object, whose members belong at the top level of the answer to `status`. */
json_t *sync_get_status (Sync *sync);

/* The name of our ROOST command number @index, or NULL past the last. */
const char *sync_command_name (size_t index);

/* Called exactly once, with a borrowed @result or an @error, even if the client has gone. */
typedef void (*SyncReplyFunc) (json_t *result, const GError *error, void *data);

/* Starts a ROOST command. If its arguments are wrong it fails, and @reply is never called. */
bool sync_run_command (Sync *sync, const char *command, const json_t *arguments,
                       SyncReplyFunc reply, void *data, GError **error);

/* Fetches the ids, addresses and profiles that a client's @filter names and the store lacks; they
 * arrive as any commit does. Other filters are ignored. Cheap enough to call for every REQ. */
void sync_read_through (Sync *sync, const Filter *filter);
