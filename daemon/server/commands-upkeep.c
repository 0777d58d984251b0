/* `compact`, `reindex` and `prune`. */
#include "daemon/server/daemon.h"

static void
answer (json_t *result, const GError *error, void *call)
{
  if (error != NULL)
    call_fail (call, g_error_copy (error));
  else
    call_reply (call, json_deep_copy (result));
}

static void
run_chore (Call *call, void *upkeep)
{
  GError *error = NULL;
  Chore *chore = chore_new_command (call_get_name (call), call_get_arguments (call), &error);

  if (chore != NULL)
    upkeep_submit (upkeep, chore, answer, call);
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
