#include "relay/sync/context/sources.h"

#include "store/event/kinds.h"

enum {
  MAX_GENERAL = 3
};

static bool
is_usable (const Puller *puller, const char *url, const Peer *peer)
{
  if (peer == NULL)
    return puller_may_contact (puller, url, NULL);
  return peer->forbidden == NULL && !link_is_failing (peer->link);
}

void
sources_add_some (GPtrArray *sources, const Puller *puller, const GPtrArray *urls, unsigned most)
{
  for (int standing = true; standing >= false; standing--) {
    for (unsigned i = 0; i < urls->len && most > 0; i++) {
      const char *url = urls->pdata[i];
      const Peer *peer = puller_find_peer (puller, url);
      if ((peer != NULL && peer->standing) != standing || !is_usable (puller, url, peer))
        continue;
      if (!url_list_contains (sources, url))
        g_ptr_array_add (sources, g_strdup (url));
      most--;
    }
  }
}

void
sources_add_hint (GPtrArray *sources, const Puller *puller, Text hint)
{
  g_autoptr (GPtrArray) urls = url_list_new ();
  url_list_add (urls, hint);
  sources_add_some (sources, puller, urls, 1);
}

void
sources_add_general (GPtrArray *sources, const Puller *puller)
{
  sources_add_some (sources, puller, puller_get_wishes (puller)->configured, MAX_GENERAL);
  sources_add_some (sources, puller, puller_get_wishes (puller)->fallback, MAX_GENERAL);
}

void
sources_add_indexers (GPtrArray *sources, const Puller *puller)
{
  sources_add_some (sources, puller, puller_get_wishes (puller)->configured, MAX_GENERAL);
  sources_add_some (sources, puller, puller_get_wishes (puller)->lookup, MAX_GENERAL);
}

void
sources_add_outbox (GPtrArray *sources, const Puller *puller, const Pubkey *person, unsigned most)
{
  const Person *known = wishes_find_person (puller_get_wishes (puller), person);
  if (known != NULL)
    sources_add_some (sources, puller, known->write, most);
}

void
sources_add_inbox (GPtrArray *sources, const Puller *puller, const Pubkey *person, unsigned most)
{
  const Person *known = wishes_find_person (puller_get_wishes (puller), person);
  if (known != NULL)
    sources_add_some (sources, puller, known->read, most);
}

static uint16_t
address_kind (const Pointer *pointer)
{
  return pointer->type == POINTER_PROFILE ? KIND_PROFILE : pointer->kind;
}

void
sources_add_for (GPtrArray *sources, const Puller *puller, const Pointer *pointer)
{
  if (pointer->has_author)
    sources_add_outbox (sources, puller, &pointer->author, 2);
  if (pointer->type != POINTER_EVENT && kind_is_replaceable (address_kind (pointer)))
    sources_add_indexers (sources, puller);
  sources_add_general (sources, puller);
}

/* Takes the pointers of the first one's sort out of @left. Addresses of one kind share a filter,
 * which may match a few that nobody asked for. */
static Filter *
take_filter (GPtrArray *left)
{
  const Pointer first = *(const Pointer *) left->pdata[0];
  bool by_id = first.type == POINTER_EVENT;
  uint16_t kind = address_kind (&first);
  g_autoptr (GArray) keys = g_array_new (false, false, sizeof (Bytes32));
  g_autoptr (GArray) identifiers = g_array_new (false, false, sizeof (TagValue));
  g_autofree Bytes32 *scratch = g_new (Bytes32, left->len);

  for (unsigned i = left->len; i-- > 0;) {
    const Pointer *pointer = left->pdata[i];
    if (by_id != (pointer->type == POINTER_EVENT) || (!by_id && address_kind (pointer) != kind))
      continue;
    g_array_append_vals (keys, by_id ? &pointer->id : &pointer->author, 1);
    if (!by_id && kind_is_addressable (kind)) {
      TagValue value = tag_value_from_text (pointer->identifier, &scratch[i]);
      g_array_append_val (identifiers, value);
    }
    g_ptr_array_remove_index_fast (left, i);
  }

  Filter *filter = filter_new ();
  if (by_id) {
    filter_set_ids (filter, (const EventId *) keys->data, keys->len);
    return filter;
  }
  filter_set_kinds (filter, &kind, 1);
  filter_set_authors (filter, (const Pubkey *) keys->data, keys->len);
  if (identifiers->len > 0)
    filter_set_tag (filter, 'd', (const TagValue *) identifiers->data, identifiers->len);
  return filter;
}

void
sources_make_filters (const GPtrArray *pointers, GPtrArray *filters)
{
  g_autoptr (GPtrArray) left = g_ptr_array_new ();
  g_ptr_array_extend (left, (GPtrArray *) pointers, NULL, NULL);
  while (left->len > 0)
    g_ptr_array_add (filters, take_filter (left));
}

void
sources_make_response_filters (const EventId *ids, size_t count, GPtrArray *filters)
{
  static const uint16_t responses[] = { KIND_NOTE,       KIND_DELETION, KIND_REPOST,
                                        KIND_REACTION,   KIND_COMMENT,  KIND_GENERIC_REPOST,
                                        KIND_ZAP_RECEIPT };
  Filter *direct = filter_new ();
  filter_set_kinds (direct, responses, G_N_ELEMENTS (responses));
  filter_set_tag_keys (direct, 'e', ids, count);
  g_ptr_array_add (filters, direct);

  Filter *nested = filter_new ();
  filter_set_kinds (nested, &(uint16_t){ KIND_COMMENT }, 1);
  filter_set_tag_keys (nested, 'E', ids, count);
  g_ptr_array_add (filters, nested);
}
