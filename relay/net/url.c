#include "relay/net/url.h"

#include <gio/gio.h>

enum {
  LABEL_MAX_BYTES = 63
};

static const struct {
  const char *noun;
  const char *plain_scheme, *secure_scheme;
  size_t max_bytes;
  size_t host_max_bytes;
} kinds[] = {
  /* libwebsockets would cut a longer host short in its request to a proxy. */
  [URL_RELAY] = { "a relay URL", "ws", "wss", 255, 96 },
  [URL_WEB] = { "a web address", "http", "https", 4096, 253 },
};

void
url_free (Url *url)
{
  g_free (url->text);
  g_free (url->host);
  g_free (url->authority);
  g_free (url->target);
  g_free (url);
}

/* The last label must begin with a letter, or resolvers read "0x7f.1" and its like as addresses. */
static bool
is_host_name (const char *name)
{
  for (const char *label = name;; label++) {
    size_t length = strspn (label, "abcdefghijklmnopqrstuvwxyz0123456789-_");
    if (length == 0 || length > LABEL_MAX_BYTES)
      return false;
    if (label[length] != '.')
      return label[length] == '\0' && g_ascii_isalpha (label[0]);
    label += length;
  }
}

static char *
normalize_host (const char *host)
{
  g_autoptr (GInetAddress) address = g_inet_address_new_from_string (host);
  if (address != NULL)
    return g_inet_address_to_string (address);

  g_autofree char *name = g_ascii_strdown (host, -1);
  if (g_str_has_suffix (name, "."))
    name[strlen (name) - 1] = '\0';
  return is_host_name (name) ? g_steal_pointer (&name) : NULL;
}

/* Escapes what may not stand in a request line, and leaves existing escapes as they are. */
static void
append_escaped (GString *out, const char *text)
{
  g_string_append_uri_escaped (out, text, G_URI_RESERVED_CHARS_SUBCOMPONENT_DELIMITERS ":/?@%[]",
                               false);
}

static char *
normalize_target (GUri *uri, UrlKind kind)
{
  GString *target = g_string_new (g_uri_get_path (uri)[0] == '/' ? "" : "/");
  append_escaped (target, g_uri_get_path (uri));
  if (kind == URL_RELAY) {
    while (g_string_replace (target, "//", "/", 0) > 0)
      continue;
    if (target->len > 1 && g_str_has_suffix (target->str, "/"))
      g_string_truncate (target, target->len - 1);
  }

  const char *query = g_uri_get_query (uri);
  if (query != NULL && *query != '\0')
    append_escaped (g_string_append_c (target, '?'), query);
  return g_string_free (target, false);
}

static bool
fill (Url *url, GUri *uri, UrlKind kind, GError **error)
{
  const char *scheme = g_uri_get_scheme (uri);
  url->secure = g_str_equal (scheme, kinds[kind].secure_scheme);
  if (!url->secure && !g_str_equal (scheme, kinds[kind].plain_scheme))
    return roost_fail (error, ROOST_ERROR_INVALID, "%s begins with %s:// or %s://",
                       kinds[kind].noun, kinds[kind].secure_scheme, kinds[kind].plain_scheme);
  if (g_uri_get_userinfo (uri) != NULL)
    return roost_fail (error, ROOST_ERROR_INVALID, "%s may not hold a user name or password",
                       kinds[kind].noun);

  int default_port = url->secure ? 443 : 80;
  url->port = (uint16_t) (g_uri_get_port (uri) < 0 ? default_port : g_uri_get_port (uri));
  url->host = g_uri_get_host (uri) != NULL ? normalize_host (g_uri_get_host (uri)) : NULL;
  if (url->host == NULL || url->port == 0 || strlen (url->host) > kinds[kind].host_max_bytes)
    return roost_fail (error, ROOST_ERROR_INVALID, "%s needs a valid host and port",
                       kinds[kind].noun);

  GString *authority = g_string_new (url->host);
  if (strchr (url->host, ':') != NULL)
    g_string_printf (authority, "[%s]", url->host);
  if (url->port != default_port)
    g_string_append_printf (authority, ":%u", url->port);
  url->authority = g_string_free (authority, false);

  url->target = normalize_target (uri, kind);
  bool is_bare = kind == URL_RELAY && g_str_equal (url->target, "/");
  url->text = g_strconcat (scheme, "://", url->authority, is_bare ? "" : url->target, NULL);
  return true;
}

static bool
check_length (const char *text, UrlKind kind, GError **error)
{
  return strlen (text) <= kinds[kind].max_bytes ||
         roost_fail (error, ROOST_ERROR_LIMIT, "%s may have at most %zu bytes", kinds[kind].noun,
                     kinds[kind].max_bytes);
}

Url *
url_parse (const char *text, UrlKind kind, GError **error)
{
  g_autofree char *trimmed = g_strstrip (g_strdup (text));
  if (!check_length (trimmed, kind, error))
    return NULL;

  /* Lists in the wild hold "wss://a/ wss://b" and the like, which name no relay. */
  bool is_list = kind == URL_RELAY && (strpbrk (trimmed, " \t\r\n,") != NULL ||
                                       g_strrstr (trimmed, "://") != strstr (trimmed, "://"));
  g_autoptr (GUri) uri = NULL;
  if (!is_list && g_utf8_validate (trimmed, -1, NULL))
    uri = g_uri_parse (trimmed, G_URI_FLAGS_ENCODED, NULL);
  if (uri == NULL) {
    roost_set_error (error, ROOST_ERROR_INVALID, "%s has the form %s://HOST[:PORT][/PATH]",
                     kinds[kind].noun, kinds[kind].secure_scheme);
    return NULL;
  }

  g_autoptr (Url) url = g_new0 (Url, 1);
  if (!fill (url, uri, kind, error) || !check_length (url->text, kind, error))
    return NULL;
  return g_steal_pointer (&url);
}

char *
url_normalize_relay (const char *text, GError **error)
{
  g_autoptr (Url) url = url_parse (text, URL_RELAY, error);
  return url != NULL ? g_steal_pointer (&url->text) : NULL;
}
