/* Filling a merge from one of the sets of keys, with as many seeks under way at once as the CPU can
 * wait for.
 *
 * The merge has just been started. @kinds and @authors may be NULL for any, and must outlive it. */
#pragma once

#include "store/query/merge.h"
#include "store/snapshot.h"

void seek_ids (Merge *merge, Snapshot *snapshot, const KeySet *ids);
void seek_time (Merge *merge, Snapshot *snapshot, const KindSet *kinds, const KeySet *authors);
void seek_tag (Merge *merge, Snapshot *snapshot, const TagCondition *tag, const KindSet *kinds,
               const KeySet *authors);

/* These two need the set that they are named for. */
void seek_kinds (Merge *merge, Snapshot *snapshot, const KindSet *kinds, const KeySet *authors);
void seek_authors (Merge *merge, Snapshot *snapshot, const KindSet *kinds, const KeySet *authors);
