#include "store/views/lookup.h"

Filter *
lookup_filter_new_for_kinds (const uint16_t *kinds, size_t count)
{
  Filter *filter = filter_new ();
  filter_set_kinds (filter, kinds, count);
  return filter;
}

void
lookup_set_tag (Filter *filter, const Pointer *pointer, bool as_root)
{
  if (pointer->type == POINTER_EVENT) {
    filter_set_tag_keys (filter, as_root ? 'E' : 'e', &pointer->id, 1);
    return;
  }

  Address address = pointer_get_address (pointer);
  g_autoptr (GString) text = g_string_new (NULL);
  address_append (&address, text);
  TagValue value = { (const uint8_t *) text->str, (uint32_t) text->len, false };
  filter_set_tag (filter, as_root ? 'A' : 'a', &value, 1);
}

bool
lookup_foreach (Query *query, Snapshot *snapshot, GCancellable *cancellable, EventFunc func,
                void *data, GError **error)
{
  while (!g_cancellable_set_error_if_cancelled (cancellable, error)) {
    const Event *event = NULL;
    QueryStatus status = query_next (query, snapshot, &event, error);
    if (status == QUERY_FAILED)
      return false;
    if (status == QUERY_DONE || (status == QUERY_FOUND && !func (event, data)))
      return true;
  }
  return false;
}
