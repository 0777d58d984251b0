/* account, relay, allow and config: the commands that change roost.conf. */
#include "daemon/cli/cli.h"
#include "daemon/config/config.h"
#include "store/event/reference.h"
#include "store/state/lists.h"

static const char *const relay_settings[] = { "relay", "lookup-relay", "fallback-relay" };

/* A daemon's flags count for more than the file. */
static void
tell_if_overridden (Cli *cli, Client *daemon, const char *name)
{
  g_autoptr (json_t) status = client_call (daemon, "status", NULL, NULL);
  const json_t *flags = json_object_get (status, "flags");
  for (size_t i = 0; i < json_array_size (flags); i++)
    if (g_strcmp0 (json_string_value (json_array_get (flags, i)), name) == 0)
      cli_say (cli, "Saved, but the running roostd keeps the --%s that it was started with.", name);
}

/* Has a change to @name in force before the command ends. */
static bool
apply (Cli *cli, const char *name, GError **error)
{
  g_autoptr (Client) daemon = NULL;
  if (!cli_find_daemon (cli, &daemon, error))
    return false;
  if (daemon != NULL) {
    g_autoptr (json_t) result = client_call (daemon, "reload", NULL, error);
    if (result == NULL)
      g_prefix_error (error, "the change is saved, but roostd has not taken it up: ");
    else
      tell_if_overridden (cli, daemon, name);
    return result != NULL;
  }

  /* Readers of the store take these two from user state, where otherwise the daemon puts them. */
  if (strcmp (name, "account") != 0 && strcmp (name, "follow") != 0)
    return true;
  g_autoptr (Settings) settings = settings_load (cli->paths->settings, NULL, error);
  State *state = settings != NULL ? cli_get_state (cli, error) : NULL;
  if (state != NULL &&
      state_publish_settings (state, settings->account, (const Pubkey *) settings->follows->data,
                              settings->follows->len, error))
    return true;
  g_prefix_error (error, "the change is saved, but not yet in force: ");
  return false;
}

static bool
set_values (Cli *cli, const Setting *setting, const char *const *values, GError **error)
{
  /* The shell parts `10 GiB`. An empty value is most likely an unset variable, and must not drop
   * a proxy or lower a cap. */
  g_autofree char *whole = g_strstrip (g_strjoinv (" ", (char **) values));
  const char *const one[] = { whole, NULL };
  if (!setting->is_list && *values != NULL) {
    if (*whole == '\0')
      return cli_fail_usage (cli, error, "the value is empty; leave it out for the default");
    values = one;
  }

  if (*values != NULL && !settings_check (setting, values, error))
    return cli_misused (cli);
  return config_set (cli->paths, setting->name, values, error) && apply (cli, setting->name, error);
}

/* All @values are checked before any is added or removed. */
static bool
edit_list (Cli *cli, const Setting *setting, bool adds, const char *const *values, GError **error)
{
  if (!setting->is_list)
    return cli_fail_usage (cli, error, "%s is not a list", setting->name);
  if (*values == NULL)
    return cli_fail_usage (cli, error, "a %s is needed", setting->placeholder);
  if (!settings_check (setting, values, error))
    return cli_misused (cli);

  for (; *values != NULL; values++)
    if (!(adds ? config_add : config_remove) (cli->paths, setting->name, *values, error))
      return false;
  return apply (cli, setting->name, error);
}

/* One value a line; with @named, each after the setting's name. */
static bool
print_setting (Cli *cli, const char *name, bool named, GError **error)
{
  g_auto (GStrv) values = config_get (cli->paths, name, error);
  if (values == NULL)
    return false;
  for (char **value = values; *value != NULL; value++)
    output_line (cli->out, "%s%s%s", named ? name : "", named ? " = " : "", *value);
  return true;
}

static bool
print_settings (Cli *cli, GError **error)
{
  for (const Setting *setting = setting_table (); setting->name != NULL; setting++) {
    output_printf (cli->out, STYLE_FAINT, "# %s %s: %s", setting->name,
                   setting->placeholder != NULL ? setting->placeholder : "true|false",
                   setting->summary);
    output_end_line (cli->out);
    if (!print_setting (cli, setting->name, true, error))
      return false;
  }
  return true;
}

static bool
run_config (Cli *cli, GError **error)
{
  static const char *const actions[] = { "get", "set", "add", "remove", NULL };
  const char *action = arguments_operand (cli->arguments, 0);
  const char *name = arguments_operand (cli->arguments, 1);
  if (action == NULL || (name == NULL && strcmp (action, "get") == 0))
    return print_settings (cli, error);
  if (name == NULL || !g_strv_contains (actions, action))
    return cli_fail_usage (cli, error, "expected get, set, add or remove, and a setting's name");

  const Setting *setting = setting_find (name, error);
  const char *const *values = arguments_operands_from (cli->arguments, 2);
  if (setting == NULL)
    return cli_misused (cli);
  if (strcmp (action, "set") == 0)
    return set_values (cli, setting, values, error);
  if (strcmp (action, "get") != 0)
    return edit_list (cli, setting, strcmp (action, "add") == 0, values, error);
  if (*values != NULL)
    return cli_fail_usage (cli, error, "get takes only a setting's name");
  return print_setting (cli, setting->name, false, error);
}

static bool
run_account (Cli *cli, GError **error)
{
  const char *key = arguments_operand (cli->arguments, 0);
  bool clears = arguments_has (cli->arguments, "clear");
  Pubkey person;
  if (key != NULL && clears)
    return cli_fail_usage (cli, error, "--clear takes no KEY");
  if (key != NULL && !reference_parse_pubkey (key, &person, error))
    return cli_misused (cli);
  if (key != NULL || clears)
    return set_values (cli, setting_find ("account", NULL), (const char *[]){ key, NULL }, error);

  g_autoptr (Viewer) viewer = cli_load_viewer (cli, error);
  if (viewer == NULL)
    return false;
  if (viewer_get_account (viewer) == NULL)
    return roost_fail (error, ROOST_ERROR_NOT_FOUND,
                       "there is no account; set one with 'roost account KEY'");
  g_autofree char *npub = reference_encode_npub (viewer_get_account (viewer));
  output_line (cli->out, "%s", npub);
  return true;
}

static bool
add_relays (Cli *cli, const char *const *urls, GError **error)
{
  g_auto (GStrv) before = config_get (cli->paths, "relay", NULL);
  if (!edit_list (cli, setting_find ("relay", NULL), true, urls, error))
    return false;
  if (before != NULL && *before == NULL)
    cli_say (cli, "Your relays now take the place of the built-in ones.");
  return true;
}

/* From each list that has it, which may be a built-in one. */
static bool
remove_relay (Cli *cli, const char *url, GError **error)
{
  bool found = false;
  for (size_t i = 0; i < G_N_ELEMENTS (relay_settings); i++) {
    GError *cause = NULL;
    found |= config_remove (cli->paths, relay_settings[i], url, &cause);
    if (!cli_excuse (cause, ROOST_ERROR_NOT_FOUND, error))
      return false;
  }
  return found ||
         roost_fail (error, ROOST_ERROR_NOT_FOUND, "%s is not among the relays that are set", url);
}

static bool
run_relay (Cli *cli, GError **error)
{
  const char *action = arguments_operand (cli->arguments, 0);
  if (action == NULL || (strcmp (action, "list") == 0 && cli->arguments->operands->len == 1)) {
    for (size_t i = 0; i < G_N_ELEMENTS (relay_settings); i++)
      if (!print_setting (cli, relay_settings[i], true, error))
        return false;
    return true;
  }

  const char *const *urls = arguments_operands_from (cli->arguments, 1);
  if (strcmp (action, "add") == 0)
    return add_relays (cli, urls, error);
  if (strcmp (action, "remove") != 0 || *urls == NULL)
    return cli_fail_usage (cli, error, "expected add or remove, and a URL");
  if (!settings_check (setting_find ("relay", NULL), urls, error))
    return cli_misused (cli);
  for (; *urls != NULL; urls++)
    if (!remove_relay (cli, *urls, error))
      return false;
  return apply (cli, "relay", error);
}

static bool
run_allow (Cli *cli, GError **error)
{
  if (cli->arguments->operands->len == 0)
    return print_setting (cli, "allow-origin", false, error);
  return edit_list (cli, setting_find ("allow-origin", NULL),
                    !arguments_has (cli->arguments, "remove"),
                    arguments_operands_from (cli->arguments, 0), error);
}

static const Option account_options[] = { { "clear", 0, NULL, "Have no account" }, { 0 } };
static const Option allow_options[] = { { "remove", 0, NULL, "Refuse them again" }, { 0 } };

const Command settings_commands[] = {
  {
      .name = "account",
      .operands = "[KEY]",
      .summary = "Set or show whose feed this is",
      .details = KEY_DETAILS "\nRoost never takes a secret key.",
      .max_operands = 1,
      .options = { account_options },
      .run = run_account,
  },
  {
      .name = "relay",
      .operands = "[add|remove URL...]",
      .summary = "List or change the relays that Roost starts from",
      .details = "Relays that you add take the place of the built-in ones. Those on which your\n"
                 "follows post are found without you; 'roost status' shows them all.",
      .max_operands = ANY_NUMBER,
      .run = run_relay,
  },
  {
      .name = "allow",
      .operands = "[ORIGIN]...",
      .summary = "Let web pages use the local relay, or list those that may",
      .details = "Such a page can read all that you follow. 'roost status' lists the origins that\n"
                 "were refused.\n\n"
                 "Example:\n"
                 "  roost allow https://client.example",
      .max_operands = ANY_NUMBER,
      .options = { allow_options },
      .run = run_allow,
  },
  {
      .name = "config",
      .operands = "[get|set|add|remove NAME [VALUE]...]",
      .summary = "Show or change the settings",
      .details = "Alone, it lists and explains every setting. 'set' with no VALUE brings back the\n"
                 "default; 'add' and 'remove' are for lists. A running roostd follows at once.\n\n"
                 "Example:\n"
                 "  roost config set max-size 10GiB",
      .max_operands = ANY_NUMBER,
      .run = run_config,
  },
  { 0 },
};
