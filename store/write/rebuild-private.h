/* What the parts of a rebuild share with each other and with the writer. */
#pragma once

#include "store/snapshot.h"
#include "store/write/ledger.h"
#include "store/write/rebuild.h"

struct Rebuild {
  RebuildMode mode;
  char *root; /* where the new generation goes */
  Generation *source;
  uint64_t known_end; /* how much of the source's log was on disk at the start */
  uint64_t position;  /* how much of it has been taken in */
  int64_t now;

  Generation *target; /* NULL, like `ledger`, before the first step */
  Ledger *ledger;
  Watermarks watermarks; /* to carry over */

  Removal *removal; /* or NULL */
  size_t removal_passed;
  uint64_t removed;
  GArray *spared; /* EventId */

  uint64_t damaged_bytes;
  char *set_aside;
};

Rebuild *rebuild_new (Generation *source, uint64_t known_end, RebuildMode mode, int64_t now);

/* Takes in the source's log up to @end, where it stops growing, and commits. For a compaction all
 * of that must be committed. */
bool rebuild_complete (Rebuild *rebuild, uint64_t end, GError **error);

/* Adds @event of the source under the stamp that it has there. */
bool rebuild_copy_event (Rebuild *rebuild, const Event *event, bool pinned, GError **error);

/* Repeats @mark, which is on @event of the source. Sets @held to whether the target has that. */
bool rebuild_copy_mark (Rebuild *rebuild, const Mark *mark, const Event *event, bool *held,
                        GError **error);

/* compaction.c: takes in a slice, and sets @caught_up if that was all of the latest commit. */
bool compaction_step (Rebuild *rebuild, bool *caught_up, GError **error);
bool compaction_add_spared (Rebuild *rebuild, GError **error);

/* salvage.c: takes in a slice of what lies before @end. */
bool salvage_step (Rebuild *rebuild, uint64_t end, GError **error);
