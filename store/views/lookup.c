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
