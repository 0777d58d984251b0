/* The answer to `why` when no daemon runs. It pulls in no network code. */
#pragma once

#include <jansson.h>

#include "store/state/state.h"
#include "store/store.h"

/* What the saved positions and @person's relay list say, in the form of the `why` command
 * (docs/sync.md), with "running" false. */
json_t *why_from_saved (Store *store, State *state, const Pubkey *person, GError **error);
