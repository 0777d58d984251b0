#include "relay/net/http-transfer-private.h"

#include <curl/curl.h>

#include "relay/net/first-hop.h"
#include "relay/net/network-private.h"

enum {
  REDIRECTS_MAX = 5,
  PATIENCES_IN_ALL = 3,
};

typedef struct curl_slist CurlList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (CurlList, curl_slist_free_all)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (CURL, curl_easy_cleanup)

/* One request and its answer. No connection is reused, as each was allowed for one request only. */
typedef struct {
  const HttpTransfer *transfer;
  int64_t deadline;
  GByteArray *body;
  long status;
  char *location;
} Exchange;

static void
exchange_clear (Exchange *exchange)
{
  g_clear_pointer (&exchange->body, g_byte_array_unref);
  g_free (exchange->location);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Exchange, exchange_clear)

static size_t
on_body (const char *piece, size_t size G_GNUC_UNUSED, size_t length, void *data)
{
  Exchange *exchange = data;
  if (length > exchange->transfer->max_bytes - exchange->body->len)
    return CURL_WRITEFUNC_ERROR;
  g_byte_array_append (exchange->body, (const uint8_t *) piece, (unsigned) length);
  return length;
}

static int
on_progress (void *cancellable, curl_off_t expected G_GNUC_UNUSED,
             curl_off_t received G_GNUC_UNUSED, curl_off_t to_send G_GNUC_UNUSED,
             curl_off_t sent G_GNUC_UNUSED)
{
  return g_cancellable_is_cancelled (cancellable);
}

/* Gives libcurl the addresses that passed the policy, so that it looks up nothing itself. */
static CurlList *
pin_addresses (const FirstHop *hop)
{
  if (g_hostname_is_ip_address (hop->host))
    return NULL;

  g_autoptr (GString) entry = g_string_new (NULL);
  g_string_printf (entry, "%s:%u:", hop->host, hop->port);
  for (unsigned i = 0; i < hop->addresses->len; i++) {
    g_autofree char *address = first_hop_bracket (hop->addresses->pdata[i]);
    g_string_append_printf (entry, "%s%s", i > 0 ? "," : "", address);
  }
  return curl_slist_append (NULL, entry->str);
}

static void
set_route (CURL *curl, const Policy *policy, const FirstHop *hop)
{
  /* Even when empty, these two keep libcurl from reading the environment. */
  const Url *proxy = policy_get_proxy (policy);
  curl_easy_setopt (curl, CURLOPT_PROXY, proxy != NULL ? proxy->text : "");
  curl_easy_setopt (curl, CURLOPT_NOPROXY, "");
  if (proxy != NULL) {
    curl_easy_setopt (curl, CURLOPT_PROXYPORT, (long) hop->port);
    curl_easy_setopt (curl, CURLOPT_HTTPPROXYTUNNEL, 1L);
  }

  if (policy_get_ca_file (policy) != NULL) {
    curl_easy_setopt (curl, CURLOPT_CAINFO, policy_get_ca_file (policy));
    curl_easy_setopt (curl, CURLOPT_CAPATH, NULL);
  }
}

static void
set_limits (CURL *curl, Exchange *exchange)
{
  const HttpTransfer *transfer = exchange->transfer;
  long remaining_ms = MAX (1, (exchange->deadline - g_get_monotonic_time ()) / 1000);
  curl_easy_setopt (curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt (curl, CURLOPT_CONNECTTIMEOUT_MS, (long) transfer->patience_ms);
  curl_easy_setopt (curl, CURLOPT_TIMEOUT_MS, remaining_ms);
  curl_easy_setopt (curl, CURLOPT_MAXFILESIZE_LARGE, (curl_off_t) transfer->max_bytes);
  curl_easy_setopt (curl, CURLOPT_WRITEFUNCTION, on_body);
  curl_easy_setopt (curl, CURLOPT_WRITEDATA, exchange);
  curl_easy_setopt (curl, CURLOPT_XFERINFOFUNCTION, on_progress);
  curl_easy_setopt (curl, CURLOPT_XFERINFODATA, transfer->cancellable);
  curl_easy_setopt (curl, CURLOPT_NOPROGRESS, 0L);
}

static bool
explain (CURLcode code, const HttpTransfer *transfer, const Url *url, GError **error)
{
  switch (code) {
  case CURLE_WRITE_ERROR:
  case CURLE_FILESIZE_EXCEEDED:
    return roost_fail (error, ROOST_ERROR_LIMIT, "%s sent more than %zu KiB", url->host,
                       transfer->max_bytes >> 10);
  case CURLE_OPERATION_TIMEDOUT:
    return roost_fail (error, ROOST_ERROR_IO, "%s did not answer in time", url->host);
  case CURLE_PEER_FAILED_VERIFICATION:
  case CURLE_SSL_CONNECT_ERROR:
    return roost_fail (error, ROOST_ERROR_IO, "TLS failed with %s: %s", url->host,
                       curl_easy_strerror (code));
  default:
    return roost_fail (error, ROOST_ERROR_IO, "cannot fetch from %s%s: %s", url->host,
                       policy_get_proxy (transfer->policy) != NULL ? " through the proxy" : "",
                       curl_easy_strerror (code));
  }
}

static bool
exchange_run (Exchange *exchange, const Url *url, NamedBy named_by, GError **error)
{
  const HttpTransfer *transfer = exchange->transfer;
  if (g_cancellable_set_error_if_cancelled (transfer->cancellable, error))
    return false;

  g_autoptr (GError) failure = NULL;
  g_autoptr (FirstHop) hop =
      first_hop_resolve (transfer->policy, url, named_by, transfer->cancellable, &failure);
  if (hop == NULL)
    return roost_fail (error, failure->code == ROOST_ERROR_DENIED ? failure->code : ROOST_ERROR_IO,
                       "%s", failure->message);

  g_autofree char *accept = g_strconcat ("Accept: ", transfer->accept, NULL);
  g_autoptr (CurlList) headers = curl_slist_append (NULL, accept);
  g_autoptr (CurlList) addresses = pin_addresses (hop);
  g_autoptr (CURL) curl = curl_easy_init ();
  curl_easy_setopt (curl, CURLOPT_URL, url->text);
  curl_easy_setopt (curl, CURLOPT_RESOLVE, addresses);
  curl_easy_setopt (curl, CURLOPT_HTTPHEADER, headers);
  curl_easy_setopt (curl, CURLOPT_USERAGENT, NETWORK_USER_AGENT);
  curl_easy_setopt (curl, CURLOPT_ACCEPT_ENCODING, "");
  set_route (curl, transfer->policy, hop);
  set_limits (curl, exchange);

  CURLcode code = curl_easy_perform (curl);
  if (code != CURLE_OK)
    return explain (code, transfer, url, error);

  const char *location = NULL;
  curl_easy_getinfo (curl, CURLINFO_RESPONSE_CODE, &exchange->status);
  curl_easy_getinfo (curl, CURLINFO_REDIRECT_URL, &location);
  exchange->location = g_strdup (location);
  return true;
}

static GBytes *
fetch (const HttpTransfer *transfer, const Url *url, int64_t deadline, unsigned redirects_left,
       GError **error)
{
  /* The user vouches for the host that they typed, not for wherever it points. */
  bool is_same_host = g_str_equal (url->authority, transfer->url->authority);
  NamedBy named_by = is_same_host ? transfer->named_by : NAMED_BY_FOLLOW;

  g_auto (Exchange) exchange = { transfer, deadline, .body = g_byte_array_new () };
  if (!exchange_run (&exchange, url, named_by, error))
    return NULL;
  if (exchange.status == 200)
    return g_byte_array_free_to_bytes (g_steal_pointer (&exchange.body));

  if (exchange.location == NULL) {
    roost_set_error (error, exchange.status == 404 ? ROOST_ERROR_NOT_FOUND : ROOST_ERROR_IO,
                     "%s answered HTTP %ld", url->host, exchange.status);
    return NULL;
  }

  g_autoptr (Url) next = url_parse (exchange.location, URL_WEB, NULL);
  if (next == NULL || redirects_left == 0 || (url->secure && !next->secure)) {
    roost_set_error (error, ROOST_ERROR_IO, "%s answered with a redirect that is not followed",
                     url->host);
    return NULL;
  }
  return fetch (transfer, next, deadline, redirects_left - 1, error);
}

GBytes *
http_transfer_run (const HttpTransfer *transfer, GError **error)
{
  int64_t allowed = (int64_t) transfer->patience_ms * PATIENCES_IN_ALL * G_TIME_SPAN_MILLISECOND;
  return fetch (transfer, transfer->url, g_get_monotonic_time () + allowed,
                transfer->follow_redirects ? REDIRECTS_MAX : 0, error);
}
