#include "daemon/commands/sync-commands.h"

static void
run_command (Call *call, void *sync)
{
  GError *error = NULL;

  if (!sync_run_command (sync, call_get_name (call), call_get_arguments (call), call_answer, call,
                         &error))
    call_fail (call, error);
}

void
sync_commands_add (Commands *commands, Sync *sync)
{
  for (size_t i = 0; sync_command_name (i) != NULL; i++)
    commands_add (commands, sync_command_name (i), COMMAND_ON_LOOP, run_command, sync);
}
