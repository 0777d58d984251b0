/* Runs chores in roostd, one at a time and beside ingest: those that clients ask for, and a
 * maintenance at the start, once a day, and whenever the store has grown enough to need one or
 * damage is noted.
 *
 * Everything here is for the main context's thread. */
#pragma once

#include "daemon/ingest/ingest.h"
#include "store/upkeep/chore.h"

typedef struct Upkeep Upkeep;

/* Borrows all three. @max_size is in bytes; UINT64_MAX is no cap. */
Upkeep *upkeep_new (Ingest *ingest, Store *store, State *state, uint64_t max_size);

/* Gives up what is under way. Call it before ingest_stop(), and upkeep_free() after. */
void upkeep_stop (Upkeep *upkeep);
void upkeep_free (Upkeep *upkeep);

void upkeep_set_max_size (Upkeep *upkeep, uint64_t max_size);

/* Gets the chore's result or else an error, both borrowed. */
typedef void (*UpkeepDoneFunc) (json_t *result, const GError *error, void *data);

/* Takes @chore. @done is called exactly once, by upkeep_stop() at the latest. */
void upkeep_submit (Upkeep *upkeep, Chore *chore, UpkeepDoneFunc done, void *data);

/* Calls @func at once if the files are within the cap, and otherwise when upkeep has done what it
 * can, unless it is stopped first. Runs that all ended sooner would never get to evict. */
typedef void (*UpkeepRestFunc) (void *data);
void upkeep_when_within_cap (Upkeep *upkeep, UpkeepRestFunc func, void *data);

/* {busy, error}: whether a chore runs or is due, and why the last maintenance failed, or null. */
json_t *upkeep_get_status (const Upkeep *upkeep);
