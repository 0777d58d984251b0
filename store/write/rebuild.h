/* Building the next generation beside the current one, which goes on being read and written.
 *
 *   rebuild = store_writer_begin_rebuild (...);   on the writer's thread
 *   rebuild_run (rebuild, ...);                   on any thread; the long part
 *   store_writer_finish_rebuild (...);            on the writer's thread; takes in what came since
 *
 * Freeing an unfinished rebuild deletes what it built. After a failure it can only be freed. */
#pragma once

#include <gio/gio.h>

#include "store/store.h"

typedef struct Rebuild Rebuild;

/* A rebuild moves down this list by itself when it finds that it must. */
typedef enum {
  REBUILD_COMPACT, /* a new log of what the indexes say is alive */
  REBUILD_REINDEX, /* the same log, and new indexes made without reading the old */
  REBUILD_SALVAGE, /* a new log of every record that is whole, with each event verified again */
} RebuildMode;

/* Events for a compaction to leave out. */
typedef struct {
  GArray *arrivals; /* uint64_t */
  uint64_t bytes;   /* of their records */
  /* Pruning takes events whatever their pins, and keeps their effects on others. Eviction spares
   * one that gets pinned meanwhile, and forgets the effects of the rest. */
  bool is_eviction;
  int64_t evicted_until; /* see StoreStats; 0 to leave it as it is */
} Removal;

Removal *removal_new (bool is_eviction);
void removal_add (Removal *removal, uint64_t arrival, uint32_t record_bytes);
void removal_free (Removal *removal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Removal, removal_free)

typedef struct {
  RebuildMode mode; /* as it turned out */
  uint64_t removed; /* events of the Removal */
  uint64_t damaged_bytes;
  const char *set_aside; /* the file that holds those bytes, or NULL; borrowed */
} RebuildReport;

void rebuild_free (Rebuild *rebuild);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Rebuild, rebuild_free)

/* Before rebuild_run(). Takes @removal, which may be NULL. Only a compaction heeds it. */
void rebuild_set_removal (Rebuild *rebuild, Removal *removal);

/* Before rebuild_run(): has it trust only the log, and tells the user that @damage is why. */
void rebuild_make_repair (Rebuild *rebuild, const GError *damage);

/* Checks for free space first. */
bool rebuild_run (Rebuild *rebuild, GCancellable *cancellable, GError **error);

/* After rebuild_run(): keeps the event with @id after all, if the Removal took it. It comes back
 * under a new arrival number. */
void rebuild_spare (Rebuild *rebuild, const EventId *id);

RebuildReport rebuild_get_report (const Rebuild *rebuild);

/* Writes a compacted copy of @store, as of one commit, into @directory, which holds no store. It
 * needs no lock, so it works beside a daemon. */
bool rebuild_copy_store (Store *store, const char *directory, GError **error);
