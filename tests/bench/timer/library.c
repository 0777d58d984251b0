/* Timing the store in-process. The clock runs from taking a snapshot to freeing it; a request is
 * parsed before that, as a program that links the library would build its filter. */
#include "relay/wire/client-message.h"
#include "store/event/json-string.h"
#include "store/query/query.h"
#include "store/state/kv.h"
#include "store/views/json/commands.h"
#include "tests/bench/timer/answer.h"
#include "tests/bench/timer/timer.h"

typedef struct {
  Store *store;
  State *state;
  Viewer *viewer;
  bool by_scan;
} Library;

static void
library_clear (Library *library)
{
  g_clear_pointer (&library->viewer, viewer_unref);
  g_clear_pointer (&library->state, state_unref);
  g_clear_pointer (&library->store, store_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Library, library_clear)

static bool
add_result (const Event *event, void *answer)
{
  answer_add_id (answer, &event->id);
  return true;
}

typedef struct {
  const Filter *filter;
  GArray *matches; /* EventPosition */
} Scan;

static bool
keep_if_matching (const Event *event, void *data)
{
  Scan *scan = data;
  if (filter_matches (scan->filter, event)) {
    EventPosition position = event_position (event);
    g_array_append_val (scan->matches, position);
  }
  return true;
}

/* What a query would cost with no indexes. */
static bool
scan_log (const Filter *filter, Snapshot *snapshot, Answer *answer, GError **error)
{
  g_autoptr (GArray) matches = g_array_new (false, false, sizeof (EventPosition));
  if (!snapshot_walk_arrivals (snapshot, 0, keep_if_matching, &(Scan){ filter, matches }, error))
    return false;
  g_array_sort (matches, (GCompareFunc) event_position_compare);
  for (size_t i = 0; i < MIN (matches->len, filter->limit); i++)
    answer_add_id (answer, &g_array_index (matches, EventPosition, i).id);
  return true;
}

static bool
run_view (Library *library, const ClientMessage *message, Snapshot *snapshot, GString *json,
          GError **error)
{
  const ViewCommand *command = view_command_find (message->command);
  if (command == NULL)
    return roost_fail (error, ROOST_ERROR_INVALID, "there is no view %s", message->command);
  if (library->viewer == NULL)
    library->viewer = viewer_load (library->state, snapshot, NULL, error);
  if (library->viewer == NULL ||
      !viewer_refresh (&library->viewer, library->state, snapshot, NULL, error))
    return false;

  return view_command_run (
      command, &(ViewRequest){ library->viewer, snapshot, message->arguments, NULL, NULL },
      &(ViewReply){ .json = json }, error);
}

static bool
count_matches (Filter *filter, Snapshot *snapshot, Answer *answer, GError **error)
{
  g_autoptr (Query) query = query_new (&filter, 1);
  return query_count_at_once (query, snapshot, &answer->count) ||
         query_foreach (query, snapshot, add_result, answer, error);
}

static bool
run (Library *library, const ClientMessage *message, Answer *answer, GError **error)
{
  g_autoptr (Snapshot) snapshot = store_snapshot (library->store, error);
  if (snapshot == NULL)
    return false;
  if (message->type == CLIENT_MESSAGE_ROOST)
    return run_view (library, message, snapshot, answer->result, error);
  if (message->filters == NULL || message->filters->len != 1)
    return roost_fail (error, ROOST_ERROR_INVALID, "a request has one filter");

  Filter *filter = message->filters->pdata[0];
  if (library->by_scan)
    return scan_log (filter, snapshot, answer, error);
  if (message->type == CLIENT_MESSAGE_COUNT)
    return count_matches (filter, snapshot, answer, error);
  return query_run (filter, snapshot, add_result, answer, error);
}

static bool
time_kv (Library *library, const json_t *arguments, Answer *answer, GError **error)
{
  int64_t start = answer_clock ();
  g_autoptr (json_t) result = kv_run (library->state, arguments, error);
  answer->nanoseconds = answer_clock () - start;
  if (result == NULL)
    return false;
  g_autofree char *json = json_write (result);
  g_string_assign (answer->result, json);
  return true;
}

static bool
answer_request (Text request, Answer *answer, void *library, GError **error)
{
  g_auto (ClientMessage) message = { 0 };
  if (!client_message_parse (request, &message, error))
    return false;
  if (g_strcmp0 (message.command, "kv") == 0)
    return time_kv (library, message.arguments, answer, error);

  int64_t start = answer_clock ();
  bool succeeded = run (library, &message, answer, error);
  answer->nanoseconds = answer_clock () - start;
  if (message.type == CLIENT_MESSAGE_COUNT)
    answer->digest = answer->order = 0;
  return succeeded;
}

static bool
serve (const char *directory, bool by_scan, GError **error)
{
  g_auto (Library) library = { .store = store_open (directory, error), .by_scan = by_scan };
  if (library.store != NULL)
    library.state = state_open (directory, error);
  return library.state != NULL && answer_requests (answer_request, &library, error);
}

bool
time_library (char **arguments, GError **error)
{
  return serve (arguments[0], false, error);
}

bool
time_scan (char **arguments, GError **error)
{
  return serve (arguments[0], true, error);
}
