#include "relay/wire/client-message.h"

#include "relay/wire/message-private.h"
#include "relay/wire/relay-message.h"
#include "store/event/event-json.h"
#include "store/stated-limits.h"

static const char *const verbs[] = {
  [CLIENT_MESSAGE_EVENT] = "EVENT",     [CLIENT_MESSAGE_AUTH] = "AUTH",
  [CLIENT_MESSAGE_REQ] = "REQ",         [CLIENT_MESSAGE_COUNT] = "COUNT",
  [CLIENT_MESSAGE_CLOSE] = "CLOSE",     [CLIENT_MESSAGE_NEG_OPEN] = "NEG-OPEN",
  [CLIENT_MESSAGE_NEG_MSG] = "NEG-MSG", [CLIENT_MESSAGE_NEG_CLOSE] = "NEG-CLOSE",
  [CLIENT_MESSAGE_ROOST] = "ROOST",
};

/* Where the elements after the verb and the subscription id begin. */
enum {
  PAYLOAD = 2
};

static bool
read_event (const json_t *array, ClientMessage *out, GError **error)
{
  const json_t *object = json_array_get (array, 1);
  if (!json_is_object (object))
    return roost_fail (error, ROOST_ERROR_INVALID, "%s needs an event object", verbs[out->type]);

  out->has_event_id = json_string_bytes32 (json_object_get (object, "id"), &out->event_id);
  out->event = event_from_json (object, error);
  return out->event != NULL;
}

static bool
read_filters (const json_t *array, size_t count, ClientMessage *out, GError **error)
{
  if (count == 0 || json_array_size (array) < PAYLOAD + count)
    return roost_fail (error, ROOST_ERROR_INVALID, "%s needs a filter", verbs[out->type]);
  if (count > LIMIT_REQUEST_FILTERS)
    return roost_fail (error, ROOST_ERROR_LIMIT, "a request may have at most %d filters",
                       LIMIT_REQUEST_FILTERS);

  out->filters = g_ptr_array_new_full ((unsigned) count, (GDestroyNotify) filter_unref);
  for (size_t i = 0; i < count; i++) {
    Filter *filter = filter_from_json (json_array_get (array, PAYLOAD + i), error);
    if (filter == NULL)
      return false;
    g_ptr_array_add (out->filters, filter);
  }
  return true;
}

static bool
read_command (const json_t *array, ClientMessage *out, GError **error)
{
  const char *command = json_string_chars (json_array_get (array, PAYLOAD));
  json_t *arguments = json_array_get (array, PAYLOAD + 1);
  if (command == NULL || *command == '\0')
    return roost_fail (error, ROOST_ERROR_INVALID, "ROOST needs the name of a command");
  if (arguments != NULL && !json_is_object (arguments))
    return roost_fail (error, ROOST_ERROR_INVALID, "a command's arguments must be an object");

  out->command = g_strdup (command);
  out->arguments = arguments != NULL ? json_incref (arguments) : json_object ();
  return true;
}

bool
client_message_parse (Text json, ClientMessage *out, GError **error)
{
  *out = (ClientMessage){ 0 };
  unsigned verb;
  g_autoptr (json_t) array = message_parse (json, verbs, G_N_ELEMENTS (verbs), &verb, error);
  if (array == NULL)
    return false;

  out->type = verb;
  if (out->type == CLIENT_MESSAGE_EVENT || out->type == CLIENT_MESSAGE_AUTH)
    return read_event (array, out, error);
  if (!message_read_subscription (array, &out->subscription, error))
    return false;

  switch (out->type) {
  case CLIENT_MESSAGE_REQ:
  case CLIENT_MESSAGE_COUNT:
    return read_filters (array, json_array_size (array) - PAYLOAD, out, error);
  case CLIENT_MESSAGE_NEG_OPEN:
    return read_filters (array, 1, out, error) &&
           message_read_frame (array, PAYLOAD + 1, &out->frame, error);
  case CLIENT_MESSAGE_NEG_MSG:
    return message_read_frame (array, PAYLOAD, &out->frame, error);
  case CLIENT_MESSAGE_ROOST:
    return read_command (array, out, error);
  default:
    return true;
  }
}

void
client_message_clear (ClientMessage *message)
{
  g_clear_pointer (&message->subscription, g_free);
  g_clear_pointer (&message->event, event_free);
  g_clear_pointer (&message->filters, g_ptr_array_unref);
  g_clear_pointer (&message->frame, g_bytes_unref);
  g_clear_pointer (&message->command, g_free);
  g_clear_pointer (&message->arguments, json_decref);
}

void
client_message_append_refusal (GString *out, const ClientMessage *message, Reason reason,
                               const char *detail)
{
  ClientMessageType type = message->type;
  bool is_closing = type == CLIENT_MESSAGE_CLOSE || type == CLIENT_MESSAGE_NEG_CLOSE;

  if (message->has_event_id)
    relay_message_append_ok (out, &message->event_id, false, reason, detail);
  else if (message->subscription == NULL || is_closing)
    relay_message_append_notice (out, reason, detail);
  else if (type == CLIENT_MESSAGE_NEG_OPEN || type == CLIENT_MESSAGE_NEG_MSG)
    relay_message_append_neg_err (out, message->subscription, reason, detail);
  else
    relay_message_append_closed (out, message->subscription, reason, detail);
}

void
client_message_append_event (GString *out, const Event *event)
{
  message_begin (out, verbs[CLIENT_MESSAGE_EVENT], NULL);
  message_end_with_event (out, event);
}

void
client_message_append_auth (GString *out, const Event *event)
{
  message_begin (out, verbs[CLIENT_MESSAGE_AUTH], NULL);
  message_end_with_event (out, event);
}

void
client_message_append_req (GString *out, const char *subscription, Filter *const *filters,
                           size_t count)
{
  message_begin (out, verbs[CLIENT_MESSAGE_REQ], subscription);
  for (size_t i = 0; i < count; i++) {
    g_string_append_c (out, ',');
    filter_append_json (filters[i], out);
  }
  g_string_append_c (out, ']');
}

void
client_message_append_close (GString *out, const char *subscription)
{
  message_begin (out, verbs[CLIENT_MESSAGE_CLOSE], subscription);
  g_string_append_c (out, ']');
}

void
client_message_append_neg_open (GString *out, const char *subscription, const Filter *filter,
                                GBytes *frame)
{
  message_begin (out, verbs[CLIENT_MESSAGE_NEG_OPEN], subscription);
  g_string_append_c (out, ',');
  filter_append_json (filter, out);
  message_end_with_frame (out, frame);
}

void
client_message_append_neg_msg (GString *out, const char *subscription, GBytes *frame)
{
  message_begin (out, verbs[CLIENT_MESSAGE_NEG_MSG], subscription);
  message_end_with_frame (out, frame);
}

void
client_message_append_neg_close (GString *out, const char *subscription)
{
  message_begin (out, verbs[CLIENT_MESSAGE_NEG_CLOSE], subscription);
  g_string_append_c (out, ']');
}
