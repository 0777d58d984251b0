/* Putting settings into effect: at the start, and whenever roost.conf changes. */
#pragma once

#include "daemon/server/daemon.h"

/* Watches roost.conf. */
Reload *reload_new (Daemon *daemon);
void reload_free (Reload *reload);

/* Once the store is open: makes the network, and publishes the account and the follows. */
void reload_apply_first (Reload *reload);

/* Reads roost.conf again. If it is at fault nothing changes. @call, unless it is NULL, is answered
 * once the change has its full effect. */
void reload_run (Reload *reload, Call *call);
