/* The last follow lists of each account. Clients overwrite them by accident, and the store keeps
 * only the newest, so copies go into user state. */
#pragma once

#include "store/state/state.h"
#include "store/write/writer.h"

enum {
  FOLLOW_LISTS_KEPT = 20,
};

/* From now on copies those that @writer is given, even one that comes already replaced. @state must
 * outlive the writer's last addition. */
void follow_lists_keep (StoreWriter *writer, State *state);

/* The lists (Event) of @account, newest first, less any that it has deleted. */
GPtrArray *follow_lists_get (State *state, Snapshot *snapshot, const Pubkey *account,
                             GError **error);
