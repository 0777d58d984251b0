/* `compact`, `reindex` and `prune`. */
#include "daemon/server/daemon.h"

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
commands_add_upkeep (Daemon *daemon)
{
  commands_add (daemon->commands, "compact", COMMAND_ON_LOOP, run_chore, daemon->upkeep);
  commands_add (daemon->commands, "reindex", COMMAND_ON_LOOP, run_chore, daemon->upkeep);
  commands_add (daemon->commands, "prune", COMMAND_ON_LOOP, run_chore, daemon->upkeep);
}
