/* What pulling keeps in user state from one run to the next (docs/sync.md). */
#pragma once

#include "relay/sync/pull/puller.h"
#include "store/state/state.h"
#include "store/store.h"

/* How far the work on stored events has got. */
typedef struct {
  uint64_t examined;  /* the arrival number up to which context has been fetched */
  uint64_t responded; /* the one up to which responses have been asked for at least once */
  int64_t responded_at;
} Progress;

/* Gives @puller the positions and the declined ids. If the store has lost events since they were
 * saved, nothing is loaded and @outdated is set: the next Save must then start afresh. */
bool saved_load (State *state, const StoreStats *stats, Puller *puller, Progress *progress,
                 bool *outdated, GError **error);

/* The changes since the last one, to be written once the events that they speak of are on disk. */
typedef struct Save Save;

/* With @afresh it holds everything, and replaces all that was saved. */
Save *save_new (Puller *puller, const StoreStats *stats, const Progress *progress, bool afresh);
void save_free (Save *save);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Save, save_free)

/* Whether it holds more than the Progress. */
bool save_has_positions (const Save *save);

/* Waits for the disk. Any thread. */
bool save_write (const Save *save, State *state, GError **error);
