/* `compact`, `reindex` and `prune`. */
#pragma once

#include "daemon/commands/commands.h"
#include "daemon/upkeep/upkeep.h"

/* Borrows @upkeep. */
void upkeep_commands_add (Commands *commands, Upkeep *upkeep);
