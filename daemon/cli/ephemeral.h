/* The ephemeral events that pass through roostd, which no reader of the store can see. */
#pragma once

#include "daemon/client/daemon-link.h"

/* Calls @func, from the main loop, for each event of an ephemeral kind that one of @filters allows,
 * whenever a daemon runs. NULL if they allow none. */
DaemonLink *ephemeral_follow (const Paths *paths, const GPtrArray *filters, DaemonEventFunc func,
                              void *data);
