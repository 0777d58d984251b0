#include "store/event/event-json.h"

#include "store/event/append.h"
#include "store/event/event-builder.h"
#include "store/event/tag-format.h"
#include "store/stated-limits.h"

/* The longest that one byte of a record can become in JSON, as in \u0001. */
enum {
  MAX_JSON_GROWTH = 6
};

static void
append_number (GString *out, uint64_t number)
{
  char digits[20];
  size_t start = sizeof digits;
  do
    digits[--start] = (char) ('0' + number % 10);
  while ((number /= 10) != 0);
  append_bytes (out, digits + start, sizeof digits - start);
}

static bool
append_tag_string (TagValue value, ControlForm form, GString *out)
{
  if (!value.packed)
    return json_string_append_as ((Text){ (const char *) value.data, value.length }, form, out);
  json_string_append_bytes32 (tag_value_bytes32 (value), out);
  return false;
}

/* Turns the comma after a list's last item into its closing bracket. */
static void
close_list (GString *out)
{
  out->len -= out->str[out->len - 1] == ',';
  append_literal (out, "]");
}

static bool
append_tags (const Event *event, ControlForm form, GString *out)
{
  bool forms_differ = false;
  uint32_t count;
  const uint8_t *at;

  append_literal (out, "[");
  for (TagIter tags = event_tags (event); tag_take (&tags, &count, &at);) {
    append_literal (out, "[");
    for (TagValue value; tag_string_take (&at, tags.next, &value);) {
      forms_differ |= append_tag_string (value, form, out);
      append_literal (out, ",");
    }
    close_list (out);
    append_literal (out, ",");
  }
  close_list (out);
  return forms_differ;
}

void
event_append_json (const Event *event, GString *out)
{
  const Bytes32 *sig = (const Bytes32 *) event->sig;

  append_literal (out, "{\"id\":\"");
  append_hex (out, &event->id);
  append_literal (out, "\",\"pubkey\":\"");
  append_hex (out, &event->pubkey);
  append_literal (out, "\",\"created_at\":");
  append_number (out, event->created_at);
  append_literal (out, ",\"kind\":");
  append_number (out, event->kind);
  append_literal (out, ",\"tags\":");
  append_tags (event, CONTROLS_ESCAPED, out);
  append_literal (out, ",\"content\":");
  json_string_append (event_content (event), out);
  append_literal (out, ",\"sig\":\"");
  append_hex (out, &sig[0]);
  append_hex (out, &sig[1]);
  append_literal (out, "\"}");
  append_finish (out);
}

bool
event_append_preimage (const Event *event, ControlForm form, GString *out)
{
  append_literal (out, "[0,\"");
  append_hex (out, &event->pubkey);
  append_literal (out, "\",");
  append_number (out, event->created_at);
  append_literal (out, ",");
  append_number (out, event->kind);
  append_literal (out, ",");
  bool forms_differ = append_tags (event, form, out);
  append_literal (out, ",");
  forms_differ |= json_string_append_as (event_content (event), form, out);
  append_literal (out, "]");
  append_finish (out);
  return forms_differ;
}

static bool
fail_field (const json_t *field, const char *name, const char *expected, GError **error)
{
  if (field == NULL)
    return roost_fail (error, ROOST_ERROR_INVALID, "the event has no \"%s\"", name);
  return roost_fail (error, ROOST_ERROR_INVALID, "\"%s\" must be %s", name, expected);
}

static bool
fail_too_large (GError **error)
{
  return roost_fail (error, ROOST_ERROR_LIMIT, "the event is larger than the limit of %d MiB",
                     LIMIT_EVENT_BYTES >> 20);
}

/* Reads @count values of 32 bytes, which is 1 or 2. */
static bool
read_hex (const json_t *object, const char *name, Bytes32 *out, size_t count, GError **error)
{
  const size_t digits = 2 * sizeof *out;
  const json_t *field = json_object_get (object, name);
  Text text = json_string_text (field);
  bool valid = text.length == count * digits;
  for (size_t i = 0; valid && i < count; i++)
    valid = bytes32_from_hex (text.data + i * digits, digits, &out[i]);
  return valid ||
         fail_field (field, name,
                     count == 1 ? "64 lower-case hex digits" : "128 lower-case hex digits", error);
}

static bool
read_number (const json_t *object, const char *name, int64_t max, const char *expected,
             int64_t *out, GError **error)
{
  const json_t *field = json_object_get (object, name);
  *out = json_integer_value (field);
  return (json_is_integer (field) && *out >= 0 && *out <= max) ||
         fail_field (field, name, expected, error);
}

static bool
check_size (const Event *event, GError **error)
{
  if ((uint64_t) event->head.size * MAX_JSON_GROWTH <= LIMIT_EVENT_BYTES)
    return true;
  g_autoptr (GString) json = g_string_new (NULL);
  event_append_json (event, json);
  return json->len <= LIMIT_EVENT_BYTES || fail_too_large (error);
}

static bool
read_body (const json_t *object, EventBuilder *builder, Text *content, GError **error)
{
  const json_t *tags = json_object_get (object, "tags");
  if (!event_builder_add_json (builder, tags))
    return fail_field (tags, "tags", "a list of lists of strings", error);

  const json_t *field = json_object_get (object, "content");
  if (!json_is_string (field))
    return fail_field (field, "content", "a string", error);
  *content = json_string_text (field);
  return content->length <= LIMIT_EVENT_BYTES || fail_too_large (error);
}

Event *
event_from_json (const json_t *object, GError **error)
{
  if (!json_is_object (object)) {
    roost_set_error (error, ROOST_ERROR_INVALID, "an event must be a JSON object");
    return NULL;
  }

  g_autoptr (EventBuilder) builder = event_builder_new ();
  EventId id;
  Pubkey pubkey;
  Bytes32 sig[2];
  int64_t created_at, kind;
  Text content = { 0 };
  if (!read_hex (object, "id", &id, 1, error) || !read_hex (object, "pubkey", &pubkey, 1, error) ||
      !read_number (object, "created_at", INT64_MAX, "a whole number of seconds since 1970",
                    &created_at, error) ||
      !read_number (object, "kind", UINT16_MAX, "a whole number from 0 to 65535", &kind, error) ||
      !read_body (object, builder, &content, error) || !read_hex (object, "sig", sig, 2, error))
    return NULL;

  g_autoptr (Event) event = event_builder_finish (builder, kind, created_at, &pubkey, content);
  event->id = id;
  memcpy (event->sig, sig, sizeof event->sig);
  return check_size (event, error) ? g_steal_pointer (&event) : NULL;
}

Event *
event_parse (Text json, GError **error)
{
  if (json.length > LIMIT_EVENT_BYTES) {
    fail_too_large (error);
    return NULL;
  }
  g_autoptr (json_t) object = json_parse (json, error);
  return object != NULL ? event_from_json (object, error) : NULL;
}
