/* Timing a relay over a socket. The clock runs from sending a request to the last byte of its
 * answer, which is parsed afterwards. */
#include "relay/wire/client-message.h"
#include "store/event/json-string.h"
#include "tests/bench/timer/answer.h"
#include "tests/bench/timer/connection.h"
#include "tests/bench/timer/timer.h"

static bool
fail_unexpected (Text message, GError **error)
{
  return roost_fail (error, ROOST_ERROR_INVALID, "the server said %.*s",
                     (int) MIN (message.length, 300), message.data);
}

/* Sends @request, and reads on to a message of type @last. Appends each event and a newline to
 * @events, and sets @out to the last message. */
static bool
exchange (Connection *connection, Text request, const char *last, GString *events, Text *out,
          GError **error)
{
  if (!connection_send (connection, request, error))
    return false;
  while (connection_receive (connection, out, error)) {
    if (message_is (*out, last))
      return true;
    if (message_is (*out, "EVENT"))
      g_string_append_c (g_string_append_len (events, out->data, (gssize) out->length), '\n');
    else if (!message_is (*out, "AUTH"))
      return fail_unexpected (*out, error);
  }
  return false;
}

static bool
add_results (const GString *events, Answer *answer, GError **error)
{
  for (const char *line = events->str, *end; (end = strchr (line, '\n')) != NULL; line = end + 1) {
    Text text = { line, (size_t) (end - line) };
    g_autoptr (json_t) message = json_parse (text, NULL);
    Text hex = json_string_text (json_object_get (json_array_get (message, 2), "id"));
    EventId id;
    if (!bytes32_from_hex (hex.data, hex.length, &id))
      return fail_unexpected (text, error);
    answer_add_id (answer, &id);
  }
  return true;
}

/* A COUNT is answered only after the CLOSE before it, so the next request finds the server idle. */
static bool
unsubscribe (Connection *connection, GError **error)
{
  g_autoptr (GString) ignored = g_string_new (NULL);
  Text last;
  return connection_send (connection, text_of ("[\"CLOSE\",\"b\"]"), error) &&
         exchange (connection, text_of ("[\"COUNT\",\"c\",{\"kinds\":[7776]}]"), "COUNT", ignored,
                   &last, error);
}

/* From publishing an event to having both its OK and the event itself, on a subscription. */
static bool
time_delivery (Connection *connection, Answer *answer, GError **error)
{
  g_autoptr (GString) events = g_string_new (NULL);
  g_autoptr (GString) request = g_string_new (NULL);
  g_autoptr (Event) event = make_probe_event (0, 0);
  client_message_append_event (request, event);
  Text message;
  if (!exchange (connection, text_of ("[\"REQ\",\"b\",{\"#t\":[\"probe-0\"],\"limit\":0}]"), "EOSE",
                 events, &message, error))
    return false;

  g_string_truncate (events, 0);
  int64_t start = answer_clock ();
  if (!exchange (connection, (Text){ request->str, request->len }, "OK", events, &message, error))
    return false;
  if (memmem (message.data, message.length, ",true", 5) == NULL)
    return fail_unexpected (message, error);
  if (events->len == 0 && !connection_receive (connection, &message, error))
    return false;
  answer->nanoseconds = answer_clock () - start;
  answer->count = events->len > 0 || message_is (message, "EVENT");
  return unsubscribe (connection, error);
}

typedef struct {
  Connection *connection;
  GString *events; /* kept, so that no timed request waits for new memory */
} Remote;

static bool
answer_request (Text request, Answer *answer, void *data, GError **error)
{
  Remote *remote = data;
  if (message_is (request, "EVENT"))
    return time_delivery (remote->connection, answer, error);

  const char *type = message_is (request, "REQ")     ? "EOSE"
                     : message_is (request, "COUNT") ? "COUNT"
                                                     : "ROOST";
  Text last;
  int64_t start = answer_clock ();
  if (!exchange (remote->connection, request, type, g_string_truncate (remote->events, 0), &last,
                 error))
    return false;
  answer->nanoseconds = answer_clock () - start;

  if (message_is (last, "EOSE"))
    return add_results (remote->events, answer, error) && unsubscribe (remote->connection, error);

  g_autoptr (json_t) message = json_parse (last, NULL);
  const json_t *result = json_array_get (message, 2);
  if (result == NULL)
    return fail_unexpected (last, error);
  if (message_is (last, "COUNT")) {
    answer->count = (uint64_t) json_integer_value (json_object_get (result, "count"));
  } else {
    g_autofree char *json = json_write (result);
    g_string_assign (answer->result, json);
  }
  return true;
}

bool
time_remote (char **arguments, GError **error)
{
  g_autoptr (Connection) connection = connection_open (arguments[0], error);
  g_autoptr (GString) events = g_string_new (NULL);
  return connection != NULL &&
         answer_requests (answer_request, &(Remote){ connection, events }, error);
}
