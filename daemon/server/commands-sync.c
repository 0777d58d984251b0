/* The commands that ask for something from the relays, or about them (docs/sync.md). */
#include "daemon/server/daemon.h"

static void
run_command (Call *call, void *sync)
{
  GError *error = NULL;

  if (!sync_run_command (sync, call_get_name (call), call_get_arguments (call), call_answer, call,
                         &error))
    call_fail (call, error);
}

void
commands_add_sync (Daemon *daemon)
{
  for (size_t i = 0; sync_command_name (i) != NULL; i++)
    commands_add (daemon->commands, sync_command_name (i), COMMAND_ON_LOOP, run_command,
                  daemon->sync);
}
