#include "ui/model/route.h"

#define SET_PREFIX "set:"
#define HASHTAG_PREFIX "tag:"
#define READING_PREFIX "read:"

static const char *const FIXED_NAMES[] = {
  [ROUTE_HOME] = ROUTE_NAME_HOME,           [ROUTE_MENTIONS] = ROUTE_NAME_MENTIONS,
  [ROUTE_BOOKMARKS] = ROUTE_NAME_BOOKMARKS, [ROUTE_SEARCH] = ROUTE_NAME_SEARCH,
  [ROUTE_RELAYS] = ROUTE_NAME_RELAYS,
};

static bool
parse_word (Route *route, RouteType type, const char *escaped, GError **error)
{
  g_autoptr (GBytes) bytes = g_uri_unescape_bytes (escaped, -1, NULL, error);
  if (bytes == NULL)
    return false;

  route->type = type;
  route->word =
      g_string_new_len (g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
  return true;
}

static bool
parse_reference (Route *route, RouteType type, const char *code, GError **error)
{
  g_autoptr (Reference) reference = reference_parse (code, REFERENCE_EVENT, error);
  if (reference == NULL)
    return false;

  Pointer pointer = pointer_from_reference (reference);
  route->pointer = pointer_copy (&pointer);
  route->type = pointer.type == POINTER_PROFILE ? ROUTE_PROFILE : type;
  return true;
}

static bool
parse_into (Route *route, const char *name, GError **error)
{
  for (RouteType type = 0; type < G_N_ELEMENTS (FIXED_NAMES); type++) {
    route->type = type;
    if (g_str_equal (name, FIXED_NAMES[type]))
      return true;
  }
  if (g_str_has_prefix (name, SET_PREFIX))
    return parse_word (route, ROUTE_FOLLOW_SET, name + strlen (SET_PREFIX), error);
  if (g_str_has_prefix (name, HASHTAG_PREFIX))
    return parse_word (route, ROUTE_HASHTAG, name + strlen (HASHTAG_PREFIX), error);
  if (g_str_has_prefix (name, READING_PREFIX))
    return parse_reference (route, ROUTE_READING, name + strlen (READING_PREFIX), error);

  route->type = ROUTE_WEB;
  return route_is_web (name) || parse_reference (route, ROUTE_THREAD, name, error);
}

Route *
route_parse (const char *name, GError **error)
{
  g_autoptr (Route) route = g_new0 (Route, 1);
  route->name = g_strdup (name);
  return parse_into (route, name, error) ? g_steal_pointer (&route) : NULL;
}

void
route_free (Route *route)
{
  if (route->word != NULL)
    g_string_free (route->word, TRUE);
  g_clear_pointer (&route->pointer, pointer_free);
  g_free (route->name);
  g_free (route);
}

bool
route_equal (const Route *a, const Route *b)
{
  if (a->type != b->type)
    return false;
  return a->pointer != NULL ? pointer_equal (a->pointer, b->pointer)
                            : g_str_equal (a->name, b->name);
}

bool
route_is_web (const char *name)
{
  const char *scheme = g_uri_peek_scheme (name);
  if (g_strcmp0 (scheme, "https") != 0 && g_strcmp0 (scheme, "http") != 0)
    return false;
  if (!g_utf8_validate (name, -1, NULL))
    return false;
  for (const char *at = name; *at != '\0'; at = g_utf8_next_char (at))
    if (!g_unichar_isgraph (g_utf8_get_char (at)))
      return false;

  g_autofree char *host = NULL;
  return g_uri_split (name, G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_ENCODED, NULL, NULL, &host,
                      NULL, NULL, NULL, NULL, NULL) &&
         host != NULL && *host != '\0';
}

bool
route_is_linkable (const char *name)
{
  if (!g_str_has_prefix (name, REFERENCE_SCHEME) && !g_str_has_prefix (name, HASHTAG_PREFIX))
    return route_is_web (name);

  for (const char *at = name; *at != '\0'; at++)
    if (!g_ascii_isgraph (*at))
      return false;
  return true;
}

static char *
prefix_pointer (const char *prefix, const Pointer *pointer)
{
  g_autofree char *code = pointer_encode (pointer);
  return code != NULL ? g_strconcat (prefix, code, NULL) : NULL;
}

static char *
prefix_word (const char *prefix, Text word)
{
  g_autofree char *escaped = g_uri_escape_bytes ((const guint8 *) word.data, word.length, NULL);
  return g_strconcat (prefix, escaped, NULL);
}

char *
route_to_pointer (const Pointer *pointer)
{
  return prefix_pointer (REFERENCE_SCHEME, pointer);
}

char *
route_to_reading (const Pointer *pointer)
{
  return prefix_pointer (READING_PREFIX, pointer);
}

char *
route_to_person (const Pubkey *person)
{
  return route_to_pointer (
      &(Pointer){ .type = POINTER_PROFILE, .has_author = true, .author = *person });
}

char *
route_to_hashtag (Text hashtag)
{
  return prefix_word (HASHTAG_PREFIX, hashtag);
}

char *
route_to_follow_set (Text identifier)
{
  return prefix_word (SET_PREFIX, identifier);
}
