/* The JSON form of filter.h's filters. */
#include "store/filter/filter.h"

#include <inttypes.h>

#include "store/event/json-string.h"
#include "store/event/reference.h"
#include "store/filter/search-terms.h"
#include "store/stated-limits.h"

typedef void (*SetKeysFunc) (Filter *filter, const Bytes32 *items, size_t count);

static bool
fail_field (const char *name, const char *expected, GError **error)
{
  return roost_fail (error, ROOST_ERROR_INVALID, "\"%s\" must be %s", name, expected);
}

static bool
fail_unknown_field (const char *name, GError **error)
{
  g_autofree char *start = g_strndup (reference_holds_secret (name) ? "nsec" : name, 32);
  g_autofree char *shown = g_strescape (start, NULL);
  return roost_fail (error, ROOST_ERROR_UNSUPPORTED, "unknown filter field \"%s\"%s", shown,
                     name[0] == '#' ? ": only one-letter tags can be searched" : "");
}

static bool
read_keys (Filter *filter, const char *name, const json_t *list, SetKeysFunc set, GError **error)
{
  size_t count = json_array_size (list);
  g_autofree Bytes32 *keys = g_new (Bytes32, count);
  bool valid = json_is_array (list);
  for (size_t i = 0; valid && i < count; i++)
    valid = json_string_bytes32 (json_array_get (list, i), &keys[i]);
  if (!valid)
    return fail_field (name, "a list of strings of 64 lower-case hex digits", error);
  set (filter, keys, count);
  return true;
}

static bool
read_kinds (Filter *filter, const json_t *list, GError **error)
{
  size_t count = json_array_size (list);
  g_autofree uint16_t *kinds = g_new (uint16_t, count);
  bool valid = json_is_array (list);
  for (size_t i = 0; valid && i < count; i++) {
    const json_t *item = json_array_get (list, i);
    kinds[i] = (uint16_t) json_integer_value (item);
    valid = json_is_integer (item) && kinds[i] == json_integer_value (item);
  }
  if (!valid)
    return fail_field ("kinds", "a list of whole numbers from 0 to 65535", error);
  filter_set_kinds (filter, kinds, count);
  return true;
}

static bool
read_tag (Filter *filter, const char *name, const json_t *list, GError **error)
{
  size_t count = json_array_size (list);
  g_autofree TagValue *values = g_new (TagValue, count);
  g_autofree Bytes32 *packed = g_new (Bytes32, count);
  bool valid = json_is_array (list);
  for (size_t i = 0; valid && i < count; i++) {
    const json_t *item = json_array_get (list, i);
    values[i] = tag_value_from_text (json_string_text (item), &packed[i]);
    valid = json_is_string (item);
  }
  if (!valid)
    return fail_field (name, "a list of strings", error);
  filter_set_tag (filter, name[1], values, count);
  return true;
}

static bool
read_search (Filter *filter, const json_t *field, GError **error)
{
  const char *words = json_string_chars (field);
  if (words == NULL)
    return fail_field ("search", "a string without NUL", error);
  if (filter_set_search (filter, words, error))
    return true;
  g_prefix_error (error, "\"search\": ");
  return false;
}

static bool
read_number (const char *name, const json_t *field, int64_t *out, GError **error)
{
  *out = json_integer_value (field);
  return (json_is_integer (field) && *out >= 0) ||
         fail_field (name, "a whole number, 0 or more", error);
}

static bool
read_field (Filter *filter, const char *name, const json_t *field, GError **error)
{
  if (strcmp (name, "ids") == 0)
    return read_keys (filter, name, field, filter_set_ids, error);
  if (strcmp (name, "authors") == 0)
    return read_keys (filter, name, field, filter_set_authors, error);
  if (strcmp (name, "kinds") == 0)
    return read_kinds (filter, field, error);
  if (name[0] == '#' && g_ascii_isalpha (name[1]) && name[2] == '\0')
    return read_tag (filter, name, field, error);
  if (strcmp (name, "search") == 0)
    return read_search (filter, field, error);
  if (strcmp (name, "since") == 0)
    return read_number (name, field, &filter->since, error);
  if (strcmp (name, "until") == 0)
    return read_number (name, field, &filter->until, error);
  if (strcmp (name, "limit") == 0)
    return read_number (name, field, (int64_t *) &filter->limit, error);
  return fail_unknown_field (name, error);
}

static bool
read_fields (Filter *filter, const json_t *object, GError **error)
{
  if (!json_is_object (object))
    return roost_fail (error, ROOST_ERROR_INVALID, "a filter must be a JSON object");

  size_t values = 0;
  const char *name;
  const json_t *field;
  json_object_foreach ((json_t *) object, name, field) {
    values += json_array_size (field);
    if (values > LIMIT_FILTER_VALUES)
      return roost_fail (error, ROOST_ERROR_LIMIT,
                         "the filter has more than the limit of %d values", LIMIT_FILTER_VALUES);
    if (!read_field (filter, name, field, error))
      return false;
  }
  return true;
}

Filter *
filter_from_json (const json_t *object, GError **error)
{
  g_autoptr (Filter) filter = filter_new ();
  return read_fields (filter, object, error) ? g_steal_pointer (&filter) : NULL;
}

/* Every item and member is followed by a comma, and the last one gives way to the bracket. */
static void
close_with (const char *closing, GString *out)
{
  g_string_truncate (out, out->len - (out->str[out->len - 1] == ','));
  g_string_append (out, closing);
}

static void
append_keys (const char *name, const KeySet *set, GString *out)
{
  g_string_append_printf (out, "\"%s\":[", name);
  for (size_t i = 0; i < set->count; i++) {
    json_string_append_bytes32 (&set->items[i], out);
    g_string_append_c (out, ',');
  }
  close_with ("],", out);
}

static void
append_kinds (const KindSet *set, GString *out)
{
  g_string_append (out, "\"kinds\":[");
  for (size_t i = 0; i < set->count; i++)
    g_string_append_printf (out, "%u,", set->items[i]);
  close_with ("],", out);
}

static void
append_tag (const TagCondition *condition, GString *out)
{
  g_string_append_printf (out, "\"#%c\":[", condition->letter);
  for (size_t i = 0; i < condition->count; i++) {
    Hex32 scratch;
    json_string_append (tag_value_text (condition->values[i], &scratch), out);
    g_string_append_c (out, ',');
  }
  close_with ("],", out);
}

void
filter_append_json (const Filter *filter, GString *out)
{
  g_string_append_c (out, '{');
  if (filter->ids != NULL)
    append_keys ("ids", filter->ids, out);
  if (filter->authors != NULL)
    append_keys ("authors", filter->authors, out);
  if (filter->kinds != NULL)
    append_kinds (filter->kinds, out);
  for (size_t i = 0; i < filter->tag_count; i++)
    append_tag (&filter->tags[i], out);
  if (filter->search != NULL) {
    g_string_append (out, "\"search\":");
    json_string_append (text_of (search_terms_get_text (filter->search)), out);
    g_string_append_c (out, ',');
  }
  if (filter->since != 0)
    g_string_append_printf (out, "\"since\":%" PRId64 ",", filter->since);
  if (filter->until != INT64_MAX)
    g_string_append_printf (out, "\"until\":%" PRId64 ",", filter->until);
  if (filter->limit != FILTER_NO_LIMIT)
    g_string_append_printf (out, "\"limit\":%" PRIu64 ",", filter->limit);
  close_with ("}", out);
}
