#include "daemon/config/setting-types.h"

#include <gio/gio.h>

#include "daemon/config/settings.h"
#include "store/event/json-string.h"
#include "store/event/reference.h"

/* Anything smaller is more likely a forgotten unit than a wish, and would empty the store. */
#define MIN_SIZE (64 * 1024)
#define MAX_HISTORY_DAYS 36500
#define MAX_SECONDS 86400

#define expected(error, what) roost_fail (error, ROOST_ERROR_INVALID, "expected " what)

/* The position of @item among @words, whatever its case, or -1. */
static int
find_word (const char *item, const char *const *words)
{
  for (int i = 0; words[i] != NULL; i++)
    if (g_ascii_strcasecmp (item, words[i]) == 0)
      return i;
  return -1;
}

#define FIND_WORD(item, ...) find_word (item, (const char *const[]){ __VA_ARGS__, NULL })

static bool
means_none (const char *item)
{
  return FIND_WORD (item, "none", "off", "false", "no") >= 0;
}

static bool
parse_switch (const char *item, void *field, GError **error)
{
  int word = FIND_WORD (item, "false", "true", "no", "yes", "off", "on", "0", "1");

  *(bool *) field = word % 2 == 1;
  return word >= 0 || expected (error, "true or false");
}

static bool
parse_media (const char *item, void *field, GError **error)
{
  int word = FIND_WORD (item, "follows", "all", "none");

  *(MediaPolicy *) field = (MediaPolicy) word;
  return word >= 0 || expected (error, "follows, all or none");
}

static bool
parse_log_level (const char *item, void *field, GError **error)
{
  int word = FIND_WORD (item, "error", "warning", "info", "debug");

  *(LogLevel *) field = (LogLevel) word;
  return word >= 0 || expected (error, "error, warning, info or debug");
}

static bool
parse_key (const char *item, void *field, GError **error)
{
  Pubkey key;

  if (!reference_parse_pubkey (item, &key, error))
    return false;
  *(Pubkey **) field = g_memdup2 (&key, sizeof key);
  return true;
}

static bool
parse_keys (const char *item, void *field, GError **error)
{
  Pubkey key;

  if (!reference_parse_pubkey (item, &key, error))
    return false;
  g_array_append_val (*(GArray **) field, key);
  return true;
}

/* Returns what follows the number that @item begins with, or NULL. */
static const char *
read_number (const char *item, double *number)
{
  size_t length = strspn (item, "0123456789.");
  g_autofree char *digits = g_strndup (item, length);
  char *end = NULL;

  *number = g_ascii_strtod (digits, &end);
  return length > 0 && *end == '\0' ? item + length + strspn (item + length, " ") : NULL;
}

static bool
parse_history (const char *item, void *field, GError **error)
{
  double days = HISTORY_ALL;

  if (FIND_WORD (item, "all") < 0) {
    const char *unit = read_number (item, &days);

    if (unit == NULL || strchr (item, '.') != NULL ||
        FIND_WORD (unit, "", "d", "day", "days") < 0 || days > MAX_HISTORY_DAYS)
      return expected (error, "a whole number of days, or all");
  }
  *(uint32_t *) field = (uint32_t) days;
  return true;
}

static bool
parse_seconds (const char *item, void *field, GError **error)
{
  guint64 seconds = 0;

  if (!g_ascii_string_to_unsigned (item, 10, 1, MAX_SECONDS, &seconds, NULL))
    return expected (error, "a number of seconds from 1 to " G_STRINGIFY (MAX_SECONDS));
  *(uint32_t *) field = (uint32_t) seconds;
  return true;
}

static bool
parse_size (const char *item, void *field, GError **error)
{
  double size = 0;

  if (means_none (item) || FIND_WORD (item, "unlimited") >= 0) {
    *(uint64_t *) field = MAX_SIZE_NONE;
    return true;
  }

  const char *name = read_number (item, &size);
  int unit = name == NULL ? -1
                          : FIND_WORD (name, "", "B", "bytes", "K", "KiB", "KB", "M", "MiB", "MB",
                                       "G", "GiB", "GB", "T", "TiB", "TB");
  for (int power = 0; power < unit / 3; power++)
    size *= unit % 3 == 2 ? 1000 : 1024;

  if (unit < 0 || size < MIN_SIZE || size > (double) INT64_MAX)
    return expected (error, "a size of at least 64 KiB, such as 500 MB or 4 GiB, or none");
  *(uint64_t *) field = (uint64_t) size;
  return true;
}

static bool
parse_filters (const char *item, void *field, GError **error)
{
  g_autoptr (json_t) object = json_parse (text_of (item), error);
  Filter *filter = object != NULL ? filter_from_json (object, error) : NULL;

  if (filter == NULL)
    return false;
  g_ptr_array_add (*(GPtrArray **) field, filter);
  return true;
}

static bool
is_host (const char *host)
{
  g_autofree char *ascii = host != NULL ? g_hostname_to_ascii (host) : NULL;

  return ascii != NULL && (g_hostname_is_ip_address (ascii) ||
                           g_regex_match_simple ("^[\\w-]+(\\.[\\w-]+)*\\.?$", ascii, 0, 0));
}

/* NULL unless @text is a URL with a host and without credentials. */
static GUri *
parse_url (const char *text)
{
  g_autoptr (GUri) url = g_uri_parse (text, G_URI_FLAGS_ENCODED, NULL);

  if (url == NULL || !is_host (g_uri_get_host (url)) || g_uri_get_userinfo (url) != NULL ||
      g_uri_get_port (url) == 0)
    return NULL;
  return g_steal_pointer (&url);
}

/* "scheme://host[:port]" in lower case, or NULL if @url has more to it than that. */
static char *
bare_url (GUri *url, int port)
{
  if (FIND_WORD (g_uri_get_path (url), "", "/") < 0 || g_uri_get_query (url) != NULL)
    return NULL;

  g_autofree char *host = g_hostname_to_ascii (g_uri_get_host (url));
  return g_uri_join (G_URI_FLAGS_NONE, g_uri_get_scheme (url), NULL, host, port, "", NULL, NULL);
}

static bool
parse_relays (const char *item, void *field, GError **error)
{
  g_autoptr (GUri) url = parse_url (item);

  if (url == NULL || FIND_WORD (g_uri_get_scheme (url), "ws", "wss") < 0)
    return expected (error, "a URL such as wss://relay.example.com");
  g_ptr_array_add (*(GPtrArray **) field, g_strdup (item));
  return true;
}

static bool
parse_proxy (const char *item, void *field, GError **error)
{
  if (means_none (item))
    return true;

  g_autofree char *text = g_strconcat (strstr (item, "://") != NULL ? "" : "http://", item, NULL);
  g_autoptr (GUri) url = parse_url (text);

  if (url != NULL && g_str_equal (g_uri_get_scheme (url), "http") && g_uri_get_port (url) > 0)
    *(char **) field = bare_url (url, g_uri_get_port (url));
  return *(char **) field != NULL ||
         expected (error, "the HOST:PORT of an HTTP proxy, such as Tor's HTTPTunnelPort");
}

/* Browsers leave the default port out of an origin. */
static int
origin_port (GUri *url)
{
  int scheme = FIND_WORD (g_uri_get_scheme (url), "http", "https");
  int port = g_uri_get_port (url);

  return (scheme == 0 && port == 80) || (scheme == 1 && port == 443) ? -1 : port;
}

static char *
normal_origin (const char *item)
{
  g_autoptr (GUri) url = parse_url (item);

  return url != NULL ? bare_url (url, origin_port (url)) : NULL;
}

static bool
parse_origins (const char *item, void *field, GError **error)
{
  char *origin = normal_origin (item);

  if (origin == NULL)
    return expected (error, "an origin such as https://app.example.com, without a path");
  g_ptr_array_add (*(GPtrArray **) field, origin);
  return true;
}

static bool
parse_hosts (const char *item, void *field, GError **error)
{
  if (!is_host (item))
    return expected (error, "a host name, without scheme or port");
  g_ptr_array_add (*(GPtrArray **) field, g_hostname_to_ascii (item));
  return true;
}

static bool
parse_listen (const char *item, void *field, GError **error)
{
  const char *colon = strrchr (item, ':');
  g_autofree char *host = NULL;
  guint64 port = 0;

  if (means_none (item))
    return true;
  if (colon != NULL && item[0] == '[' && colon[-1] == ']')
    host = g_strndup (item + 1, colon - item - 2);
  else if (colon != NULL)
    host = g_strndup (item, colon - item);

  if (host != NULL && FIND_WORD (host, "localhost") >= 0)
    g_clear_pointer (&host, g_free);
  if ((host != NULL && !g_hostname_is_ip_address (host)) ||
      !g_ascii_string_to_unsigned (colon != NULL ? colon + 1 : item, 10, 0, UINT16_MAX, &port,
                                   NULL))
    return expected (error, "a port such as 4869, or a numeric ADDRESS:PORT");

  ListenAddress *address = g_new (ListenAddress, 1);
  *address = (ListenAddress){ g_steal_pointer (&host), (uint16_t) port };
  *(ListenAddress **) field = address;
  return true;
}

const SettingType setting_type_switch = { parse_switch };
const SettingType setting_type_key = { parse_key };
const SettingType setting_type_keys = { parse_keys };
const SettingType setting_type_relays = { parse_relays };
const SettingType setting_type_history = { parse_history };
const SettingType setting_type_filters = { parse_filters };
const SettingType setting_type_proxy = { parse_proxy };
const SettingType setting_type_media = { parse_media };
const SettingType setting_type_size = { parse_size };
const SettingType setting_type_listen = { parse_listen };
const SettingType setting_type_origins = { parse_origins };
const SettingType setting_type_hosts = { parse_hosts };
const SettingType setting_type_seconds = { parse_seconds };
const SettingType setting_type_log_level = { parse_log_level };

void
setting_split (const Setting *setting, const char *value, GPtrArray *items)
{
  /* A filter is full of commas and spaces, so each has a line to itself. */
  bool divides = setting->is_list && setting->type != &setting_type_filters;
  g_auto (GStrv) parts = g_strsplit_set (value, divides ? ";, \t\r\n" : "", -1);

  for (char **part = parts; *part != NULL; part++)
    if (*g_strstrip (g_strdelimit (*part, "\r\n", ' ')) != '\0')
      g_ptr_array_add (items, g_strdup (*part));
}

char *
setting_normal_item (const Setting *setting, const char *item)
{
  Pubkey key;

  if (setting->type == &setting_type_keys && reference_parse_pubkey (item, &key, NULL))
    return g_strdup (bytes32_to_hex (&key).text);
  if (setting->type == &setting_type_filters)
    return g_strdup (item);

  char *origin = normal_origin (item);
  return origin != NULL ? origin : g_ascii_strdown (item, -1);
}
