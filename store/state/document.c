#include "store/state/document.h"

static GPtrArray *
split_path (const char *path)
{
  GPtrArray *parts = g_ptr_array_new_with_free_func (g_free);
  while (path != NULL) {
    GString *part = g_string_new (NULL);
    for (; *path != '\0' && *path != '.'; path++) {
      if (path[0] == '\\' && path[1] != '\0')
        path++;
      g_string_append_c (part, *path);
    }
    g_ptr_array_add (parts, g_string_free (part, false));
    path = *path == '.' ? path + 1 : NULL;
  }
  return parts;
}

/* SIZE_MAX, which no list reaches, unless @part is a number. */
static size_t
item_number (const char *part)
{
  guint64 number;
  return g_ascii_string_to_unsigned (part, 10, 0, SIZE_MAX, &number, NULL) ? number : SIZE_MAX;
}

static json_t *
get_child (json_t *parent, const char *part)
{
  return json_is_array (parent) ? json_array_get (parent, item_number (part))
                                : json_object_get (parent, part);
}

static bool
set_child (json_t *parent, const char *part, json_t *value, GError **error)
{
  if (json_is_object (parent)) {
    if (value == NULL)
      json_object_del (parent, part);
    else
      json_object_set (parent, part, value);
    return true;
  }
  if (!json_is_array (parent))
    return roost_fail (error, ROOST_ERROR_INVALID,
                       "the path leads through something that is neither an object nor a list");

  size_t number = item_number (part), size = json_array_size (parent);
  if (number > size)
    return roost_fail (error, ROOST_ERROR_INVALID,
                       "the path leads through a list, where it needs a number up to %zu", size);
  if (value == NULL)
    json_array_remove (parent, number);
  else if (number == size)
    json_array_append (parent, value);
  else
    json_array_set (parent, number, value);
  return true;
}

json_t *
document_get (json_t *document, const char *path)
{
  g_autoptr (GPtrArray) parts = split_path (path);
  for (unsigned i = 0; i < parts->len; i++)
    document = get_child (document, parts->pdata[i]);
  return document;
}

bool
document_set (json_t **document, const char *path, json_t *value, GError **error)
{
  g_autoptr (GPtrArray) parts = split_path (path);
  if (parts->len > DOCUMENT_MAX_DEPTH)
    return roost_fail (error, ROOST_ERROR_LIMIT, "a path has at most %d parts", DOCUMENT_MAX_DEPTH);
  if (parts->len == 0) {
    json_incref (value);
    json_decref (*document);
    *document = value;
    return true;
  }

  if (*document == NULL)
    *document = json_object ();
  json_t *parent = *document;
  for (unsigned i = 0; i + 1 < parts->len; i++) {
    if (get_child (parent, parts->pdata[i]) == NULL) {
      g_autoptr (json_t) child = json_object ();
      if (!set_child (parent, parts->pdata[i], child, error))
        return false;
    }
    parent = get_child (parent, parts->pdata[i]);
  }
  return set_child (parent, parts->pdata[parts->len - 1], value, error);
}

char *
document_write (const json_t *document, GError **error)
{
  g_autofree char *text = json_write (document);
  g_autoptr (json_t) again = text != NULL ? json_parse (text_of (text), NULL) : NULL;
  if (again != NULL)
    return g_steal_pointer (&text);
  roost_set_error (error, ROOST_ERROR_LIMIT, "the value is nested too deeply");
  return NULL;
}
