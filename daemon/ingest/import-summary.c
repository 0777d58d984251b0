#include "daemon/ingest/import-summary.h"

#include "store/event/plain.h"

/* In characters. It keeps the longest summary within a message. */
#define MAX_REASON_LENGTH 120

static const struct {
  const char *name;
  size_t offset;
} counts[] = {
  { "bytes_done", offsetof (ImportSummary, bytes_done) },
  { "bytes_total", offsetof (ImportSummary, bytes_total) },
  { "added", offsetof (ImportSummary, added) },
  { "duplicates", offsetof (ImportSummary, duplicates) },
  { "superseded", offsetof (ImportSummary, superseded) },
  { "deleted", offsetof (ImportSummary, deleted) },
  { "expired", offsetof (ImportSummary, expired) },
  { "ephemeral", offsetof (ImportSummary, ephemeral) },
  { "rejected", offsetof (ImportSummary, rejected) },
};

static void
problem_clear (void *problem)
{
  g_free (((ImportProblem *) problem)->reason);
}

ImportSummary *
import_summary_new (void)
{
  ImportSummary *summary = g_new0 (ImportSummary, 1);

  summary->problems = g_array_new (false, false, sizeof (ImportProblem));
  g_array_set_clear_func (summary->problems, problem_clear);
  return summary;
}

void
import_summary_free (ImportSummary *summary)
{
  if (summary == NULL)
    return;
  g_array_unref (summary->problems);
  g_free (summary);
}

void
import_summary_reject (ImportSummary *summary, uint64_t line, const char *reason)
{
  GArray *problems = summary->problems;
  unsigned place = problems->len;

  summary->rejected++;
  /* Framing finds its problems sooner than the verifiers find theirs. */
  while (place > 0 && g_array_index (problems, ImportProblem, place - 1).line > line)
    place--;
  if (place == IMPORT_MAX_PROBLEMS)
    return;
  if (problems->len == IMPORT_MAX_PROBLEMS)
    g_array_set_size (problems, IMPORT_MAX_PROBLEMS - 1);

  g_autofree char *valid = g_utf8_make_valid (reason, -1);
  ImportProblem problem = { line, plain_shorten (valid, MAX_REASON_LENGTH) };
  g_array_insert_val (problems, place, problem);
}

json_t *
import_summary_to_json (const ImportSummary *summary, bool with_problems)
{
  json_t *object = json_object ();
  json_t *problems = json_array ();

  for (size_t i = 0; i < G_N_ELEMENTS (counts); i++)
    json_object_set_new (object, counts[i].name,
                         json_integer (G_STRUCT_MEMBER (int64_t, summary, counts[i].offset)));
  for (unsigned i = 0; with_problems && i < summary->problems->len; i++) {
    const ImportProblem *problem = &g_array_index (summary->problems, ImportProblem, i);
    json_array_append_new (problems, json_pack ("{s:I, s:s}", "line", (json_int_t) problem->line,
                                                "reason", problem->reason));
  }
  json_object_set_new (object, "problems", problems);
  return object;
}

static bool
read_summary (const json_t *object, ImportSummary *summary)
{
  const json_t *problems = json_object_get (object, "problems");

  for (size_t i = 0; i < json_array_size (problems); i++) {
    json_int_t line = 0;
    const char *reason = NULL;

    if (json_unpack (json_array_get (problems, i), "{s:I, s:s}", "line", &line, "reason",
                     &reason) != 0)
      return false;
    import_summary_reject (summary, line, reason);
  }
  for (size_t i = 0; i < G_N_ELEMENTS (counts); i++) {
    const json_t *count = json_object_get (object, counts[i].name);

    if (!json_is_integer (count))
      return false;
    G_STRUCT_MEMBER (uint64_t, summary, counts[i].offset) = json_integer_value (count);
  }
  return true;
}

ImportSummary *
import_summary_from_json (const json_t *object, GError **error)
{
  g_autoptr (ImportSummary) summary = import_summary_new ();

  if (read_summary (object, summary))
    return g_steal_pointer (&summary);
  roost_set_error (error, ROOST_ERROR_INVALID, "the summary of the import is malformed");
  return NULL;
}
