/* Where the user has read to in each feed. Saving one wakes no watcher. */
#pragma once

#include "store/state/state.h"

/* @feed is any name. A NULL @position forgets it. */
bool reading_position_save (State *state, const char *feed, const EventPosition *position,
                            GError **error);

/* Sets @found, and if so @out. */
bool reading_position_load (State *state, const char *feed, EventPosition *out, bool *found,
                            GError **error);
