#include "daemon/client/call-message.h"

#include "store/stated-limits.h"

char *
call_message_new (const char *id, const char *command, json_t *arguments, GError **error)
{
  g_autoptr (json_t) message =
      json_pack ("[ssso]", "ROOST", id, command, arguments != NULL ? arguments : json_object ());
  g_autofree char *text = json_dumps (message, JSON_COMPACT);

  if (text == NULL)
    roost_set_error (error, ROOST_ERROR_INVALID, "the command is not UTF-8 text");
  else if (strlen (text) > LIMIT_MESSAGE_BYTES)
    roost_set_error (error, ROOST_ERROR_LIMIT, "the command is longer than %d MiB",
                     LIMIT_MESSAGE_BYTES >> 20);
  else
    return g_steal_pointer (&text);
  return NULL;
}

static void
set_error_from_reason (GError **error, const char *reason)
{
  static const struct {
    const char *prefix;
    RoostError code;
  } codes[] = {
    { "invalid: ", ROOST_ERROR_INVALID },
    { "unsupported: ", ROOST_ERROR_UNSUPPORTED },
    { "blocked: ", ROOST_ERROR_DENIED },
    { "restricted: ", ROOST_ERROR_DENIED },
    { "rate-limited: ", ROOST_ERROR_BUSY },
    { "error: ", ROOST_ERROR_IO },
    { "", ROOST_ERROR_IO },
  };
  size_t i = 0;

  while (!g_str_has_prefix (reason, codes[i].prefix))
    i++;
  roost_set_error (error, codes[i].code, "%s", reason + strlen (codes[i].prefix));
}

CallMessageType
call_message_read (const json_t *message, const char **id, json_t **body, GError **error)
{
  const char *type = json_string_text (json_array_get (message, 0)).data;

  *id = json_string_text (json_array_get (message, 1)).data;
  *body = json_array_get (message, 2);

  if (g_str_equal (type, "CLOSED")) {
    set_error_from_reason (error, json_string_text (*body).data);
    return CALL_MESSAGE_FAILURE;
  }
  if (g_str_equal (type, "ROOST") && json_is_object (*body))
    return CALL_MESSAGE_RESULT;
  if (g_str_equal (type, "PROGRESS") && json_is_object (*body))
    return CALL_MESSAGE_PROGRESS;
  return CALL_MESSAGE_OTHER;
}
