/* `roost backup`: a copy of a store that opens with --data-dir, taken while it is in use. */
#pragma once

#include "store/state/state.h"
#include "store/store.h"

/* @directory must be new or empty. */
bool backup_store (Store *store, State *state, const char *directory, GError **error);
