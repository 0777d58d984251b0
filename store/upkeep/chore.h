/* One round of upkeep, in the three steps of a Rebuild. roostd spreads the steps over its threads;
 * `roost` takes them in a row when no daemon runs. */
#pragma once

#include <jansson.h>

#include "store/filter/filter.h"
#include "store/state/state.h"
#include "store/write/writer.h"

typedef struct Chore Chore;

/* Evicts, compacts or repairs, as far as a survey finds that there is need. */
Chore *chore_new_maintenance (uint64_t max_size);

/* Has a maintenance begin with all that `roost check` does. */
void chore_add_check (Chore *chore);

/* "compact" or "reindex", which take no arguments, or "prune", which takes a `filter` and may take
 * the `last_arrival` that it reaches to. */
Chore *chore_new_command (const char *name, const json_t *arguments, GError **error);

void chore_free (Chore *chore);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Chore, chore_free)

bool chore_begin (Chore *chore, StoreWriter *writer, GError **error);

/* The long part, for any thread. @state must last until the chore is finished. */
bool chore_work (Chore *chore, State *state, GCancellable *cancellable, GError **error);

bool chore_finish (Chore *chore, StoreWriter *writer, GError **error);

/* All three. */
bool chore_run (Chore *chore, StoreWriter *writer, State *state, GError **error);

/* Once finished: {action, removed, bytes_before, bytes_after, damaged_bytes, set_aside}. The action
 * is "none", "compact", "reindex" or "salvage". */
json_t *chore_get_result (const Chore *chore);

/* Once a maintenance is finished: the size of the files at which the next is due. */
uint64_t chore_get_next_size (const Chore *chore);
