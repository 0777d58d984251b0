#include "relay/wire/relay-message.h"

#include <inttypes.h>

#include "relay/wire/message-private.h"
#include "store/event/event-json.h"

enum {
  TEXT_MAX_BYTES = 1024
};

static const char *const verbs[] = {
  [RELAY_MESSAGE_EVENT] = "EVENT",     [RELAY_MESSAGE_EOSE] = "EOSE",
  [RELAY_MESSAGE_CLOSED] = "CLOSED",   [RELAY_MESSAGE_OK] = "OK",
  [RELAY_MESSAGE_NOTICE] = "NOTICE",   [RELAY_MESSAGE_AUTH] = "AUTH",
  [RELAY_MESSAGE_NEG_MSG] = "NEG-MSG", [RELAY_MESSAGE_NEG_ERR] = "NEG-ERR",
};

static const char *const hints[] = { [EOSE_HINT_FINISH] = "finish", [EOSE_HINT_MORE] = "more" };

/* Relays do leave out their words, which then count as empty. */
static void
read_text (const json_t *array, size_t index, RelayMessage *out)
{
  const char *text = json_string_text (json_array_get (array, index)).data;
  const char *end;
  g_utf8_validate_len (text, strnlen (text, TEXT_MAX_BYTES), &end);
  out->text = g_strndup (text, (size_t) (end - text));
  out->reason = reason_from_text (out->text);
}

static EoseHint
read_hint (const json_t *list)
{
  EoseHint hint = EOSE_HINT_NONE;
  for (size_t i = 0; i < json_array_size (list); i++) {
    const char *word = json_string_text (json_array_get (list, i)).data;
    /* Of a relay that says both, believe what cannot lose events. */
    if (g_str_equal (word, hints[EOSE_HINT_MORE]))
      return EOSE_HINT_MORE;
    if (g_str_equal (word, hints[EOSE_HINT_FINISH]))
      hint = EOSE_HINT_FINISH;
  }
  return hint;
}

static bool
read_ok (const json_t *array, RelayMessage *out, GError **error)
{
  const json_t *accepted = json_array_get (array, 2);
  if (!json_string_bytes32 (json_array_get (array, 1), &out->event_id) ||
      !json_is_boolean (accepted))
    return roost_fail (error, ROOST_ERROR_INVALID, "OK needs an event id and true or false");

  out->accepted = json_is_true (accepted);
  read_text (array, 3, out);
  return true;
}

static bool
read_about_subscription (const json_t *array, RelayMessage *out, GError **error)
{
  if (!message_read_subscription (array, &out->subscription, error))
    return false;

  switch (out->type) {
  case RELAY_MESSAGE_EVENT:
    if (!json_is_object (json_array_get (array, 2)))
      return roost_fail (error, ROOST_ERROR_INVALID, "EVENT needs an event object");
    out->event = event_from_json (json_array_get (array, 2), error);
    return out->event != NULL;
  case RELAY_MESSAGE_EOSE:
    out->hint = read_hint (json_array_get (array, 2));
    return true;
  case RELAY_MESSAGE_NEG_MSG:
    return message_read_frame (array, 2, &out->frame, error);
  default:
    read_text (array, 2, out);
    return true;
  }
}

bool
relay_message_parse (Text json, RelayMessage *out, GError **error)
{
  *out = (RelayMessage){ 0 };
  unsigned verb;
  g_autoptr (json_t) array = message_parse (json, verbs, G_N_ELEMENTS (verbs), &verb, error);
  if (array == NULL)
    return false;

  out->type = verb;
  switch (out->type) {
  case RELAY_MESSAGE_OK:
    return read_ok (array, out, error);
  case RELAY_MESSAGE_NOTICE:
  case RELAY_MESSAGE_AUTH:
    if (!json_is_string (json_array_get (array, 1)))
      return roost_fail (error, ROOST_ERROR_INVALID, "%s needs a string", verbs[verb]);
    read_text (array, 1, out);
    return true;
  default:
    return read_about_subscription (array, out, error);
  }
}

void
relay_message_clear (RelayMessage *message)
{
  g_clear_pointer (&message->subscription, g_free);
  g_clear_pointer (&message->event, event_free);
  g_clear_pointer (&message->text, g_free);
  g_clear_pointer (&message->frame, g_bytes_unref);
}

static void
end_with_reason (GString *out, Reason reason, const char *detail)
{
  /* A detail may quote a file name, which need not be UTF-8. */
  g_autofree char *valid = g_utf8_make_valid (detail, -1);
  g_autofree char *text =
      g_strconcat (reason_prefix (reason), reason != REASON_NONE ? ": " : "", valid, NULL);
  g_string_append_c (out, ',');
  json_string_append (text_of (text), out);
  g_string_append_c (out, ']');
}

void
relay_message_append_event (GString *out, const char *subscription, const Event *event)
{
  message_begin (out, verbs[RELAY_MESSAGE_EVENT], subscription);
  message_end_with_event (out, event);
}

void
relay_message_append_eose (GString *out, const char *subscription, EoseHint hint)
{
  message_begin (out, verbs[RELAY_MESSAGE_EOSE], subscription);
  if (hint != EOSE_HINT_NONE)
    g_string_append_printf (out, ",[\"%s\"]", hints[hint]);
  g_string_append_c (out, ']');
}

void
relay_message_append_closed (GString *out, const char *subscription, Reason reason,
                             const char *detail)
{
  message_begin (out, verbs[RELAY_MESSAGE_CLOSED], subscription);
  end_with_reason (out, reason, detail);
}

void
relay_message_append_ok (GString *out, const EventId *id, bool accepted, Reason reason,
                         const char *detail)
{
  message_begin (out, verbs[RELAY_MESSAGE_OK], bytes32_to_hex (id).text);
  g_string_append (out, accepted ? ",true" : ",false");
  end_with_reason (out, reason, detail);
}

void
relay_message_append_notice (GString *out, Reason reason, const char *detail)
{
  message_begin (out, verbs[RELAY_MESSAGE_NOTICE], NULL);
  end_with_reason (out, reason, detail);
}

void
relay_message_append_auth (GString *out, const char *challenge)
{
  message_begin (out, verbs[RELAY_MESSAGE_AUTH], challenge);
  g_string_append_c (out, ']');
}

void
relay_message_append_count (GString *out, const char *subscription, uint64_t count)
{
  message_begin (out, "COUNT", subscription);
  g_string_append_printf (out, ",{\"count\":%" PRIu64 "}]", count);
}

void
relay_message_append_neg_msg (GString *out, const char *subscription, GBytes *frame)
{
  message_begin (out, verbs[RELAY_MESSAGE_NEG_MSG], subscription);
  message_end_with_frame (out, frame);
}

void
relay_message_append_neg_err (GString *out, const char *subscription, Reason reason,
                              const char *detail)
{
  message_begin (out, verbs[RELAY_MESSAGE_NEG_ERR], subscription);
  end_with_reason (out, reason, detail);
}
