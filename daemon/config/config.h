/* Reading and changing one setting by name, for `roost config` and the reader's preferences.
 *
 * A change is checked first, replaces roost.conf atomically, keeps its comments and its other
 * lines, and works even when another line is at fault. It waits for the disk. A running roostd
 * sees it by itself; its `reload` command returns once it has. An unknown name is
 * ROOST_ERROR_NOT_FOUND and a bad value ROOST_ERROR_INVALID. Any thread. */
#pragma once

#include "daemon/config/paths.h"
#include "daemon/config/settings.h"

/* The values in the file, or else the default: one string for each item of a list, and none for a
 * setting without a value. */
GStrv config_get (const Paths *paths, const char *name, GError **error);

/* Replaces the setting with @values, each of which may hold several items of a list. NULL or no
 * values bring the default back. */
bool config_set (const Paths *paths, const char *name, const char *const *values, GError **error);

/* Adds @value to a list unless it is there. */
bool config_add (const Paths *paths, const char *name, const char *value, GError **error);

/* Takes @value out of a list; ROOST_ERROR_NOT_FOUND if it is not there. */
bool config_remove (const Paths *paths, const char *name, const char *value, GError **error);
