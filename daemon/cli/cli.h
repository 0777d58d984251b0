/* What a running command has at hand. */
#pragma once

#include "daemon/cli/arguments.h"
#include "daemon/cli/print/output.h"
#include "daemon/client/client.h"
#include "store/state/state.h"
#include "store/store.h"
#include "store/views/viewer.h"
#include "store/write/writer.h"

struct Cli {
  Arguments *arguments;
  Paths *paths;
  Output *out; /* results; flushed when the command ends */
  Output *err; /* everything else; likewise */
  bool misused;

  /* Opened on demand, by the functions below. */
  Store *store;
  StoreWriter *writer;
  State *state;
};

void cli_clear (Cli *cli);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Cli, cli_clear)

/* Marks the error that was just set as wrong usage: `return cli_misused (cli)`. */
static inline bool
cli_misused (Cli *cli)
{
  cli->misused = true;
  return false;
}

#define cli_fail_usage(cli, error, ...)                                                            \
  (roost_set_error (error, ROOST_ERROR_INVALID, __VA_ARGS__), cli_misused (cli))

/* Hands @cause on as @error, as wrong usage if it finds fault with the input. Always false. */
bool cli_pass_error (Cli *cli, GError *cause, GError **error);

/* True if @cause is NULL or of the @harmless kind; otherwise it becomes @error. Takes @cause. */
bool cli_excuse (GError *cause, RoostError harmless, GError **error);

/* Says one line on standard error, at once. */
void cli_say (Cli *cli, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Both are borrowed. */
Store *cli_get_store (Cli *cli, GError **error);
State *cli_get_state (Cli *cli, GError **error);

/* Fails if the store's folder does not exist. Other commands see an empty store then, but a check
 * or a copy of one would pass off a mistyped path as a success. */
bool cli_require_store (Cli *cli, GError **error);

Snapshot *cli_snapshot (Cli *cli, GError **error);

/* Whose eyes to look through, by roost.conf and user state. */
Viewer *cli_load_viewer (Cli *cli, GError **error);

/* Sets @out to a connection, or to NULL if no daemon runs. */
bool cli_find_daemon (Cli *cli, Client **out, GError **error);

/* Finds the way to write events: sets @daemon to a connection if one runs, and otherwise to NULL,
 * having opened `cli->writer`. It waits for any other writer, such as a daemon that is still
 * starting. This closes a store that was open for reading, so hold no snapshot. */
bool cli_reach_writer (Cli *cli, Client **daemon, GError **error);
