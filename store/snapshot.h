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

/* Fails the snapshot for damage to the record at @offset, and returns false. */
bool snapshot_note_damage (Snapshot *snapshot, uint64_t offset);

/* Whether the event at @offset has been superseded or deleted. */
bool snapshot_is_dead (Snapshot *snapshot, uint64_t offset);

/* A large commit adds keys before it takes effect, and removes others after. */
static inline bool
snapshot_key_counts (Snapshot *snapshot, uint64_t offset)
{
  if (offset < snapshot->summary.log_length)
    return !(snapshot->summary.dead_have_keys && snapshot_is_dead (snapshot, offset));

  /* No commit, finished or not, has made such a key. */
  return offset >= snapshot->summary.log_synced && index_txn_note (&snapshot->txn, MDB_CORRUPTED);
}

/* The event that an index key points to, or NULL if that key is too early or too late to count. It
 * is safe to read, but may be damaged: pass it to snapshot_confirm() before it leaves the store. */
static inline const Event *
snapshot_peek (Snapshot *snapshot, uint64_t offset)
{
  if (!snapshot_key_counts (snapshot, offset))
    return NULL;

  const Event *event =
      record_as_event (log_peek (snapshot->log, offset, snapshot->summary.log_length));
  if (event == NULL)
    snapshot_note_damage (snapshot, offset);
  return event;
}

static inline bool
snapshot_confirm (Snapshot *snapshot, const Event *event)
{
  return log_record_is_intact (snapshot->log, &event->head) ||
         snapshot_note_damage (snapshot, log_offset_of (snapshot->log, event));
}

/* How many events of @kinds, or of any if it is NULL, are visible. It reads none of them. */
uint64_t snapshot_count (Snapshot *snapshot, const KindSet *kinds);

/* The event with @id, even if it has expired; or NULL. */
const Event *snapshot_find_held (Snapshot *snapshot, const EventId *id);

bool snapshot_has_mark (Snapshot *snapshot, const Mark *mark);

/* By its origin, its flag or a later mark. @event came from this snapshot. */
bool snapshot_is_pinned (Snapshot *snapshot, const Event *event);

Facts snapshot_get_facts (Snapshot *snapshot);

/* For the writer: its Store reads @generation from now on, and never looks for another. */
void store_set_generation (Store *store, Generation *generation);
Store *store_new (const char *directory);

/* As store_snapshot(), but a store that does not exist yet is ROOST_ERROR_NOT_FOUND. */
Snapshot *store_snapshot_existing (Store *store, GError **error);
