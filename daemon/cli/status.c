/* status: the store, and the daemon if one runs. */
#include <time.h>

#include "daemon/cli/cli.h"
#include "daemon/cli/members.h"
#include "daemon/cli/status-printer.h"
#include "daemon/client/store-status.h"
#include "daemon/config/settings.h"

static json_t *
any_string (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  return json_string (valid);
}

/* What roostd would say of itself, as far as the files tell. */
static json_t *
status_from_files (Cli *cli, GError **error)
{
  g_autoptr (json_t) status = json_object ();
  g_autoptr (GError) fault = NULL;
  g_autoptr (Settings) settings = settings_load (cli->paths->settings, NULL, &fault);
  if (settings == NULL)
    json_object_set_new (status, "settings_error", any_string (fault->message));
  json_object_set_new (status, "account",
                       settings != NULL && settings->account != NULL
                           ? json_string (bytes32_to_hex (settings->account).text)
                           : json_null ());

  g_autoptr (Snapshot) snapshot = cli_snapshot (cli, error);
  uint64_t max_size = settings != NULL ? settings->max_size : MAX_SIZE_NONE;
  json_t *store = snapshot != NULL ? store_status_new (snapshot, max_size, error) : NULL;
  return json_object_set_new (status, "store", store) == 0 ? g_steal_pointer (&status) : NULL;
}

static bool
run_status (Cli *cli, GError **error)
{
  g_autoptr (Client) daemon = NULL;
  if (!cli_find_daemon (cli, &daemon, error))
    return false;
  g_autoptr (json_t) status =
      daemon != NULL ? client_call (daemon, "status", NULL, error) : status_from_files (cli, error);
  if (status == NULL)
    return false;

  json_object_set_new (status, "running", json_boolean (daemon != NULL));
  json_object_set_new (json_object_get (status, "store"), "path", any_string (cli->paths->store));
  if (arguments_has (cli->arguments, "json"))
    output_json (cli->out, status);
  else
    status_print (cli->out, status, time (NULL));
  return true;
}

const Command status_commands[] = {
  {
      .name = "status",
      .summary = "Show what is stored, and how the daemon and each relay are doing",
      .options = { json_options },
      .run = run_status,
  },
  { 0 },
};
