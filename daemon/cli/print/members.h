/* Reading the JSON that views and the daemon give. What is missing reads as empty, 0 or false. */
#pragma once

#include "store/event/json-string.h"

static inline Text
member_text (const json_t *object, const char *name)
{
  return json_string_text (json_object_get (object, name));
}

static inline const char *
member_string (const json_t *object, const char *name)
{
  return member_text (object, name).data;
}

static inline long long
member_integer (const json_t *object, const char *name)
{
  return json_integer_value (json_object_get (object, name));
}

static inline double
member_number (const json_t *object, const char *name)
{
  return json_number_value (json_object_get (object, name));
}

static inline bool
member_is_true (const json_t *object, const char *name)
{
  return json_is_true (json_object_get (object, name));
}

static inline bool
member_bytes32 (const json_t *object, const char *name, Bytes32 *out)
{
  return json_string_bytes32 (json_object_get (object, name), out);
}
