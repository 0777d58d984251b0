/* The viewer for a program that reads the store beside roostd. */
#pragma once

#include "daemon/config/paths.h"
#include "daemon/config/settings.h"
#include "store/views/viewer.h"

/* User state has the account and the follows that were last in force. While roostd runs they alone
 * count: its flags may override the file, and it may not have read a change yet. Otherwise those of
 * @settings, which may be NULL, are added. */
Viewer *current_viewer_load (const Paths *paths, const Settings *settings, State *state,
                             Snapshot *snapshot, GError **error);
