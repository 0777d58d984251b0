#include "daemon/commands/kv-commands.h"

#include "store/state/kv.h"

static void
run_kv (Call *call, void *state)
{
  GError *error = NULL;
  json_t *result = kv_run (state, call_get_arguments (call), &error);

  if (result != NULL)
    call_reply (call, result);
  else
    call_fail (call, error);
}

void
kv_commands_add (Commands *commands, State *state)
{
  commands_add (commands, "kv", COMMAND_IN_ORDER, run_kv, state);
}
