/* Reading a store, from any process, while another may be writing it.
 *
 * A process opens each store once, since LMDB's locks belong to the process: where there is a
 * StoreWriter, readers use store_writer_get_store(). A Store may be shared between threads. */
#pragma once

#include "store/event/event.h"
#include "store/event/kinds.h"

typedef struct Store Store;

/* The store as one commit left it. Taking one costs about a microsecond and never waits, but the
 * indexes grow for as long as it is held: keep it for one callback or one slice of a reply. Events
 * point into the log and are valid until their snapshot is freed. One thread at a time. */
typedef struct Snapshot Snapshot;

typedef struct {
  uint64_t generation;   /* changes with compaction and reindexing; 0 before the store exists */
  uint64_t last_arrival; /* the highest arrival number given out */
  uint64_t events;       /* held, counting expired ones that await compaction */
  uint64_t log_bytes;
  uint64_t dead_bytes; /* the part of the log that compaction would free */
  uint64_t index_bytes;
  int64_t evicted_until; /* the size cap has taken the follows' notes up to this time; or 0 */
  int64_t damaged_at;    /* when damage last cost events, in microseconds since 1970; or 0 */
} StoreStats;

/* A folder that holds no store yet, or does not exist, reads as empty until a writer makes one. */
Store *store_open (const char *directory, GError **error);
Store *store_ref (Store *store);
void store_unref (Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Store, store_unref)

const char *store_get_directory (const Store *store);

/* Moves over to a new generation by itself. */
Snapshot *store_snapshot (Store *store, GError **error);
void snapshot_free (Snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Snapshot, snapshot_free)

/* The time against which expiry is checked: when the snapshot was taken, unless a test sets it. */
int64_t snapshot_get_time (const Snapshot *snapshot);
void snapshot_set_time (Snapshot *snapshot, int64_t now);

StoreStats snapshot_get_stats (const Snapshot *snapshot);

/* The same as of the latest commit. */
bool store_get_stats (Store *store, StoreStats *out, GError **error);

/* What the log and the indexes take together; 0 if the indexes cannot tell. */
uint64_t store_get_size (Store *store);

/* StoreStats.events by kind (KindTotal), ascending. It is kept up by commits, so nothing is counted
 * here. */
GArray *snapshot_list_kinds (Snapshot *snapshot, GError **error);

/* Sets @out to the visible event with @id, or to NULL if there is none. */
bool snapshot_find (Snapshot *snapshot, const EventId *id, const Event **out, GError **error);

/* Sets @out to the current version at an address, or to NULL. @identifier is the `d` tag of an
 * addressable kind, and is ignored for a replaceable one. */
bool snapshot_find_address (Snapshot *snapshot, uint16_t kind, const Pubkey *author,
                            Text identifier, const Event **out, GError **error);

/* Whether the store would turn @event away as superseded, deleted, vanished or expired. It need
 * not be held, so this also answers for the copy inside a repost. */
bool snapshot_hides (Snapshot *snapshot, const Event *event, bool *out, GError **error);

/* The numbers (uint32_t) of the relays that sent us @event, which came from this snapshot. */
GArray *snapshot_list_relays (Snapshot *snapshot, const Event *event, GError **error);

/* Returns false to stop. */
typedef bool (*EventFunc) (const Event *event, void *data);

/* Calls @func for each visible event whose arrival number is above @after, in order of arrival.
 * To go on in another snapshot, pass the last number seen. */
bool snapshot_walk_arrivals (Snapshot *snapshot, uint64_t after, EventFunc func, void *data,
                             GError **error);
