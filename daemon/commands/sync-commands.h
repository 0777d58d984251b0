/* The commands that ask for something from the relays, or about them (docs/sync.md). */
#pragma once

#include "daemon/commands/commands.h"
#include "daemon/sync/sync.h"

/* Borrows @sync. */
void sync_commands_add (Commands *commands, Sync *sync);
