#include "tests/unit/store/helpers.h"

#include <inttypes.h>

#include "store/event/json-string.h"
#include "store/generation.h"
#include "store/query/query.h"
#include "store/upkeep/check.h"

const Event *
keep (GPtrArray *list, Event *event)
{
  g_ptr_array_add (list, event);
  return event;
}

StoreOutcome
add_from (StoreWriter *writer, const Event *event, Provenance from)
{
  g_autoptr (GError) error = NULL;
  StoreOutcome outcome = STORE_FUTURE;
  store_writer_add (writer, (const VerifiedEvent *) event, from, &outcome, &error);
  g_assert_no_error (error);
  return outcome;
}

static Snapshot *
snapshot_of (Store *store)
{
  g_autoptr (GError) error = NULL;
  Snapshot *snapshot = store_snapshot (store, &error);
  g_assert_no_error (error);
  return snapshot;
}

static bool
append_content (const Event *event, void *data)
{
  GString *contents = data;
  g_string_append_printf (contents, "%s%s", contents->len > 0 ? " " : "", event->body);
  return true;
}

char *
find_contents (Store *store, const char *filters, ...)
{
  va_list arguments;
  va_start (arguments, filters);
  g_autofree char *text = g_strdup_vprintf (filters, arguments);
  va_end (arguments);

  g_autoptr (GError) error = NULL;
  g_autoptr (json_t) list = test_json ("[%s]", text);
  g_autoptr (GPtrArray) parsed = filter_list_new ();
  for (size_t i = 0; i < json_array_size (list); i++) {
    g_ptr_array_add (parsed, filter_from_json (json_array_get (list, i), &error));
    g_assert_no_error (error);
  }

  g_autoptr (Snapshot) snapshot = snapshot_of (store);
  g_autoptr (Query) query = query_new ((Filter **) parsed->pdata, parsed->len);
  GString *contents = g_string_new (NULL);
  query_foreach (query, snapshot, append_content, contents, &error);
  g_assert_no_error (error);
  return g_string_free (contents, false);
}

bool
holds (Store *store, const Event *event)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Snapshot) snapshot = snapshot_of (store);
  const Event *found = NULL;
  snapshot_find (snapshot, &event->id, &found, &error);
  g_assert_no_error (error);
  return found != NULL;
}

StoreStats
stats_of (Store *store)
{
  g_autoptr (Snapshot) snapshot = snapshot_of (store);
  return snapshot_get_stats (snapshot);
}

void
assert_sound (Store *store)
{
  g_autoptr (GError) error = NULL;
  g_auto (CheckReport) report = { 0 };
  check_store (store, false, &report, NULL, &error);
  g_assert_no_error (error);
  g_assert_cmpstr (report.problems->len > 0 ? report.problems->pdata[0] : NULL, ==, NULL);
}

json_t *
run_chore (StoreWriter *writer, State *state, Chore *chore)
{
  g_autoptr (GError) error = NULL;
  chore_run (chore, writer, state, &error);
  g_assert_no_error (error);
  json_t *result = chore_get_result (chore);
  chore_free (chore);
  return result;
}

void
rebuild (StoreWriter *writer, const char *command)
{
  json_decref (run_chore (writer, NULL, chore_new_command (command, NULL, NULL)));
}

char *
generation_file (const char *directory, const char *name)
{
  uint64_t number = 0;
  g_assert_true (generation_find_latest (directory, &number, NULL));
  return g_strdup_printf ("%s/generation-%" PRIu64 "/%s", directory, number, name);
}
