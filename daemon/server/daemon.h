/* roostd: the store, what writes to it, and the ways in. All of it lives on the default main
 * context, and `store` and `state` may be used from any thread. */
#pragma once

#include "daemon/commands/fetch-commands.h"
#include "daemon/commands/view-commands.h"
#include "daemon/config/paths.h"
#include "daemon/server/logging.h"
#include "daemon/session/hub.h"
#include "daemon/session/unix-server.h"
#include "daemon/session/websocket-server.h"
#include "daemon/upkeep/upkeep.h"
#include "relay/net/network.h"
#include "store/state/state.h"
#include "store/system/watch.h"

typedef struct Reload Reload;

typedef struct {
  bool once;      /* stop when the relays are caught up */
  bool on_demand; /* stop when the last client has left, unless the settings say otherwise */
  Logging *logging;
} DaemonOptions;

typedef struct {
  const Paths *paths;
  const SettingFlags *flags;
  DaemonOptions options;
  int64_t started_at; /* monotonic */

  Settings *settings;     /* replaced by a reload: take a reference to keep it */
  GError *settings_error; /* why they are not what roost.conf says, or NULL */

  StoreWriter *writer;
  Store *store;
  State *state;
  Ingest *ingest;
  Upkeep *upkeep;
  Network *network;
  Sync *sync;
  Watch *state_watch;
  Commands *commands;
  FetchCommands *fetch_commands;
  ViewCommands *view_commands;
  Hub *hub;
  UnixServer *unix_server;
  WebsocketServer *websocket_server;
  Reload *reload;

  unsigned leave_timer;
  bool is_running;
  int exit_status;
} Daemon;

/* Opens the store and the sockets. @paths and @flags must outlive the daemon. */
Daemon *daemon_new (const Paths *paths, const SettingFlags *flags, DaemonOptions options,
                    GError **error);

/* Puts all that was received on disk and answers for it, before it closes the clients. Returns the
 * exit status. */
int daemon_free (Daemon *daemon);

/* Until daemon_quit(). */
void daemon_run (Daemon *daemon);
void daemon_quit (Daemon *daemon, int exit_status);

/* `status`, `reload` and `stop`, which concern the daemon as a whole. */
void daemon_add_commands (Daemon *daemon);
