/* `import`: the client sends a descriptor, and the daemon reads the backup from it directly. */
#pragma once

#include "daemon/commands/commands.h"
#include "daemon/ingest/ingest.h"

/* Borrows @ingest. */
void import_commands_add (Commands *commands, Ingest *ingest);
