#include "daemon/commands/upkeep-commands.h"

static void
run_chore (Call *call, void *upkeep)
{
  GError *error = NULL;
  Chore *chore = chore_new_command (call_get_name (call), call_get_arguments (call), &error);

  if (chore != NULL)
    upkeep_submit (upkeep, chore, call_answer, call);
  else
    call_fail (call, error);
}

void
upkeep_commands_add (Commands *commands, Upkeep *upkeep)
{
  commands_add (commands, "compact", COMMAND_ON_LOOP, run_chore, upkeep);
  commands_add (commands, "reindex", COMMAND_ON_LOOP, run_chore, upkeep);
  commands_add (commands, "prune", COMMAND_ON_LOOP, run_chore, upkeep);
}
