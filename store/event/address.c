#include "store/event/address.h"

#include "store/event/decimal.h"
#include "store/event/kinds.h"
#include "store/event/tags.h"

bool
event_address (const Event *event, Hex32 *scratch, Address *out)
{
  if (!kind_is_replaceable (event->kind) && !kind_is_addressable (event->kind))
    return false;
  *out = (Address){ event->kind, event->pubkey, text_of ("") };
  if (kind_is_replaceable (event->kind))
    return true;

  /* The first `d` tag counts, even if it has no value. */
  Tag tag;
  if (event_find_tag (event, "d", &tag))
    out->identifier = tag_value_text (tag.value, scratch);
  return true;
}

/* Splits off what precedes the first colon, or all of @text if it has none. */
static Text
take_part (Text *text)
{
  const char *colon = memchr (text->data, ':', text->length);
  Text part = { text->data, colon != NULL ? (size_t) (colon - text->data) : text->length };
  size_t taken = part.length + (colon != NULL);
  *text = (Text){ text->data + taken, text->length - taken };
  return part;
}

bool
address_parse (Text text, Address *out)
{
  uint32_t kind;
  if (!decimal_parse (take_part (&text), UINT16_MAX, &kind))
    return false;
  Text pubkey = take_part (&text);
  out->kind = kind;
  out->identifier = text;
  return bytes32_from_hex (pubkey.data, pubkey.length, &out->pubkey) &&
         (kind_is_addressable (kind) || (kind_is_replaceable (kind) && text.length == 0));
}

void
address_append (const Address *address, GString *out)
{
  g_string_append_printf (out, "%u:%s:", address->kind, bytes32_to_hex (&address->pubkey).text);
  g_string_append_len (out, address->identifier.data, (gssize) address->identifier.length);
}
