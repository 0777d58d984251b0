#include "store/text/pointer.h"

#include "store/event/plain.h"

/* NIP-10 puts the author of an `e` tag after its marker; NIP-18, 22 and 25 have no marker. */
static const Pubkey *
author_hint (const Tag *tag)
{
  const Pubkey *author = tag_value_bytes32 (tag_field (tag, 3));
  return author != NULL ? author : tag_value_bytes32 (tag_field (tag, 4));
}

static Pointer
read_event_tag (const Tag *tag)
{
  const EventId *id = tag_value_bytes32 (tag->value);
  if (id == NULL)
    return (Pointer){ 0 };

  Pointer pointer = pointer_to_event (id);
  const Pubkey *author = author_hint (tag);
  if (author != NULL) {
    pointer.has_author = true;
    pointer.author = *author;
  }
  return pointer;
}

Pointer
pointer_from_text (Text text)
{
  EventId id;
  Address address;
  if (bytes32_from_hex (text.data, text.length, &id))
    return pointer_to_event (&id);
  return address_parse (text, &address) ? pointer_to_address (&address) : (Pointer){ 0 };
}

static Pointer
read_address_tag (const Tag *tag)
{
  return pointer_from_text (plain_tag_text (tag->value));
}

static Pointer
read_person_tag (const Tag *tag)
{
  const Pubkey *person = tag_value_bytes32 (tag->value);
  return person != NULL ? pointer_to_person (person) : (Pointer){ 0 };
}

Pointer
pointer_from_tag (const Tag *tag)
{
  Pointer pointer = { 0 };
  switch (tag_letter (tag)) {
  case 'p':
  case 'P':
    pointer = read_person_tag (tag);
    break;
  case 'e':
  case 'E':
    pointer = read_event_tag (tag);
    break;
  case 'a':
  case 'A':
    pointer = read_address_tag (tag);
    break;
  case 'q':
    pointer = tag->value.packed ? read_event_tag (tag) : read_address_tag (tag);
    break;
  default:
    break;
  }
  if (pointer.type != POINTER_NONE)
    pointer.relay = plain_tag_text (tag_field (tag, 2));
  return pointer;
}

Pointer
pointer_from_reference (const Reference *reference)
{
  static const PointerType types[] = {
    [REFERENCE_PROFILE] = POINTER_PROFILE,
    [REFERENCE_EVENT] = POINTER_EVENT,
    [REFERENCE_ADDRESS] = POINTER_ADDRESS,
  };
  bool has_relay = reference->relays != NULL && reference->relays[0] != NULL;
  return (Pointer){
    .type = types[reference->type],
    .has_author = reference->has_pubkey,
    .kind = reference->kind,
    .id = reference->id,
    .author = reference->pubkey,
    .identifier = reference->identifier,
    .relay = text_of (has_relay ? reference->relays[0] : ""),
  };
}

char *
pointer_encode (const Pointer *pointer)
{
  static const ReferenceType types[] = {
    [POINTER_PROFILE] = REFERENCE_PROFILE,
    [POINTER_EVENT] = REFERENCE_EVENT,
    [POINTER_ADDRESS] = REFERENCE_ADDRESS,
  };
  g_return_val_if_fail (pointer->type != POINTER_NONE, NULL);

  bool has_relay = pointer->relay.length > 0 && pointer->relay.length <= UINT8_MAX;
  g_autofree char *relay =
      has_relay ? g_strndup (pointer->relay.data, pointer->relay.length) : NULL;
  char *relays[] = { relay, NULL };
  Reference reference = {
    .type = types[pointer->type],
    .id = pointer->id,
    .pubkey = pointer->author,
    .kind = pointer->kind,
    .has_pubkey = pointer->has_author,
    .has_kind = pointer->type == POINTER_ADDRESS,
    .identifier = pointer->identifier,
    .relays = relays,
  };
  return reference_encode (&reference);
}

/* Moves @text to @place, and returns where the next one goes. */
static char *
adopt_text (Text *text, char *place)
{
  if (text->length > 0)
    memcpy (place, text->data, text->length);
  text->data = place;
  return place + text->length;
}

Pointer *
pointer_copy (const Pointer *pointer)
{
  Pointer *copy = g_malloc (sizeof *copy + pointer->identifier.length + pointer->relay.length);
  *copy = *pointer;
  adopt_text (&copy->relay, adopt_text (&copy->identifier, (char *) (copy + 1)));
  return copy;
}

void
pointer_free (Pointer *pointer)
{
  g_free (pointer);
}

bool
pointer_equal (const Pointer *a, const Pointer *b)
{
  if (a->type != b->type)
    return false;
  switch (a->type) {
  case POINTER_PROFILE:
    return bytes32_equal (&a->author, &b->author);
  case POINTER_EVENT:
    return bytes32_equal (&a->id, &b->id);
  case POINTER_ADDRESS:
    return a->kind == b->kind && bytes32_equal (&a->author, &b->author) &&
           plain_compare (a->identifier, b->identifier) == 0;
  case POINTER_NONE:
    break;
  }
  return true;
}

bool
pointer_matches (const Pointer *pointer, const Event *event)
{
  if (pointer->type == POINTER_EVENT)
    return bytes32_equal (&pointer->id, &event->id);

  Hex32 scratch;
  Address address;
  if (pointer->type != POINTER_ADDRESS || !event_address (event, &scratch, &address))
    return false;
  Pointer own = pointer_to_address (&address);
  return pointer_equal (pointer, &own);
}
