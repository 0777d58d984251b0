/* `roost backup`: a copy of a store that opens with --data-dir, taken while it is in use. */
#pragma once

#include "store/state/state.h"
#include "store/store.h"

/* @directory must be new or empty. */
bool backup_store (Store *store, State *state, const char *directory, GError **error);

/* Adds the file at @path, if there is one, to the copy as @name. */
bool backup_file (const char *path, const char *directory, const char *name, GError **error);
