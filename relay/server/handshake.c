/* What happens before a connection is a websocket: the checks of Host and Origin, NIP-11, and the
 * page for browsers. */
#include <gio/gio.h>
#include <netdb.h>

#include "relay/server/listener-private.h"

#define MAX_NAME_BYTES 300 /* of a Host or an Origin */

#define TEXT_HEADERS "Content-Type: text/plain; charset=utf-8\r\n"

/* NIP-11 wants the document open to every page. */
#define CORS_HEADERS                                                                               \
  "Access-Control-Allow-Origin: *\r\n"                                                             \
  "Access-Control-Allow-Headers: *\r\n"                                                            \
  "Access-Control-Allow-Methods: GET, HEAD, OPTIONS\r\n"

#define PAGE                                                                                       \
  "This is Roost, a Nostr relay.\n"                                                                \
  "To use it, add ws://%s to the relays of your Nostr client.\n"

#define WRONG_HOST "This relay does not answer under that host name. See the allow-host setting.\n"
#define WRONG_ORIGIN "This web page may not use this relay. See the allow-origin setting.\n"

/* NULL if the request has no such header. */
static char *
get_header (struct lws *wsi, enum lws_token_indexes token)
{
  int length = lws_hdr_total_length (wsi, token);
  char *value = length > 0 ? g_malloc0 (length + 1) : NULL;

  if (value != NULL)
    lws_hdr_copy (wsi, value, length + 1, token);
  return value;
}

/* The result hangs up, once the response has gone out. */
static int
respond_bytes (struct lws *wsi, const char *status, const char *headers, Text body)
{
  g_autoptr (GString) response = g_string_new (NULL);

  g_string_printf (response,
                   "HTTP/1.1 %s\r\n%sContent-Length: %zu\r\nVary: Accept\r\n"
                   "X-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n",
                   status, headers, body.length);
  if (lws_hdr_total_length (wsi, WSI_TOKEN_HEAD_URI) == 0)
    g_string_append_len (response, body.data, (gssize) body.length);
  lws_write (wsi, (unsigned char *) response->str, response->len, LWS_WRITE_RAW);
  return -1;
}

static int
respond (struct lws *wsi, const char *status, const char *headers, const char *body)
{
  return respond_bytes (wsi, status, headers, text_of (body));
}

/* The name or address in a Host header, in lower case; NULL if it has none. */
static char *
host_name (const char *header)
{
  g_autoptr (GSocketConnectable) address = header != NULL && strlen (header) < MAX_NAME_BYTES
                                               ? g_network_address_parse (header, 0, NULL)
                                               : NULL;

  if (address == NULL)
    return NULL;
  return g_ascii_strdown (g_network_address_get_hostname (G_NETWORK_ADDRESS (address)), -1);
}

static bool
is_own_name (Listener *listener, const char *name)
{
  return g_str_equal (name, "localhost") ||
         (listener->handlers->allows_host != NULL &&
          listener->handlers->allows_host (name, listener->data));
}

/* A page can point a name of its own at our address and so become our "own" origin. It cannot do
 * that with `localhost` or a numeric address. */
static bool
allows_host (Listener *listener, const char *header)
{
  g_autofree char *name = host_name (header);

  return name != NULL && (g_hostname_is_ip_address (name) || is_own_name (listener, name));
}

/* Whether @name is a loopback address, or the one at which the connection came in. */
static bool
is_own_address (struct lws *wsi, const char *name)
{
  g_autoptr (GInetAddress) address = g_inet_address_new_from_string (name);
  g_autofree char *mapped = g_strconcat ("::ffff:", name, NULL);
  struct sockaddr_storage local;
  socklen_t length = sizeof local;
  char text[NI_MAXHOST];

  if (address != NULL && g_inet_address_get_is_loopback (address))
    return true;
  return getsockname (lws_get_socket_fd (wsi), (struct sockaddr *) &local, &length) == 0 &&
         getnameinfo ((struct sockaddr *) &local, length, text, sizeof text, NULL, 0,
                      NI_NUMERICHOST) == 0 &&
         (g_str_equal (text, name) || g_str_equal (text, mapped));
}

char *
handshake_get_own_host (Listener *listener, struct lws *wsi)
{
  g_autofree char *header = get_header (wsi, WSI_TOKEN_HOST);
  g_autofree char *name = host_name (header);

  if (name != NULL && (is_own_name (listener, name) || is_own_address (wsi, name)))
    return g_steal_pointer (&header);
  return g_strdup ("");
}

static bool
allows_origin (Listener *listener, const char *header, const char *host)
{
  if (header == NULL)
    return true;
  if (strlen (header) >= MAX_NAME_BYTES ||
      !g_regex_match_simple ("^[!-~]+$", header, G_REGEX_RAW, 0))
    return false;

  g_autofree char *origin = g_ascii_strdown (header, -1);
  size_t length = strlen (origin);

  if (length > 0 && origin[length - 1] == '/')
    origin[length - 1] = '\0';

  /* Some native clients send their target. No page has that origin, as we serve no scripts. */
  const char *scheme_end = strstr (origin, "://");
  if (g_ascii_strcasecmp (scheme_end != NULL ? scheme_end + strlen ("://") : origin, host) == 0)
    return true;

  return listener->handlers->allows_origin != NULL &&
         listener->handlers->allows_origin (origin, listener->data);
}

int
handshake_confirm_upgrade (Listener *listener, struct lws *wsi, const char *protocol)
{
  g_autofree char *host = get_header (wsi, WSI_TOKEN_HOST);
  g_autofree char *origin = get_header (wsi, WSI_TOKEN_ORIGIN);

  if (g_ascii_strcasecmp (protocol, "websocket") != 0)
    return handshake_answer (listener, wsi);
  if (!allows_host (listener, host))
    return respond (wsi, "403 Forbidden", TEXT_HEADERS, WRONG_HOST);
  if (!allows_origin (listener, origin, host))
    return respond (wsi, "403 Forbidden", TEXT_HEADERS, WRONG_ORIGIN);
  return 0;
}

int
handshake_answer (Listener *listener, struct lws *wsi)
{
  g_autofree char *host = get_header (wsi, WSI_TOKEN_HOST);
  g_autofree char *accept = get_header (wsi, WSI_TOKEN_HTTP_ACCEPT);
  g_autoptr (GString) body = g_string_new (NULL);

  if (!allows_host (listener, host))
    return respond (wsi, "403 Forbidden", TEXT_HEADERS, WRONG_HOST);
  if (lws_hdr_total_length (wsi, WSI_TOKEN_OPTIONS_URI) > 0)
    return respond (wsi, "200 OK", CORS_HEADERS, "");
  if (lws_hdr_total_length (wsi, WSI_TOKEN_GET_URI) == 0 &&
      lws_hdr_total_length (wsi, WSI_TOKEN_HEAD_URI) == 0)
    return respond (wsi, "405 Method Not Allowed", "Allow: GET, HEAD, OPTIONS\r\n", "");

  if (accept != NULL && strcasestr (accept, "application/nostr+json") != NULL &&
      listener->handlers->describe != NULL) {
    listener->handlers->describe (body, listener->data);
    return respond (wsi, "200 OK", "Content-Type: application/nostr+json\r\n" CORS_HEADERS,
                    body->str);
  }

  g_autofree char *path = get_header (wsi, WSI_TOKEN_GET_URI);
  g_autoptr (GBytes) image = path != NULL && listener->handlers->find_image != NULL
                                 ? listener->handlers->find_image (path, listener->data)
                                 : NULL;
  if (image != NULL)
    return respond_bytes (wsi, "200 OK", "Content-Type: image/png\r\n",
                          (Text){ g_bytes_get_data (image, NULL), g_bytes_get_size (image) });

  g_string_printf (body, PAGE, host);
  return respond (wsi, "200 OK", TEXT_HEADERS, body->str);
}
