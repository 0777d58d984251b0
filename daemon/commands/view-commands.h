/* The views of store/views as commands. They run on workers, as some read a great deal. */
#pragma once

#include "daemon/commands/commands.h"
#include "store/state/state.h"
#include "store/store.h"

typedef struct ViewCommands ViewCommands;

/* Borrows @store and @state. */
ViewCommands *view_commands_add (Commands *commands, Store *store, State *state);

/* After commands_stop(). */
void view_commands_free (ViewCommands *views);
