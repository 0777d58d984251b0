/* Weighing a store against its size cap, and choosing what goes. */
#pragma once

#include "store/state/state.h"
#include "store/write/rebuild.h"

typedef struct {
  bool compaction_is_due;
  Removal *eviction; /* for that compaction to leave out, or NULL; the caller's */
  /* How much the files may grow before the cap can be reached. Set if no compaction is due. */
  uint64_t headroom;
} Survey;

/* Reads the whole log, so it also finds any damage there. */
bool survey_store (Store *store, State *state, uint64_t max_size, Survey *out,
                   GCancellable *cancellable, GError **error);

/* Whether freeing @freed_bytes is worth rewriting a log of @log_bytes. */
bool survey_is_worth_compacting (uint64_t log_bytes, uint64_t freed_bytes);
