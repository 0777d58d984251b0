/* check, reindex, compact, prune and backup. */
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "daemon/cli/filter-arguments.h"
#include "daemon/cli/print/members.h"
#include "store/event/json-string.h"
#include "store/event/plain.h"
#include "store/upkeep/backup.h"
#include "store/upkeep/check.h"
#include "store/upkeep/chore.h"
#include "store/upkeep/prune.h"

enum {
  PREVIEW_EVENTS = 5,
  PREVIEW_CHARACTERS = 48,
};

static bool
run_check (Cli *cli, GError **error)
{
  Store *store = cli_require_store (cli, error) ? cli_get_store (cli, error) : NULL;
  g_auto (CheckReport) report = { 0 };
  if (store == NULL ||
      !check_store (store, arguments_has (cli->arguments, "deep"), &report, NULL, error))
    return false;

  for (size_t i = 0; i < report.problems->len; i++)
    output_line (cli->out, "%s", (const char *) report.problems->pdata[i]);
  if (report.problems->len > 0)
    return roost_fail (error, ROOST_ERROR_CORRUPT, "the store is damaged; run `roost reindex`");

  output_line (cli->out,
               "The store is sound: checked %" PRIu64 " events and %" PRIu64 " signatures.",
               report.events, report.signatures);
  return true;
}

static json_t *
run_chore_here (Cli *cli, const char *name, const json_t *arguments, GError **error)
{
  State *state = cli_get_state (cli, error);
  g_autoptr (Chore) chore = state != NULL ? chore_new_command (name, arguments, error) : NULL;
  return chore != NULL && chore_run (chore, cli->writer, state, error) ? chore_get_result (chore)
                                                                       : NULL;
}

/* Has the daemon do it if one runs. @arguments may be NULL. */
static json_t *
run_chore (Cli *cli, const char *name, json_t *arguments, GError **error)
{
  g_autoptr (Client) daemon = NULL;
  if (!cli_reach_writer (cli, &daemon, error))
    return NULL;
  if (daemon == NULL)
    return run_chore_here (cli, name, arguments, error);

  json_t *result = client_call (daemon, name, json_incref (arguments), error);
  const char *set_aside = json_string_value (json_object_get (result, "set_aside"));
  if (set_aside != NULL)
    cli_say (cli, "%lld damaged bytes of the event log are set aside in %s",
             member_integer (result, "damaged_bytes"), set_aside);
  return result;
}

static void
print_sizes (Cli *cli, const char *done, const json_t *result)
{
  g_autofree char *before =
      g_format_size_full (member_integer (result, "bytes_before"), G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *after =
      g_format_size_full (member_integer (result, "bytes_after"), G_FORMAT_SIZE_IEC_UNITS);
  if (arguments_has (cli->arguments, "json"))
    output_json (cli->out, result);
  else
    output_line (cli->out, "%s: %s before, %s now.", done, before, after);
}

static bool
run_reindex (Cli *cli, GError **error)
{
  g_autoptr (json_t) result = run_chore (cli, "reindex", NULL, error);
  if (result != NULL)
    print_sizes (cli, "Rebuilt the indexes", result);
  return result != NULL;
}

static bool
run_compact (Cli *cli, GError **error)
{
  g_autoptr (json_t) result = run_chore (cli, "compact", NULL, error);
  if (result != NULL)
    print_sizes (cli, "Compacted the store", result);
  return result != NULL;
}

typedef struct {
  Output *output;
  uint64_t count;
} Preview;

static bool
preview_event (const Event *event, void *data)
{
  Preview *preview = data;
  if (preview->count++ >= PREVIEW_EVENTS)
    return true;

  g_autoptr (GDateTime) time = g_date_time_new_from_unix_local (event->created_at);
  g_autofree char *date = g_date_time_format (time, "%F %R");
  g_autofree char *start = plain_shorten (event->body, PREVIEW_CHARACTERS);
  output_line (preview->output, "  %s  kind %-5u  %.8s  %s", date, event->kind,
               bytes32_to_hex (&event->pubkey).text, start);
  return true;
}

/* Shows what would go, sets @count, and sets @last_arrival to how far that reaches. */
static bool
preview_prune (Cli *cli, Filter *filter, uint64_t *count, uint64_t *last_arrival, GError **error)
{
  Store *store = cli_get_store (cli, error);
  StoreStats stats;
  if (store == NULL || !store_get_stats (store, &stats, error))
    return false;

  Preview preview = { cli->err, 0 };
  g_autoptr (Removal) removal =
      prune_select (store, filter, stats.last_arrival, preview_event, &preview, error);
  if (removal == NULL)
    return false;

  if (preview.count > PREVIEW_EVENTS)
    output_line (cli->err, "  and %" PRIu64 " more", preview.count - PREVIEW_EVENTS);
  g_autofree char *size = g_format_size_full (removal->bytes, G_FORMAT_SIZE_IEC_UNITS);
  output_line (cli->err, "%" PRIu64 " of %" PRIu64 " events match (%s).", preview.count,
               stats.events, size);
  *count = preview.count;
  *last_arrival = stats.last_arrival;
  return output_flush (cli->err, error);
}

static bool
confirm_prune (Cli *cli, GError **error)
{
  g_string_append (cli->err->buffer, "Remove them, pinned ones too? [y/N] ");
  if (!output_flush (cli->err, error))
    return false;

  char answer[16] = "";
  if (fgets (answer, sizeof answer, stdin) == NULL || !isatty (STDIN_FILENO))
    output_end_line (cli->err);
  g_strstrip (answer);
  return g_ascii_strcasecmp (answer, "y") == 0 || g_ascii_strcasecmp (answer, "yes") == 0 ||
         roost_fail (error, ROOST_ERROR_DENIED, "nothing was removed; --yes answers for you");
}

static bool
run_prune (Cli *cli, GError **error)
{
  g_autoptr (GPtrArray) filters = filter_arguments_read (cli, error);
  if (filters == NULL)
    return false;
  if (filters->len != 1)
    return cli_fail_usage (cli, error, "prune takes one filter");

  g_autoptr (GString) filter = g_string_new (NULL);
  filter_append_json (filters->pdata[0], filter);
  if (g_str_equal (filter->str, "{}") &&
      g_strcmp0 (arguments_operand (cli->arguments, 0), "{}") != 0)
    return cli_fail_usage (cli, error, "prune needs a filter; '{}' matches everything");

  uint64_t count, last_arrival;
  if (!preview_prune (cli, filters->pdata[0], &count, &last_arrival, error))
    return false;
  if (count == 0)
    return true;
  if (!arguments_has (cli->arguments, "yes") && !confirm_prune (cli, error))
    return false;

  g_autoptr (json_t) arguments =
      json_pack ("{s:o, s:I}", "filter", json_parse ((Text){ filter->str, filter->len }, NULL),
                 "last_arrival", (json_int_t) last_arrival);
  g_autoptr (json_t) result = run_chore (cli, "prune", arguments, error);
  if (result == NULL)
    return false;
  g_autofree char *done =
      g_strdup_printf ("Removed %lld events", member_integer (result, "removed"));
  print_sizes (cli, done, result);
  return true;
}

static bool
run_backup (Cli *cli, GError **error)
{
  const char *directory = arguments_operand (cli->arguments, 0);
  Store *store = cli_require_store (cli, error) ? cli_get_store (cli, error) : NULL;
  State *state = store != NULL ? cli_get_state (cli, error) : NULL;
  if (state == NULL || !backup_store (store, state, directory, error) ||
      !backup_file (cli->paths->settings, directory, "roost.conf", error))
    return false;

  output_line (cli->out, "The copy is in %s, and opens with --data-dir.", directory);
  return true;
}

static const Option check_options[] = {
  { "deep", 0, NULL, "Verify every id and signature too" },
  { 0 },
};

static const Option prune_options[] = {
  { "yes", 'y', NULL, "Do not ask" },
  { "json", 0, NULL, "Print the result as JSON" },
  { 0 },
};

const Command upkeep_commands[] = {
  {
      .name = "check",
      .summary = "Check the log's checksums, and the indexes against the log",
      .details = "It can run beside the daemon. The exit status is 1 if it finds damage.",
      .options = { check_options },
      .run = run_check,
  },
  {
      .name = "reindex",
      .summary = "Rebuild the indexes from the log, and mend a damaged log",
      .details = "Every whole record of a damaged log is kept, and the other bytes are set aside.",
      .options = { json_options },
      .run = run_reindex,
  },
  {
      .name = "compact",
      .summary = "Free the disk of replaced, deleted and expired events",
      .details = "The daemon does this by itself when it is worthwhile. It needs room for a copy\n"
                 "of what stays.",
      .options = { json_options },
      .run = run_compact,
  },
  {
      .name = "prune",
      .operands = "FILTER",
      .summary = "Remove the events that match, after showing them and asking",
      .details =
          "The disk is freed at once. Pinned events go too, and a pruned deletion keeps its\n"
          "effect. FILTER and the options are those of 'roost req'.\n\n"
          "Example:\n"
          "  roost prune -k 7 --until 90d",
      .max_operands = 1,
      .options = { filter_options, prune_options },
      .run = run_prune,
  },
  {
      .name = "backup",
      .operands = "DIR",
      .summary = "Copy events, user state and settings into an empty folder",
      .details = "The copy is consistent even while the daemon writes.",
      .min_operands = 1,
      .max_operands = 1,
      .run = run_backup,
  },
  { 0 },
};
