/* status and why: from the daemon if one runs, and otherwise from the files. */
#include <time.h>

#include "daemon/cli/cli.h"
#include "daemon/cli/print/members.h"
#include "daemon/cli/print/status-printer.h"
#include "daemon/client/store-status.h"
#include "daemon/config/settings.h"
#include "daemon/sync/why.h"
#include "store/event/reference.h"
#include "store/state/lists.h"

/* What roostd would say of itself, as far as the files tell. */
static json_t *
status_from_files (Cli *cli, GError **error)
{
  g_autoptr (json_t) status = json_object ();
  g_autoptr (GError) fault = NULL;
  g_autoptr (Settings) settings = settings_load (cli->paths->settings, NULL, &fault);
  if (settings == NULL)
    json_object_set_new (status, "settings_error",
                         json_string_from_text (text_of (fault->message)));

  Pubkey account;
  bool has_account = settings != NULL && settings->account != NULL;
  State *state = cli_get_state (cli, error);
  if (has_account)
    account = *settings->account;
  if (state == NULL || (!has_account && !state_get_account (state, &account, &has_account, error)))
    return NULL;
  json_object_set_new (status, "account",
                       has_account ? json_string (bytes32_to_hex (&account).text) : json_null ());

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
  json_object_set_new (json_object_get (status, "store"), "path",
                       json_string_from_text (text_of (cli->paths->store)));
  if (arguments_has (cli->arguments, "json"))
    output_json (cli->out, status);
  else
    status_print (cli->out, status, time (NULL));
  return true;
}

static json_t *
ask_why (Cli *cli, const Pubkey *person, GError **error)
{
  g_autoptr (Client) daemon = NULL;
  if (!cli_find_daemon (cli, &daemon, error))
    return NULL;
  if (daemon != NULL)
    return client_call (daemon, "why", json_pack ("{ss}", "pubkey", bytes32_to_hex (person).text),
                        error);
  Store *store = cli_get_store (cli, error);
  State *state = store != NULL ? cli_get_state (cli, error) : NULL;
  return state != NULL ? why_from_saved (store, state, person, error) : NULL;
}

static bool
run_why (Cli *cli, GError **error)
{
  Pubkey person;
  if (!reference_parse_pubkey (arguments_operand (cli->arguments, 0), &person, error))
    return cli_misused (cli);
  g_autoptr (json_t) why = ask_why (cli, &person, error);
  if (why == NULL)
    return false;
  if (arguments_has (cli->arguments, "json"))
    output_json (cli->out, why);
  else
    status_print_why (cli->out, why);
  return true;
}

const Command status_commands[] = {
  {
      .name = "status",
      .summary = "Show what is stored, and how the daemon and each relay are doing",
      .options = { json_options },
      .run = run_status,
  },
  {
      .name = "why",
      .operands = "KEY",
      .summary = "Show which relays were asked for a person, and what each gave",
      .details = KEY_DETAILS,
      .min_operands = 1,
      .max_operands = 1,
      .options = { json_options },
      .run = run_why,
  },
  { 0 },
};
