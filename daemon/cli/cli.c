#include "daemon/cli/cli.h"

#include "store/upkeep/follow-lists.h"

#include "daemon/client/current-viewer.h"

#define WRITER_RETRY_MICROSECONDS (G_USEC_PER_SEC / 20)

void
cli_clear (Cli *cli)
{
  g_clear_pointer (&cli->state, state_unref);
  g_clear_pointer (&cli->store, store_unref);
  g_clear_pointer (&cli->writer, store_writer_free);
  g_clear_pointer (&cli->paths, paths_free);
  g_clear_pointer (&cli->arguments, arguments_free);
  g_clear_pointer (&cli->out, output_free);
  g_clear_pointer (&cli->err, output_free);
}

bool
cli_pass_error (Cli *cli, GError *cause, GError **error)
{
  cli->misused = g_error_matches (cause, ROOST_ERROR, ROOST_ERROR_INVALID) ||
                 g_error_matches (cause, ROOST_ERROR, ROOST_ERROR_LIMIT) ||
                 g_error_matches (cause, ROOST_ERROR, ROOST_ERROR_UNSUPPORTED) ||
                 g_error_matches (cause, ROOST_ERROR, ROOST_ERROR_DENIED);
  g_propagate_error (error, cause);
  return false;
}

void
cli_say (Cli *cli, const char *format, ...)
{
  va_list values;
  va_start (values, format);
  g_autofree char *text = g_strdup_vprintf (format, values);
  va_end (values);
  output_line (cli->err, "%s", text);
  output_flush (cli->err, NULL);
}

Store *
cli_get_store (Cli *cli, GError **error)
{
  if (cli->writer != NULL)
    return store_writer_get_store (cli->writer);
  if (cli->store == NULL)
    cli->store = store_open (cli->paths->store, error);
  return cli->store;
}

State *
cli_get_state (Cli *cli, GError **error)
{
  if (cli->state == NULL)
    cli->state = state_open (cli->paths->store, error);
  return cli->state;
}

bool
cli_require_store (Cli *cli, GError **error)
{
  return g_file_test (cli->paths->store, G_FILE_TEST_IS_DIR) ||
         roost_fail (error, ROOST_ERROR_NOT_FOUND, "there is no store in %s", cli->paths->store);
}

Snapshot *
cli_snapshot (Cli *cli, GError **error)
{
  Store *store = cli_get_store (cli, error);
  return store != NULL ? store_snapshot (store, error) : NULL;
}

Viewer *
cli_load_viewer (Cli *cli, GError **error)
{
  /* User state has the settings that were last in force, so a faulty file stops no reading. */
  g_autoptr (GError) fault = NULL;
  g_autoptr (Settings) settings = settings_load (cli->paths->settings, NULL, &fault);
  if (settings == NULL)
    cli_say (cli, "roost: %s", fault->message);

  State *state = cli_get_state (cli, error);
  g_autoptr (Snapshot) snapshot = state != NULL ? cli_snapshot (cli, error) : NULL;
  return snapshot != NULL ? current_viewer_load (cli->paths, settings, state, snapshot, error)
                          : NULL;
}

bool
cli_excuse (GError *cause, RoostError harmless, GError **error)
{
  if (cause != NULL && !g_error_matches (cause, ROOST_ERROR, (int) harmless)) {
    g_propagate_error (error, cause);
    return false;
  }
  g_clear_error (&cause);
  return true;
}

bool
cli_find_daemon (Cli *cli, Client **out, GError **error)
{
  GError *cause = NULL;
  *out = client_connect (cli->paths, &cause);
  return cli_excuse (cause, ROOST_ERROR_NOT_FOUND, error);
}

bool
cli_reach_writer (Cli *cli, Client **daemon, GError **error)
{
  g_clear_pointer (&cli->store, store_unref);
  for (unsigned tries = 1;; tries++) {
    if (!cli_find_daemon (cli, daemon, error))
      return false;
    if (*daemon != NULL)
      return true;

    GError *cause = NULL;
    cli->writer = store_writer_open (cli->paths->store, &cause);
    if (!cli_excuse (cause, ROOST_ERROR_BUSY, error))
      return false;
    if (cli->writer != NULL) {
      follow_lists_keep (cli->writer, cli_get_state (cli, error));
      return cli->state != NULL;
    }

    if (tries == G_USEC_PER_SEC / WRITER_RETRY_MICROSECONDS)
      cli_say (cli, "Waiting for another program that is writing to %s", cli->paths->store);
    g_usleep (WRITER_RETRY_MICROSECONDS);
  }
}
