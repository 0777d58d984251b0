/* The daemon's way out: websocket clients and HTTP requests under one policy.
 *
 * Everything that takes a Network runs on the thread of the default main context and never blocks.
 * It costs nothing until it is used. */
#pragma once

#include "relay/net/policy.h"

typedef struct Network Network;

Network *network_new (const PolicySettings *settings);

/* Free its websocket clients first, and not from within their callbacks. HTTP requests that are
 * under way end as cancelled. */
void network_free (Network *network);

/* Takes effect at once: whatever the new policy would not have opened that way is closed. */
void network_configure (Network *network, const PolicySettings *settings);

/* Valid until the next network_configure(). */
Policy *network_get_policy (const Network *network);
