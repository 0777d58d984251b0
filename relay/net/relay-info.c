#include "relay/net/relay-info.h"

#include "relay/net/http.h"

enum {
  DOCUMENT_MAX_BYTES = 256 << 10,
  NAME_MAX_CHARACTERS = 200,
};

void
relay_info_free (RelayInfo *info)
{
  g_free (info->name);
  g_free (info->software);
  g_array_unref (info->nips);
  g_free (info);
}

bool
relay_info_supports (const RelayInfo *info, unsigned nip)
{
  for (unsigned i = 0; i < info->nips->len; i++)
    if (g_array_index (info->nips, unsigned, i) == nip)
      return true;
  return false;
}

static char *
read_name (const json_t *object, const char *key)
{
  const char *name = json_string_value (json_object_get (object, key));
  if (name == NULL)
    return NULL;
  return g_utf8_substring (name, 0, MIN (g_utf8_strlen (name, -1), NAME_MAX_CHARACTERS));
}

static uint32_t
read_number (const json_t *number)
{
  return (uint32_t) CLAMP (json_integer_value (number), 0, UINT32_MAX);
}

/* NIP-11 makes every field optional, so one of the wrong type counts as absent. */
static void *
digest (GBytes *body, void *context G_GNUC_UNUSED, GError **error)
{
  g_autoptr (json_t) document = http_parse_object (body, error);
  if (document == NULL)
    return NULL;

  const json_t *limits = json_object_get (document, "limitation");
  RelayInfo *info = g_new (RelayInfo, 1);
  *info = (RelayInfo){
    .name = read_name (document, "name"),
    .software = read_name (document, "software"),
    .nips = g_array_new (false, false, sizeof (unsigned)),
    .max_message_length = read_number (json_object_get (limits, "max_message_length")),
    .max_subscriptions = read_number (json_object_get (limits, "max_subscriptions")),
    .max_filters = read_number (json_object_get (limits, "max_filters")),
    .max_limit = read_number (json_object_get (limits, "max_limit")),
    .auth_required = json_is_true (json_object_get (limits, "auth_required")),
    .payment_required = json_is_true (json_object_get (limits, "payment_required")),
  };

  const json_t *nips = json_object_get (document, "supported_nips");
  for (size_t i = 0; i < json_array_size (nips); i++) {
    unsigned nip = read_number (json_array_get (nips, i));
    if (nip != 0)
      g_array_append_val (info->nips, nip);
  }
  return info;
}

void
relay_info_fetch (Network *network, const char *url, NamedBy named_by, GCancellable *cancellable,
                  GAsyncReadyCallback callback, void *data)
{
  GError *error = NULL;
  g_autoptr (Url) relay = url_parse (url, URL_RELAY, &error);
  if (relay == NULL) {
    g_task_report_error (NULL, callback, data, NULL, error);
    return;
  }

  g_autofree char *web_url =
      g_strconcat (relay->secure ? "https://" : "http://", relay->authority, relay->target, NULL);
  HttpRequest request = {
    .url = web_url,
    .named_by = named_by,
    .accept = "application/nostr+json",
    .max_bytes = DOCUMENT_MAX_BYTES,
    .digest = digest,
    .free_result = (GDestroyNotify) relay_info_free,
  };
  http_get (network, &request, cancellable, callback, data);
}

RelayInfo *
relay_info_fetch_finish (GAsyncResult *result, GError **error)
{
  return http_get_finish (result, error);
}
