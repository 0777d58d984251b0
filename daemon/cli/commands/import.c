/* import: backups into the store, through the daemon or as the writer. */
#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "daemon/cli/cli.h"
#include "daemon/ingest/import.h"

enum {
  BAR_CELLS = 24,
};

typedef struct {
  Cli *cli;
  Client *daemon; /* either this, */
  Ingest *ingest; /* or this */
  ImportSummary total;

  /* Of the file being read. */
  const char *name;
  int64_t started;
  bool shows_bar;
  bool done;
  GError *error;
} Importer;

static uint64_t
count_events (const ImportSummary *summary)
{
  return summary->added + summary->duplicates + summary->superseded + summary->deleted +
         summary->expired + summary->ephemeral + summary->rejected;
}

static void
erase_bar (Importer *importer)
{
  if (importer->shows_bar)
    g_string_append (importer->cli->err->buffer, "\r\033[K");
  importer->shows_bar = false;
}

static void
show_progress (const ImportSummary *summary, void *data)
{
  Importer *importer = data;
  Output *err = importer->cli->err;
  if (!err->is_terminal)
    return;

  g_autoptr (GString) line = g_string_new (NULL);
  if (summary->bytes_total > 0) {
    uint64_t percent = MIN (100 * summary->bytes_done / summary->bytes_total, 100);
    for (unsigned cell = 0; cell < BAR_CELLS; cell++)
      g_string_append (line, cell < percent * BAR_CELLS / 100 ? "█" : "░");
    g_string_append_printf (line, " %3" PRIu64 "%%  ", percent);
  }
  uint64_t events = count_events (summary);
  uint64_t elapsed = MAX (g_get_monotonic_time () - importer->started, 1);
  g_string_append_printf (line, "%" PRIu64 " events, %" PRIu64 " a second", events,
                          events * G_USEC_PER_SEC / elapsed);

  /* A line that wrapped could not be erased. */
  long fitting = MIN (g_utf8_strlen (line->str, -1), (long) err->width - 1);
  erase_bar (importer);
  output_text (err, STYLE_PLAIN,
               (Text){ line->str, g_utf8_offset_to_pointer (line->str, fitting) - line->str });
  output_flush (err, NULL);
  importer->shows_bar = true;
}

static void
finish_file (const ImportSummary *summary, const GError *error, void *data)
{
  Importer *importer = data;
  importer->done = true;
  importer->error = error != NULL ? g_error_copy (error) : NULL;
  erase_bar (importer);

  Output *err = importer->cli->err;
  for (unsigned i = 0; i < summary->problems->len; i++) {
    const ImportProblem *problem = &g_array_index (summary->problems, ImportProblem, i);
    output_line (err, "%s: line %" PRIu64 ": %s", importer->name, problem->line, problem->reason);
  }
  if (summary->rejected > summary->problems->len)
    output_line (err, "%s: %" PRIu64 " more were rejected", importer->name,
                 summary->rejected - summary->problems->len);
  if (error == NULL && count_events (summary) == 0)
    output_line (err, "%s holds no events", importer->name);
  output_flush (err, NULL);
  if (error != NULL)
    return;

  ImportSummary *total = &importer->total;
  total->added += summary->added;
  total->duplicates += summary->duplicates;
  total->superseded += summary->superseded;
  total->deleted += summary->deleted;
  total->expired += summary->expired;
  total->ephemeral += summary->ephemeral;
  total->rejected += summary->rejected;
}

/* These two take @fd, and leave a failure in `importer->error`. */

static void
import_here (Importer *importer, int fd)
{
  static const ImportFuncs funcs = { show_progress, finish_file };
  Import *import = import_start (importer->ingest, fd, &funcs, importer);
  for (importer->done = false; !importer->done;)
    g_main_context_iteration (NULL, true);
  import_free (import);
}

static void
show_daemon_progress (const json_t *progress, void *importer)
{
  g_autoptr (ImportSummary) summary = import_summary_from_json (progress, NULL);
  if (summary != NULL)
    show_progress (summary, importer);
}

static void
import_by_daemon (Importer *importer, int fd)
{
  g_autoptr (json_t) result = client_call_full (importer->daemon, "import", NULL, fd,
                                                show_daemon_progress, importer, &importer->error);
  close (fd);
  g_autoptr (ImportSummary) summary =
      result != NULL ? import_summary_from_json (result, &importer->error) : NULL;
  if (summary != NULL)
    finish_file (summary, NULL, importer);
  erase_bar (importer);
}

/* Takes @terminal. A daemon in the shell's background would be stopped for reading it. */
static int
take_dictation (int terminal, GError **error)
{
  g_autoptr (GInputStream) from = g_unix_input_stream_new (terminal, true);
  int copy = memfd_create ("typed", MFD_CLOEXEC);
  if (copy < 0) {
    roost_set_errno (error, errno, "cannot keep what is typed");
    return -1;
  }
  g_autoptr (GOutputStream) to = g_unix_output_stream_new (copy, false);
  if (g_output_stream_splice (to, from, G_OUTPUT_STREAM_SPLICE_NONE, NULL, error) < 0) {
    close (copy);
    return -1;
  }
  lseek (copy, 0, SEEK_SET);
  return copy;
}

static int
open_input (const char *path, GError **error)
{
  int fd = strcmp (path, "-") == 0 ? fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                   : open (path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    roost_set_errno (error, errno, "cannot open %s", path);
  return fd >= 0 && isatty (fd) ? take_dictation (fd, error) : fd;
}

static bool
import_file (Importer *importer, const char *path, GError **error)
{
  int fd = open_input (path, error);
  if (fd < 0)
    return false;
  importer->name = strcmp (path, "-") == 0 ? "standard input" : path;
  importer->started = g_get_monotonic_time ();
  (importer->daemon != NULL ? import_by_daemon : import_here) (importer, fd);
  if (importer->error == NULL)
    return true;
  g_propagate_prefixed_error (error, g_steal_pointer (&importer->error), "%s: ", importer->name);
  return false;
}

static void
print_summary (Cli *cli, const ImportSummary *total)
{
  const struct {
    const char *name;
    uint64_t count;
  } outcomes[] = {
    { "new", total->added },
    { "duplicate", total->duplicates },
    { "superseded", total->superseded },
    { "deleted", total->deleted },
    { "expired", total->expired },
    { "ephemeral", total->ephemeral },
    { "rejected", total->rejected },
  };

  g_autoptr (json_t) object = json_object ();
  g_autoptr (GString) line = g_string_new (NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (outcomes); i++) {
    json_object_set_new (object, outcomes[i].name, json_integer ((json_int_t) outcomes[i].count));
    g_string_append_printf (line, "%s%" PRIu64 " %s", i > 0 ? ", " : "", outcomes[i].count,
                            outcomes[i].name);
  }
  if (arguments_has (cli->arguments, "json"))
    output_json (cli->out, object);
  else
    output_line (cli->out, "%s", line->str);
}

/* A mistyped name should not come to light after an hour of importing the files before it. */
static bool
check_inputs (const char *const *paths, GError **error)
{
  for (; *paths != NULL; paths++) {
    if (strcmp (*paths, "-") == 0)
      continue;
    if (access (*paths, R_OK) != 0)
      return roost_fail_errno (error, errno, "cannot read %s", *paths);
    if (g_file_test (*paths, G_FILE_TEST_IS_DIR))
      return roost_fail_errno (error, EISDIR, "cannot read %s", *paths);
  }
  return true;
}

static bool
run_import (Cli *cli, GError **error)
{
  const char *const *paths = arguments_operands_from (cli->arguments, 0);
  g_autoptr (Client) daemon = NULL;
  if (!check_inputs (paths, error) || !cli_reach_writer (cli, &daemon, error))
    return false;
  g_autoptr (Ingest) ingest = daemon == NULL ? ingest_new (cli->writer) : NULL;

  Importer importer = { .cli = cli, .daemon = daemon, .ingest = ingest };
  for (; *paths != NULL; paths++)
    if (!import_file (&importer, *paths, error))
      return false;
  if (ingest != NULL && !ingest_stop (ingest, error))
    return false;

  print_summary (cli, &importer.total);
  uint64_t rejected = importer.total.rejected;
  return rejected == 0 ||
         roost_fail (error, ROOST_ERROR_INVALID, "%" PRIu64 " %s rejected; any others are imported",
                     rejected, rejected == 1 ? "entry was" : "entries were");
}

const Command import_commands[] = {
  {
      .name = "import",
      .operands = "FILE|-...",
      .summary = "Verify the events in backups and store them",
      .details = "A FILE holds JSON Lines, a JSON array, 'const data = [...];' or captured relay\n"
                 "messages; - is standard input. What is not a genuine event is reported by line\n"
                 "and makes the exit status 1, and the rest is kept. Imports are never evicted.\n\n"
                 "Example:\n"
                 "  zcat backup.jsonl.gz | roost import -",
      .min_operands = 1,
      .max_operands = ANY_NUMBER,
      .options = { json_options },
      .run = run_import,
  },
  { 0 },
};
