/* The one writer of a store. One thread at a time; readers use store_writer_get_store().
 *
 * What is added becomes visible and durable together, at the next commit. A call that fails, as on
 * a full disk, loses nothing that was added before it, and may simply be made again later. */
#pragma once

#include "store/store.h"
#include "store/verify/verify.h"
#include "store/write/outcome.h"
#include "store/write/rebuild.h"

typedef struct StoreWriter StoreWriter;

/* Takes the writer's lock (ROOST_ERROR_BUSY if another has it), makes the store if there is none,
 * and recovers from a crash. Missing or unreadable indexes are rebuilt, and a log that proves
 * damaged on the way is salvaged; g_message() tells the user of either. */
StoreWriter *store_writer_open (const char *directory, GError **error);

/* What was added since the last commit may or may not be there on the next opening. */
void store_writer_free (StoreWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (StoreWriter, store_writer_free)

/* Borrowed. Unlike the writer, it may be used from any thread. */
Store *store_writer_get_store (StoreWriter *writer);

/* Copies @event in, unless the rules say otherwise. Any outcome holds only once it is committed. */
bool store_writer_add (StoreWriter *writer, const VerifiedEvent *event, Provenance from,
                       StoreOutcome *outcome, GError **error);

/* For an event whose signature was not checked because its id is known: notes that @from has it
 * too. If @held comes back false the store has it no longer, and it must be verified and added. */
bool store_writer_add_known (StoreWriter *writer, const EventId *id, Provenance from, bool *held,
                             GError **error);

/* Has @func called on the writer's thread for each event that the rules have judged. */
typedef void (*StoreObserver) (Store *store, const Event *event, StoreOutcome outcome, void *data);
void store_writer_set_observer (StoreWriter *writer, StoreObserver func, void *data);

/* Whether so much awaits a commit that more would cost too much memory. */
bool store_writer_is_full (const StoreWriter *writer);

/* Syncs the log, then the indexes, then wakes the readers. Free if nothing awaits it. The cost for
 * each event falls steeply with the size of the commit. */
bool store_writer_commit (StoreWriter *writer, GError **error);

/* Starts a Rebuild of this store. Adding and committing go on while it runs. */
Rebuild *store_writer_begin_rebuild (StoreWriter *writer, RebuildMode mode, GError **error);

/* Brings @rebuild up to date, commits, and switches the store and its readers over to it. */
bool store_writer_finish_rebuild (StoreWriter *writer, Rebuild *rebuild, GError **error);

/* For tests: the time against which expiry and future dates are checked. */
void store_writer_set_time (StoreWriter *writer, int64_t now);
