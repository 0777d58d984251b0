#include "relay/wire/message-private.h"

#include <openssl/crypto.h>

#include "store/event/append.h"
#include "store/event/event-json.h"
#include "store/stated-limits.h"

enum {
  SUBSCRIPTION_MAX_ECHOED_BYTES = 1024,
};

json_t *
message_parse (Text json, const char *const *verbs, size_t verb_count, unsigned *verb,
               GError **error)
{
  if (json.length > LIMIT_MESSAGE_BYTES) {
    roost_set_error (error, ROOST_ERROR_LIMIT, "a message may have at most %d MiB",
                     LIMIT_MESSAGE_BYTES >> 20);
    return NULL;
  }

  g_autoptr (json_t) array = json_parse (json, error);
  if (array == NULL)
    return NULL;

  const json_t *first = json_array_get (array, 0);
  if (!json_is_string (first)) {
    roost_set_error (error, ROOST_ERROR_INVALID, "a message is an array that begins with its type");
    return NULL;
  }

  for (*verb = 1; *verb < verb_count; ++*verb)
    if (json_string_length (first) == strlen (verbs[*verb]) &&
        g_str_equal (json_string_value (first), verbs[*verb]))
      return g_steal_pointer (&array);

  *verb = 0;
  roost_set_error (error, ROOST_ERROR_UNSUPPORTED, "unknown message type");
  return NULL;
}

bool
message_read_subscription (const json_t *array, char **out, GError **error)
{
  const json_t *element = json_array_get (array, 1);
  Text id = json_string_text (element);
  if (json_string_chars (element) == NULL)
    return roost_fail (error, ROOST_ERROR_INVALID, "the subscription id must be a string of text");

  if (id.length <= SUBSCRIPTION_MAX_ECHOED_BYTES)
    *out = g_strdup (id.data);
  if (id.length == 0 || (id.length > LIMIT_SUBSCRIPTION_ID_CHARACTERS &&
                         g_utf8_strlen (id.data, -1) > LIMIT_SUBSCRIPTION_ID_CHARACTERS))
    return roost_fail (error, ROOST_ERROR_INVALID, "a subscription id has 1 to %d characters",
                       LIMIT_SUBSCRIPTION_ID_CHARACTERS);
  return true;
}

bool
message_read_frame (const json_t *array, size_t index, GBytes **out, GError **error)
{
  Text hex = json_string_text (json_array_get (array, index));
  size_t size = hex.length / 2;
  g_autofree uint8_t *bytes = g_malloc (size);
  /* Checked first, as OpenSSL would leave its complaint for the next TLS call to find. */
  if (size == 0 || strspn (hex.data, "0123456789abcdefABCDEF") != hex.length ||
      hex.length % 2 != 0 || !OPENSSL_hexstr2buf_ex (bytes, size, NULL, hex.data, '\0'))
    return roost_fail (error, ROOST_ERROR_INVALID, "the negentropy message must be hex");

  *out = g_bytes_new_take (g_steal_pointer (&bytes), size);
  return true;
}

void
message_begin (GString *out, const char *verb, const char *first)
{
  append_literal (out, "[\"");
  append_bytes (out, verb, strlen (verb));
  g_string_append_c (out, '"');
  if (first != NULL) {
    g_string_append_c (out, ',');
    json_string_append (text_of (first), out);
  }
}

void
message_end_with_event (GString *out, const Event *event)
{
  g_string_append_c (out, ',');
  event_append_json (event, out);
  g_string_append_c (out, ']');
}

void
message_end_with_frame (GString *out, GBytes *frame)
{
  size_t size;
  const uint8_t *bytes = g_bytes_get_data (frame, &size);

  g_string_append (out, ",\"");
  size_t end = out->len + 2 * size;
  for (size_t at = 0; at < size; at += sizeof (Bytes32)) {
    Bytes32 block = { 0 };
    memcpy (&block, bytes + at, MIN (sizeof block, size - at));
    append_hex (out, &block);
  }
  g_string_truncate (out, end);
  g_string_append (out, "\"]");
}
