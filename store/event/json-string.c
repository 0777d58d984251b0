#include "store/event/json-string.h"

#include <float.h>
#include <stdlib.h>

#include "store/event/append.h"

typedef uint8_t Block __attribute__ ((vector_size (16)));

static inline bool
needs_escape (uint8_t byte)
{
  return byte < 0x20 || byte == '"' || byte == '\\';
}

/* Copies from @from up to the first byte that needs an escape, and returns how many that were.
 * @to has room for @length bytes. */
static inline size_t
copy_clean_run (const char *from, size_t length, char *to)
{
  size_t done = 0;
  for (; length - done >= sizeof (Block); done += sizeof (Block)) {
    Block block;
    memcpy (&block, from + done, sizeof block);
    memcpy (to + done, &block, sizeof block);

    Block marks = (Block) ((block < 0x20) | (block == '"') | (block == '\\'));
    uint64_t halves[2];
    memcpy (halves, &marks, sizeof halves);
    if (halves[0] != 0)
      return done + __builtin_ctzll (halves[0]) / 8;
    if (halves[1] != 0)
      return done + 8 + __builtin_ctzll (halves[1]) / 8;
  }
  for (; done < length && !needs_escape (from[done]); done++)
    to[done] = from[done];
  return done;
}

/* Returns whether @byte is one that the two forms write differently. */
static bool
append_escape (uint8_t byte, ControlForm form, GString *out)
{
  static const char short_escapes[] = {
    ['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n',  ['\f'] = 'f',
    ['\r'] = 'r', ['"'] = '"',  ['\\'] = '\\',
  };

  if (short_escapes[byte] != 0) {
    append_bytes (out, (char[]){ '\\', short_escapes[byte] }, 2);
    return false;
  }
  if (form == CONTROLS_RAW) {
    append_bytes (out, (const char *) &byte, 1);
  } else {
    append_literal (out, "\\u00");
    append_bytes (out, (char[]){ "01"[byte >> 4], "0123456789abcdef"[byte & 15] }, 2);
  }
  return true;
}

bool
json_string_append_as (Text text, ControlForm form, GString *out)
{
  bool forms_differ = false;
  append_literal (out, "\"");
  for (size_t done = 0; done < text.length;) {
    size_t left = text.length - done;
    size_t run = copy_clean_run (text.data + done, left, append_reserve (out, left));
    out->len += run;
    done += run;
    if (run < left)
      forms_differ |= append_escape (text.data[done++], form, out);
  }
  append_literal (out, "\"");
  append_finish (out);
  return forms_differ;
}

void
json_string_append (Text text, GString *out)
{
  json_string_append_as (text, CONTROLS_ESCAPED, out);
}

void
json_string_append_bytes32 (const Bytes32 *value, GString *out)
{
  append_literal (out, "\"");
  append_hex (out, value);
  append_literal (out, "\"");
  append_finish (out);
}

json_t *
json_string_from_text (Text text)
{
  json_t *string = json_stringn (text.data, text.length);
  if (string != NULL)
    return string;
  g_autofree char *valid = g_utf8_make_valid (text.data, (gssize) text.length);
  return json_string (valid);
}

json_t *
json_parse (Text text, GError **error)
{
  json_error_t fault;
  json_t *value = json_loadb (text.length > 0 ? text.data : "", text.length,
                              JSON_DECODE_ANY | JSON_ALLOW_NUL, &fault);
  if (value != NULL)
    return value;

  /* jansson goes on to quote the input, which may be hostile or secret. */
  const char *quote = strstr (fault.text, " near '");
  int length = (int) (quote != NULL ? (size_t) (quote - fault.text) : strlen (fault.text));
  roost_set_error (error, ROOST_ERROR_INVALID, "not valid JSON at byte %d: %.*s", fault.position,
                   length, fault.text);
  return NULL;
}

/* At jansson's own precision, 0.1 would come back as 0.10000000000000001. */
static int
digits_needed (const json_t *value)
{
  int digits = DBL_DIG;
  for (char text[32]; json_is_real (value) && digits < DBL_DECIMAL_DIG; digits++) {
    g_snprintf (text, sizeof text, "%.*g", digits, json_real_value (value));
    if (strtod (text, NULL) == json_real_value (value))
      break;
  }

  json_t *parent = (json_t *) value;
  for (size_t i = 0; i < json_array_size (parent); i++) {
    int inner = digits_needed (json_array_get (parent, i));
    digits = MAX (digits, inner);
  }
  for (void *at = json_object_iter (parent); at != NULL; at = json_object_iter_next (parent, at)) {
    int inner = digits_needed (json_object_iter_value (at));
    digits = MAX (digits, inner);
  }
  return digits;
}

char *
json_write (const json_t *value)
{
  int digits = digits_needed (value);
  return json_dumps (value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION (digits));
}
