/* The commands that fetch over HTTP for clients: `media` and `nip05` (docs/socket.md). */
#pragma once

#include "daemon/commands/commands.h"
#include "daemon/config/paths.h"
#include "daemon/config/settings.h"
#include "relay/net/network.h"
#include "store/state/state.h"
#include "store/store.h"

/* All borrowed, until fetch_commands_free(). */
typedef struct {
  const Paths *paths;
  Settings *const *settings; /* where those in force are found */
  Store *store;
  State *state;
  Network *network;
} FetchSetup;

typedef struct FetchCommands FetchCommands;

FetchCommands *fetch_commands_add (Commands *commands, const FetchSetup *setup);

/* After commands_stop(). */
void fetch_commands_free (FetchCommands *fetch);
