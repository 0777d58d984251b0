/* Text into and out of JSON strings, escaped exactly as event ids need it. */
#pragma once

#include <jansson.h>

#include "store/event/event.h"

/* How to write the control characters that have no short escape such as \n. NIP-01 hashes them raw;
 * JavaScript hashes \u00xx, and only that is valid JSON. */
typedef enum {
  CONTROLS_ESCAPED,
  CONTROLS_RAW,
} ControlForm;

/* Borrowed from @string; empty if that is NULL or no string. */
static inline Text
json_string_text (const json_t *string)
{
  const char *data = json_string_value (string);
  return data != NULL ? (Text){ data, json_string_length (string) } : (Text){ "", 0 };
}

/* Borrowed from @string; NULL unless that is a string without NUL. */
static inline const char *
json_string_chars (const json_t *string)
{
  const char *data = json_string_value (string);
  return data != NULL && strlen (data) == json_string_length (string) ? data : NULL;
}

/* False unless @string is 64 lower-case hex digits. */
static inline bool
json_string_bytes32 (const json_t *string, Bytes32 *out)
{
  Text text = json_string_text (string);
  return bytes32_from_hex (text.data, text.length, out);
}

/* A new JSON string of any bytes, such as a file's name. What is not UTF-8 is replaced. */
json_t *json_string_from_text (Text text);

/* Appends @text, which is UTF-8, in quotes. */
void json_string_append (Text text, GString *out);

/* The same in either form. Returns whether the other form would differ. */
bool json_string_append_as (Text text, ControlForm form, GString *out);

/* Appends @value as 64 hex digits in quotes. */
void json_string_append_bytes32 (const Bytes32 *value, GString *out);

/* Parses any JSON value, NUL in strings included. The error does not quote @text. */
json_t *json_parse (Text text, GError **error);

/* Any JSON value, compactly, with no more digits than its numbers need. NULL if @value is. */
char *json_write (const json_t *value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (json_t, json_decref)
