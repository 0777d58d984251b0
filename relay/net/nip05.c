#include "relay/net/nip05.h"

#include "relay/net/http.h"

enum {
  DOCUMENT_MAX_BYTES = 1 << 20, /* many hosts serve all their names at once */
  RELAYS_MAX = 8,
};

void
nip05_record_free (Nip05Record *record)
{
  g_ptr_array_unref (record->relays);
  g_free (record);
}

/* Names should be in lower case, but many a file has them as their owners like to write them. */
static const json_t *
find_name (json_t *names, const char *wanted)
{
  const json_t *exact = json_object_get (names, wanted);
  if (exact != NULL)
    return exact;

  for (void *at = json_object_iter (names); at != NULL; at = json_object_iter_next (names, at))
    if (g_ascii_strcasecmp (json_object_iter_key (at), wanted) == 0)
      return json_object_iter_value (at);
  return NULL;
}

static GPtrArray *
read_relays (const json_t *list)
{
  GPtrArray *relays = g_ptr_array_new_with_free_func (g_free);
  for (size_t i = 0; i < json_array_size (list) && relays->len < RELAYS_MAX; i++) {
    char *url = url_normalize_relay (json_string_text (json_array_get (list, i)).data, NULL);
    if (url != NULL)
      g_ptr_array_add (relays, url);
  }
  return relays;
}

static void *
digest (GBytes *body, void *name, GError **error)
{
  g_autoptr (json_t) document = http_parse_object (body, error);
  if (document == NULL)
    return NULL;

  Pubkey pubkey;
  Text hex = json_string_text (find_name (json_object_get (document, "names"), name));
  if (!bytes32_from_hex (hex.data, hex.length, &pubkey)) {
    roost_set_error (error, ROOST_ERROR_NOT_FOUND, "that host has no key for the name %s",
                     (const char *) name);
    return NULL;
  }

  const json_t *relays = json_object_get (json_object_get (document, "relays"), hex.data);
  Nip05Record *record = g_new (Nip05Record, 1);
  *record = (Nip05Record){ pubkey, read_relays (relays) };
  return record;
}

void
nip05_resolve (Network *network, const char *address, NamedBy named_by, GCancellable *cancellable,
               GAsyncReadyCallback callback, void *data)
{
  g_autofree char *lower = g_strstrip (g_ascii_strdown (address, -1));
  const char *at = strchr (lower, '@');
  const char *domain = at != NULL ? at + 1 : lower;
  g_autofree char *name = at != NULL ? g_strndup (lower, (size_t) (at - lower)) : g_strdup ("_");

  if (*name == '\0' || name[strspn (name, "abcdefghijklmnopqrstuvwxyz0123456789-_.")] != '\0' ||
      *domain == '\0' || strpbrk (domain, "/?#@ ") != NULL) {
    g_task_report_new_error (NULL, callback, data, NULL, ROOST_ERROR, ROOST_ERROR_INVALID,
                             "a NIP-05 address has the form NAME@DOMAIN");
    return;
  }

  g_autofree char *url =
      g_strdup_printf ("https://%s/.well-known/nostr.json?name=%s", domain, name);
  HttpRequest request = {
    .url = url,
    .named_by = named_by,
    .accept = "application/json",
    .max_bytes = DOCUMENT_MAX_BYTES,
    .follow_redirects = false, /* NIP-05 */
    .digest = digest,
    .free_result = (GDestroyNotify) nip05_record_free,
    .context = g_steal_pointer (&name),
    .free_context = g_free,
  };
  http_get (network, &request, cancellable, callback, data);
}

Nip05Record *
nip05_resolve_finish (GAsyncResult *result, GError **error)
{
  return http_get_finish (result, error);
}
