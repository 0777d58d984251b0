/* req, count and export: the events that filters match. */
#include <glib-unix.h>
#include <inttypes.h>

#include "daemon/cli/ephemeral.h"
#include "daemon/cli/filter-arguments.h"
#include "store/event/event-json.h"
#include "store/event/kinds.h"
#include "store/query/query.h"
#include "store/system/watch.h"

enum {
  ARRIVALS_PER_SLICE = 1 << 16,
};

typedef struct {
  Cli *cli;
  GPtrArray *filters;
  bool counts_only;
  bool shows_arrival;
  uint64_t found;
  uint64_t position; /* every event up to this arrival number has been dealt with */
  bool stopped;      /* the last slice ended before the end */
  unsigned slices;   /* that the query took */

  /* While walking in order of arrival. */
  bool wants_only_versions;
  uint64_t max_found;
  unsigned slice_left;
} Request;

static void
take_event (Request *request, const Event *event)
{
  request->found++;
  if (request->counts_only)
    return;

  GString *json = request->cli->out->buffer;
  event_append_json (event, json);
  if (request->shows_arrival) {
    g_string_truncate (json, json->len - strlen ("}"));
    /* An ephemeral event has no number, and bears the one from which to resume. */
    g_string_append_printf (json, ",\"arrival\":%" PRIu64 "}",
                            kind_is_ephemeral (event->kind) ? request->position : event->arrival);
  }
  g_string_append_c (json, '\n');
}

static bool
visit_result (const Event *event, void *data)
{
  Request *request = data;
  take_event (request, event);
  request->stopped = output_is_full (request->cli->out);
  return !request->stopped;
}

/* A slice ends only for the sake of writing, so a count or a short result is of one moment. */
static bool
read_query_slice (Request *request, Query *query, GError **error)
{
  g_autoptr (Snapshot) snapshot = cli_snapshot (request->cli, error);
  if (snapshot == NULL)
    return false;
  request->position = MIN (request->position, snapshot_get_stats (snapshot).last_arrival);
  request->stopped = false;
  if (request->counts_only && query_count_at_once (query, snapshot, &request->found))
    return true;
  return query_foreach (query, snapshot, visit_result, request, error);
}

static void
explain (Request *request, const Query *query, int64_t microseconds)
{
  g_autoptr (GString) text = g_string_new (NULL);
  query_explain (query, text);
  g_auto (GStrv) lines = g_strsplit (g_strchomp (text->str), "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    cli_say (request->cli, "%s", *line);
  cli_say (request->cli, "%" PRIu64 " found in %.2f ms", request->found,
           (double) microseconds / 1000);
}

static bool
read_newest_first (Request *request, GError **error)
{
  Output *out = request->cli->out;
  int64_t start = g_get_monotonic_time ();
  g_autoptr (Query) query = query_new ((Filter **) request->filters->pdata, request->filters->len);

  request->position = UINT64_MAX;
  for (request->stopped = true; request->stopped && !out->is_closed; request->slices++)
    if (!read_query_slice (request, query, error) || !output_flush (out, error))
      return false;
  if (arguments_has (request->cli->arguments, "explain"))
    explain (request, query, g_get_monotonic_time () - start);
  return true;
}

static bool
is_wanted (const Request *request, const Event *event)
{
  bool is_version = kind_is_replaceable (event->kind) || kind_is_addressable (event->kind);
  for (unsigned i = 0; i < request->filters->len; i++) {
    const Filter *filter = request->filters->pdata[i];
    if ((!request->wants_only_versions || (is_version && request->found < filter->limit)) &&
        filter_matches (filter, event))
      return true;
  }
  return false;
}

static bool
visit_arrival (const Event *event, void *data)
{
  Request *request = data;
  request->position = event->arrival;
  if (is_wanted (request, event))
    take_event (request, event);
  request->stopped = --request->slice_left == 0 || request->found == request->max_found ||
                     output_is_full (request->cli->out);
  return !request->stopped;
}

static bool
read_arrival_slice (Request *request, GError **error)
{
  g_autoptr (Snapshot) snapshot = cli_snapshot (request->cli, error);
  if (snapshot == NULL)
    return false;
  uint64_t last = snapshot_get_stats (snapshot).last_arrival;
  if (request->position > last)
    return roost_fail (error, ROOST_ERROR_NOT_FOUND,
                       "arrival number %" PRIu64
                       " is from another store: this one ends at %" PRIu64,
                       request->position, last);

  request->slice_left = ARRIVALS_PER_SLICE;
  request->stopped = false;
  return snapshot_walk_arrivals (snapshot, request->position, visit_arrival, request, error);
}

static bool
read_arrivals (Request *request, GError **error)
{
  Output *out = request->cli->out;
  request->stopped = true;
  while (request->stopped && request->found != request->max_found && !out->is_closed)
    if (!read_arrival_slice (request, error) || !output_flush (out, error))
      return false;
  return true;
}

/* An event that was replaced between two slices was gone before its turn, and the query does not
 * see its successor. So the versions that came meanwhile follow; a stream has them anyway. */
static bool
read_new_versions (Request *request, GError **error)
{
  if (request->slices == 1 || arguments_has (request->cli->arguments, "stream"))
    return true;
  request->wants_only_versions = true;
  return read_arrivals (request, error);
}

/* In order of arrival a limit ends the whole walk, or resuming from there would skip events. */
static bool
read_stored (Request *request, GError **error)
{
  Cli *cli = request->cli;
  if (!arguments_has (cli->arguments, "after"))
    return read_newest_first (request, error) && read_new_versions (request, error);

  if (!arguments_get_number (cli->arguments, "after", &request->position, error))
    return cli_misused (cli);
  for (unsigned i = 0; i < request->filters->len; i++)
    request->max_found = MIN (request->max_found, ((Filter *) request->filters->pdata[i])->limit);
  if (request->max_found != FILTER_NO_LIMIT && arguments_has (cli->arguments, "stream"))
    return cli_fail_usage (cli, error,
                           "--after with --stream takes no limit: it would skip events");
  if (arguments_has (cli->arguments, "explain"))
    cli_say (cli, "--after reads the log in order of arrival, and uses no index");

  if (!read_arrivals (request, error))
    return false;
  if (!arguments_has (cli->arguments, "stream") && !request->shows_arrival && !cli->out->is_closed)
    cli_say (cli, "Resume with --after %" PRIu64, request->position);
  return true;
}

static void
ignore_change (G_GNUC_UNUSED void *data)
{
}

static gboolean
notice_closed_output (G_GNUC_UNUSED int fd, G_GNUC_UNUSED GIOCondition condition, void *output)
{
  ((Output *) output)->is_closed = true;
  return G_SOURCE_CONTINUE;
}

static void
take_ephemeral (const Event *event, void *request)
{
  if (is_wanted (request, event))
    take_event (request, event);
}

static bool
stream (Request *request, GError **error)
{
  Cli *cli = request->cli;
  /* Set before the first look at the store, so that no commit goes unnoticed. */
  g_autoptr (Watch) watch = watch_new (cli->paths->store, WATCH_EVENTS, ignore_change, NULL, error);
  if (watch == NULL || !read_stored (request, error))
    return false;

  G_GNUC_UNUSED g_autoptr (DaemonLink) link =
      ephemeral_follow (cli->paths, request->filters, take_ephemeral, request);
  unsigned source =
      g_unix_fd_add (cli->out->fd, G_IO_ERR | G_IO_HUP, notice_closed_output, cli->out);
  bool working = true;
  while (working && !cli->out->is_closed) {
    g_main_context_iteration (NULL, true);
    working = read_arrivals (request, error);
  }
  g_source_remove (source);
  return working;
}

static bool
run_request (Cli *cli, bool counts_only, GError **error)
{
  g_autoptr (GPtrArray) filters = filter_arguments_read (cli, error);
  if (filters == NULL)
    return false;
  Request request = {
    .cli = cli,
    .filters = filters,
    .counts_only = counts_only,
    .shows_arrival = arguments_has (cli->arguments, "arrival"),
    .max_found = FILTER_NO_LIMIT,
  };

  cli->out->is_json = true;
  if (!(arguments_has (cli->arguments, "stream") ? stream : read_stored) (&request, error))
    return false;
  if (counts_only)
    output_line (cli->out, "%" PRIu64, request.found);
  return true;
}

static bool
run_req (Cli *cli, GError **error)
{
  return run_request (cli, false, error);
}

static bool
run_export (Cli *cli, GError **error)
{
  return cli_require_store (cli, error) && run_req (cli, error);
}

static bool
run_count (Cli *cli, GError **error)
{
  return run_request (cli, true, error);
}

#define EXPLAIN_OPTION                                                                             \
  {                                                                                                \
    "explain", 0, NULL, "Say on standard error which indexes were read"                            \
  }

static const Option req_options[] = {
  { "stream", 0, NULL, "Then go on printing events as they come" },
  { "after", 0, "N", "Those stored after arrival number N, in that order" },
  { "arrival", 0, NULL, "Add its arrival number to each event" },
  EXPLAIN_OPTION,
  { 0 },
};

static const Option count_options[] = { EXPLAIN_OPTION, { 0 } };

const Command req_commands[] = {
  {
      .name = "req",
      .operands = "[FILTER]...",
      .summary = "Print the events that match, newest first, as JSON Lines",
      .details = FILTER_DETAILS "\n\n"
                                "Examples:\n"
                                "  roost req -k 1 -t t=nostr -s 3d -l 20\n"
                                "  roost req '{\"kinds\":[0]}' | jq -r .content\n"
                                "  roost req -k 1 -l 0 --stream",
      .max_operands = ANY_NUMBER,
      .options = { filter_options, req_options },
      .run = run_req,
  },
  {
      .name = "count",
      .operands = "[FILTER]...",
      .summary = "Print how many events match",
      .details = FILTER_DETAILS,
      .max_operands = ANY_NUMBER,
      .options = { filter_options, count_options },
      .run = run_count,
  },
  {
      .name = "export",
      .operands = "[FILTER]...",
      .summary = "Print all events, or those that match, for 'roost import'",
      .details = FILTER_DETAILS "\n\n"
                                "Example:\n"
                                "  roost export | gzip > backup.jsonl.gz",
      .max_operands = ANY_NUMBER,
      .options = { filter_options },
      .run = run_export,
  },
  { 0 },
};
