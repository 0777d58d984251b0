/* `kv`: the user state, for other programs. */
#pragma once

#include "daemon/commands/commands.h"
#include "store/state/state.h"

/* Borrows @state. */
void kv_commands_add (Commands *commands, State *state);
