#include "relay/net/relay-info.h"

#include "relay/net/http.h"
#include "store/event/plain.h"

enum {
  DOCUMENT_MAX_BYTES = 256 << 10,
  NAME_MAX_CHARACTERS = 200,
};

void
relay_info_free (RelayInfo *info)
{
  g_free (info->name);
  g_free (info);
}

/* NIP-11 makes every field optional, so one of the wrong type counts as absent. */
static void *
digest (GBytes *body, void *context G_GNUC_UNUSED, GError **error)
{
  g_autoptr (json_t) document = http_parse_object (body, error);
  if (document == NULL)
    return NULL;

  const char *name = json_string_value (json_object_get (document, "name"));
  const json_t *limits = json_object_get (document, "limitation");
  json_int_t subscriptions = json_integer_value (json_object_get (limits, "max_subscriptions"));

  RelayInfo *info = g_new (RelayInfo, 1);
  info->name = name != NULL ? plain_shorten (name, NAME_MAX_CHARACTERS) : NULL;
  info->max_subscriptions = (uint32_t) CLAMP (subscriptions, 0, UINT32_MAX);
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
