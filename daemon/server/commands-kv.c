/* `kv`: the user state, for other programs. */
#include "daemon/server/daemon.h"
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
commands_add_kv (Daemon *daemon)
{
  commands_add (daemon->commands, "kv", COMMAND_IN_ORDER, run_kv, daemon->state);
}
