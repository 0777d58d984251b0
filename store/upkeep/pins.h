/* What the size cap must never take (docs/reliability.md). */
#pragma once

#include "store/views/viewer.h"

typedef struct Pins Pins;

/* The pins as user state and the store have them now. */
Pins *pins_load (Store *store, State *state, GError **error);
void pins_free (Pins *pins);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Pins, pins_free)

const Viewer *pins_get_viewer (const Pins *pins);

/* @event came from @snapshot. */
bool pins_hold (const Pins *pins, Snapshot *snapshot, const Event *event);

/* The ids (EventId) of the bookmarked events that @store holds. */
GArray *pins_list_bookmarks (Store *store, State *state, GError **error);
