/* The inside of a Snapshot, for the modules of store/ that read the indexes.
 *
 * These functions report no errors. A failure stays with the snapshot's transaction, which from
 * then on finds nothing; call snapshot_check() before trusting a result. */
#pragma once

#include "store/filter/filter.h"
#include "store/generation.h"
#include "store/rules.h"
#include "store/store.h"

struct Snapshot {
  Generation *generation; /* NULL, like `log`, if the store does not exist yet */
  const Log *log;
  IndexTxn txn;
  IndexSummary summary;
  int64_t now;
};

/* @generation may be NULL. */
Snapshot *snapshot_new (Generation *generation, GError **error);

static inline bool
snapshot_check (const Snapshot *snapshot, GError **error)
{
  return index_txn_check (&snapshot->txn, error);
}

/* The event that an index key points to, or NULL if that key is too early or too late to count. It
 * is safe to read, but may be damaged: pass it to snapshot_confirm() before it leaves the store. */
const Event *snapshot_peek (Snapshot *snapshot, uint64_t offset);
bool snapshot_confirm (Snapshot *snapshot, const Event *event);

/* How many events of @kinds, or of any if it is NULL, are visible. It reads none of them. */
uint64_t snapshot_count (Snapshot *snapshot, const KindSet *kinds);

/* The event with @id, even if it has expired; or NULL. */
const Event *snapshot_find_held (Snapshot *snapshot, const EventId *id);

/* Whether the event at @offset has been superseded or deleted. */
bool snapshot_is_dead (Snapshot *snapshot, uint64_t offset);

bool snapshot_has_mark (Snapshot *snapshot, const Mark *mark);

/* By its origin, its flag or a later mark. @event came from this snapshot. */
bool snapshot_is_pinned (Snapshot *snapshot, const Event *event);

Facts snapshot_get_facts (Snapshot *snapshot);

/* For the writer: its Store reads @generation from now on, and never looks for another. */
void store_set_generation (Store *store, Generation *generation);
Store *store_new (const char *directory);

/* As store_snapshot(), but a store that does not exist yet is ROOST_ERROR_NOT_FOUND. */
Snapshot *store_snapshot_existing (Store *store, GError **error);
