#include "ui/model/person-lookup.h"

#include "store/event/json-string.h"
#include "ui/model/idioms.h"

static void
parse_key (const PersonLookup *lookup, const char *text)
{
  Pubkey person;
  g_autoptr (GError) error = NULL;
  bool is_key = reference_parse_pubkey (text, &person, &error);
  lookup->found (is_key ? &person : NULL, error, lookup->data);
}

static void
on_resolved (json_t *result, const GError *error, void *data)
{
  const PersonLookup *lookup = data;
  if (error != NULL) {
    lookup->found (NULL, error, lookup->data);
    return;
  }
  /* The address may name relays that nothing else would lead to. */
  json_t *arguments = json_pack ("{s:O*, s:O*}", "pubkey", json_object_get (result, "pubkey"),
                                 "relays", json_object_get (result, "relays"));
  roost_service_call (lookup->service, "fetch-profile", arguments, NULL, NULL, NULL);
  parse_key (lookup, json_string_text (json_object_get (result, "pubkey")).data);
}

void
person_lookup_start (PersonLookup *lookup, const char *text)
{
  person_lookup_clear (lookup);
  if (strchr (text, '.') == NULL || reference_holds_secret (text)) {
    parse_key (lookup, text);
    return;
  }

  g_autofree char *address = g_strstrip (g_strdup (text));
  roost_service_keep_running (lookup->service);
  roost_service_call (lookup->service, "nip05", json_pack ("{s:s}", "address", address),
                      cancel_and_renew (&lookup->cancellable), on_resolved, lookup);
}

void
person_lookup_clear (PersonLookup *lookup)
{
  cancel_and_clear (&lookup->cancellable);
}
