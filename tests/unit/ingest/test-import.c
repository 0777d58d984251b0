#include <fcntl.h>
#include <glib-unix.h>

#include "daemon/ingest/import.h"
#include "store/event/event-json.h"
#include "store/event/kinds.h"
#include "tests/unit/ingest/fixture.h"

/* The summary has been through JSON, as it is when the daemon imports. */
typedef struct {
  ImportSummary *summary;
  GError *error;
  uint64_t progress;
} Report;

static void
report_clear (Report *report)
{
  import_summary_free (report->summary);
  g_clear_error (&report->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Report, report_clear)

static void
on_progress (const ImportSummary *summary, void *data)
{
  Report *report = data;

  g_assert_cmpuint (summary->bytes_done, >=, report->progress);
  report->progress = summary->bytes_done;
}

static void
on_done (const ImportSummary *summary, const GError *error, void *data)
{
  Report *report = data;
  g_autoptr (json_t) json = import_summary_to_json (summary, true);

  g_assert_null (report->summary);
  report->summary = import_summary_from_json (json, NULL);
  g_assert_nonnull (report->summary);
  report->error = error != NULL ? g_error_copy (error) : NULL;
}

static const ImportFuncs FUNCS = { on_progress, on_done };

static Report
import_path (Fixture *fixture, const char *path)
{
  Report report = { 0 };
  Import *import =
      import_start (fixture->ingest, open (path, O_RDONLY | O_CLOEXEC), &FUNCS, &report);

  RUN_UNTIL (report.summary != NULL);
  import_free (import);
  return report;
}

static char *
input_path (Fixture *fixture)
{
  return g_build_filename (fixture->scratch->directory, "input", NULL);
}

static Report
import_text (Fixture *fixture, const char *text)
{
  g_autofree char *path = input_path (fixture);

  g_assert_true (g_file_set_contents_full (path, text, -1, 0, 0600, NULL));
  return import_path (fixture, path);
}

static char *
write_workload (Fixture *fixture, unsigned count, unsigned bad_signature_every)
{
  WorkloadOptions options = WORKLOAD_OPTIONS_INIT;
  char *path = input_path (fixture);

  options.count = count;
  options.bad_signature_every = bad_signature_every;
  g_autoptr (Workload) workload = workload_new (&options);
  g_assert_true (workload_write (workload, path, NULL));
  return path;
}

/* Takes @event. */
static void
append_line (GString *text, Event *event)
{
  event_append_json (event, text);
  g_string_append_c (text, '\n');
  event_free (event);
}

static void
assert_problem (const ImportSummary *summary, unsigned index, uint64_t line, const char *cause)
{
  const ImportProblem *problem = &g_array_index (summary->problems, ImportProblem, index);

  g_assert_cmpuint (index, <, summary->problems->len);
  g_assert_cmpuint (problem->line, ==, line);
  g_assert_nonnull (strstr (problem->reason, cause));
}

static void
test_summary (Fixture *fixture)
{
  g_autoptr (GString) text = g_string_new ("{\"id\":\n");
  g_autofree char *huge = g_strnfill (5 << 20, 'x');
  Event *deleted = test_event (KIND_NOTE, 1, 5, "", NULL);
  Event *forged = test_event (KIND_NOTE, 1, 6, "", NULL);

  forged->sig[40] ^= 1;
  append_line (text, forged);
  append_line (text, test_event (KIND_NOTE, 1, 7, huge, NULL));
  append_line (text, test_event (KIND_NOTE, 1, G_MAXUINT32, "", NULL));
  g_string_append (text, "stray\n");
  append_line (text, test_event (KIND_DELETION, 1, 8, "", "[['e','%s']]", TEST_HEX (&deleted->id)));
  append_line (text, deleted);
  append_line (text, test_event (KIND_PROFILE, 1, 20, "", NULL));
  append_line (text, test_event (KIND_PROFILE, 1, 10, "", NULL));
  append_line (text, test_event (KIND_NOTE, 1, 10, "", "[['expiration','11']]"));
  append_line (text, test_event (20001, 1, 10, "", NULL));
  append_line (text, test_event (KIND_PROFILE, 1, 20, "", NULL));
  append_line (text, test_event (KIND_NOTE, 1, 30, "no final newline", NULL));
  g_string_truncate (text, text->len - 1);

  g_auto (Report) report = import_text (fixture, text->str);
  g_autoptr (json_t) counts = import_summary_to_json (report.summary, false);
  g_autoptr (json_t) expected =
      test_json ("{'bytes_done':%zu,'bytes_total':%zu,'added':3,'duplicates':1,'superseded':1,"
                 "'deleted':1,'expired':1,'ephemeral':1,'rejected':5,'problems':[]}",
                 text->len, text->len);
  g_assert_no_error (report.error);
  g_assert_true (json_equal (counts, expected));
  assert_problem (report.summary, 0, 1, "JSON");
  assert_problem (report.summary, 1, 2, "signature");
  assert_problem (report.summary, 2, 3, "1 MiB");
  assert_problem (report.summary, 3, 4, "future");
  assert_problem (report.summary, 4, 5, "not an event");
  g_assert_cmpuint (fixture_count (fixture), ==, 3);
}

static void
test_many_problems (Fixture *fixture)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (unsigned i = 0; i < IMPORT_MAX_PROBLEMS; i++)
    g_string_append (text, "{}\nstray\n");
  g_auto (Report) report = import_text (fixture, text->str);
  g_assert_cmpuint (report.summary->rejected, ==, 2 * IMPORT_MAX_PROBLEMS);
  g_assert_cmpuint (report.summary->problems->len, ==, IMPORT_MAX_PROBLEMS);
  for (unsigned i = 0; i < IMPORT_MAX_PROBLEMS; i++)
    assert_problem (report.summary, i, i + 1, "event");
}

/* More than the queue holds, so reading must pause and resume. */
static void
test_many_lines (Fixture *fixture)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (unsigned i = 0; i < 600000; i++)
    g_string_append (text, "{}\n");
  append_line (text, test_event (KIND_NOTE, 1, 1, "", NULL));
  g_auto (Report) report = import_text (fixture, text->str);
  g_assert_cmpuint (report.summary->rejected, ==, 600000);
  g_assert_cmpuint (report.summary->added, ==, 1);
}

static void
test_workload (Fixture *fixture)
{
  unsigned count = g_getenv ("ROOST_TEST_LONG") != NULL ? 100000 : 10000;
  g_autofree char *path = write_workload (fixture, count, 0);
  g_auto (Report) first = import_path (fixture, path);
  IngestStatus status = ingest_get_status (fixture->ingest);
  uint64_t stored = fixture_count (fixture);

  g_assert_no_error (first.error);
  g_assert_cmpuint (first.summary->added + first.summary->superseded + first.summary->duplicates,
                    ==, count);
  g_assert_cmpuint (status.signatures_batched, >, count / 2);
  g_assert_cmpuint (first.progress, >, 0);
  g_assert_false (status.bulk);

  g_auto (Report) second = import_path (fixture, path);
  g_assert_cmpuint (second.summary->added + second.summary->rejected, ==, 0);
  g_assert_cmpuint (fixture_count (fixture), ==, stored);
}

static void
test_some_bad_signatures (Fixture *fixture)
{
  g_autofree char *path = write_workload (fixture, 3000, 1000);
  g_auto (Report) report = import_path (fixture, path);

  g_assert_cmpuint (report.summary->rejected, ==, 3);
  for (unsigned i = 0; i < 3; i++)
    assert_problem (report.summary, i, 1000 * (i + 1), "signature");
}

static void
test_failed_write (Fixture *fixture)
{
  g_autofree char *path = write_workload (fixture, 2000, 0);

  fail_writes (true);
  g_auto (Report) failed = import_path (fixture, path);
  g_assert_nonnull (failed.error);
  g_assert_nonnull (strstr (failed.error->message, "too large"));
  g_assert_cmpuint (fixture_count (fixture), ==, 0);

  fail_writes (false);
  RUN_UNTIL (ingest_get_status (fixture->ingest).write_error == NULL);
  g_auto (Report) again = import_path (fixture, path);
  g_assert_no_error (again.error);
  g_assert_cmpuint (fixture_count (fixture), >, 1900);
}

static void
test_unreadable_input (Fixture *fixture)
{
  g_auto (Report) gzip = import_text (fixture, "\x1f\x8b\x08");
  g_auto (Report) utf16 = import_text (fixture, "\xff\xfe{");
  g_auto (Report) folder = import_path (fixture, fixture->scratch->directory);

  g_assert_error (gzip.error, ROOST_ERROR, ROOST_ERROR_UNSUPPORTED);
  g_assert_nonnull (strstr (gzip.error->message, "gzip"));
  g_assert_nonnull (strstr (utf16.error->message, "UTF-16"));
  g_assert_nonnull (strstr (folder.error->message, "directory"));
}

/* A pipe's events show while it is open, and an import that waits on it can be abandoned. */
static void
test_open_pipe (Fixture *fixture)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_auto (Report) report = { 0 };
  int ends[2];

  g_assert_true (g_unix_open_pipe (ends, FD_CLOEXEC, NULL));
  Import *import = import_start (fixture->ingest, ends[0], &FUNCS, &report);
  append_line (text, test_event (KIND_NOTE, 1, 1, "", NULL));
  g_assert_cmpint (write (ends[1], text->str, text->len), ==, text->len);
  RUN_UNTIL (fixture_count (fixture) == 1);

  import_free (import);
  RUN_UNTIL (fcntl (ends[0], F_GETFD) < 0);
  g_assert_null (report.summary);
  close (ends[1]);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fixture_add_test ("/import/summary", test_summary);
  fixture_add_test ("/import/many-problems", test_many_problems);
  fixture_add_test ("/import/many-lines", test_many_lines);
  fixture_add_test ("/import/workload", test_workload);
  fixture_add_test ("/import/some-bad-signatures", test_some_bad_signatures);
  fixture_add_test ("/import/failed-write", test_failed_write);
  fixture_add_test ("/import/unreadable-input", test_unreadable_input);
  fixture_add_test ("/import/open-pipe", test_open_pipe);
  return g_test_run ();
}
