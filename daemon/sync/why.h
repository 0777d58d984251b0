/* The answer to `why` (docs/sync.md). It pulls in no network code. */
#pragma once

#include "relay/sync/pull/puller.h"
#include "store/state/state.h"
#include "store/store.h"

/* In a running daemon. */
json_t *why_from_puller (const Puller *puller, Snapshot *snapshot, const Pubkey *person,
                         GError **error);

/* With none: what the saved positions and @person's relay list say. */
json_t *why_from_saved (Store *store, State *state, const Pubkey *person, GError **error);
