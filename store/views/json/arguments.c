#include "store/views/json/arguments.h"

#include <inttypes.h>

#include "store/event/json-string.h"
#include "store/views/json/commands.h"

typedef enum {
  TYPE_STRING,
  TYPE_SWITCH,
  TYPE_LIMIT,
} ArgumentType;

typedef struct {
  const char *name;
  ArgumentType type;
  size_t offset;
} Argument;

#define ARGUMENT(name, type)                                                                       \
  {                                                                                                \
#name, type, offsetof(ViewArguments, name)                                                     \
  }

static const Argument known_arguments[] = {
  ARGUMENT (limit, TYPE_LIMIT),       ARGUMENT (after, TYPE_STRING),  ARGUMENT (key, TYPE_STRING),
  ARGUMENT (newer_than, TYPE_STRING), ARGUMENT (id, TYPE_STRING),     ARGUMENT (words, TYPE_STRING),
  ARGUMENT (hashtag, TYPE_STRING),    ARGUMENT (set, TYPE_STRING),    ARGUMENT (show, TYPE_STRING),
  ARGUMENT (replies, TYPE_SWITCH),    ARGUMENT (tokens, TYPE_SWITCH),
};

/* The character that follows @name in @accepted, or NUL if it is not there. */
static char
find_name (const char *accepted, const char *name)
{
  size_t length = strlen (name);
  for (const char *at = accepted; *at != '\0'; at = strchr (at, ' ') + 1)
    if (strcspn (at, " !") == length && memcmp (at, name, length) == 0)
      return at[length];
  return '\0';
}

static bool
read_value (const Argument *argument, const json_t *value, void *field, GError **error)
{
  switch (argument->type) {
  case TYPE_STRING:
    if (json_string_chars (value) == NULL)
      return roost_fail (error, ROOST_ERROR_INVALID, "\"%s\" must be a string", argument->name);
    *(const char **) field = json_string_value (value);
    break;
  case TYPE_SWITCH:
    if (!json_is_boolean (value))
      return roost_fail (error, ROOST_ERROR_INVALID, "\"%s\" must be true or false",
                         argument->name);
    *(bool *) field = json_is_true (value);
    break;
  case TYPE_LIMIT:
    if (json_integer_value (value) < 1 || json_integer_value (value) > VIEW_MAX_LIMIT)
      return roost_fail (error, ROOST_ERROR_INVALID, "\"%s\" must be a whole number from 1 to %d",
                         argument->name, VIEW_MAX_LIMIT);
    *(size_t *) field = (size_t) json_integer_value (value);
    break;
  }
  return true;
}

static bool
refuse_unknown (const json_t *json, const char *accepted, GError **error)
{
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach ((json_t *) json, name, value) {
    if (find_name (accepted, name) == '\0')
      return roost_fail (error, ROOST_ERROR_INVALID, "unknown argument \"%s\"",
                         strlen (name) <= 32 ? name : "…");
  }
  return true;
}

bool
view_arguments_read (const json_t *json, const char *accepted, ViewArguments *out, GError **error)
{
  *out = (ViewArguments){ .limit = VIEW_DEFAULT_LIMIT };
  if (json != NULL && !json_is_object (json))
    return roost_fail (error, ROOST_ERROR_INVALID, "the arguments must be an object");
  if (!refuse_unknown (json, accepted, error))
    return false;

  for (size_t i = 0; i < G_N_ELEMENTS (known_arguments); i++) {
    const Argument *argument = &known_arguments[i];
    const json_t *value = json_object_get (json, argument->name);
    if (value != NULL && !json_is_null (value)) {
      if (!read_value (argument, value, (char *) out + argument->offset, error))
        return false;
    } else if (find_name (accepted, argument->name) == '!') {
      return roost_fail (error, ROOST_ERROR_INVALID, "\"%s\" is missing", argument->name);
    }
  }
  return true;
}

static bool
refuse_cursor (const char *name, GError **error)
{
  return roost_fail (error, ROOST_ERROR_INVALID, "\"%s\" is not a position from an earlier result",
                     name);
}

bool
view_cursor_read_id (const char *name, const char *cursor, EventId *out, GError **error)
{
  return cursor == NULL || bytes32_from_hex (cursor, strlen (cursor), out) ||
         refuse_cursor (name, error);
}

bool
view_cursor_read_position (const char *name, const char *cursor, EventPosition *out, GError **error)
{
  if (cursor == NULL)
    return true;
  char *end = NULL;
  out->created_at = g_ascii_strtoll (cursor, &end, 10);
  if (!g_ascii_isdigit (*cursor) || *end != ':')
    return refuse_cursor (name, error);
  return view_cursor_read_id (name, end + 1, &out->id, error);
}

ViewCursor
view_cursor_of_position (const EventPosition *position)
{
  ViewCursor cursor;
  g_snprintf (cursor.text, sizeof cursor.text, "%" PRId64 ":%s", position->created_at,
              bytes32_to_hex (&position->id).text);
  return cursor;
}
