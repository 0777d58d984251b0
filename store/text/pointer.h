/* What a tag or a `nostr:` code points to, with the hints that help to fetch it. Unlike a
 * Reference it is a plain value, made without allocating. */
#pragma once

#include "store/event/address.h"
#include "store/event/reference.h"
#include "store/event/tags.h"

typedef enum {
  POINTER_NONE,
  POINTER_PROFILE,
  POINTER_EVENT,
  POINTER_ADDRESS,
} PointerType;

/* Its texts are borrowed from whatever it was read from, and are not NUL-terminated. */
typedef struct {
  PointerType type;
  bool has_author; /* always so for a profile and an address; for an event, only a hint */
  uint16_t kind;   /* of an address */
  EventId id;      /* of an event */
  Pubkey author;
  Text identifier; /* of an address */
  Text relay;      /* an unchecked hint; may be empty */
} Pointer;

static inline Pointer
pointer_to_person (const Pubkey *person)
{
  return (Pointer){ .type = POINTER_PROFILE, .has_author = true, .author = *person };
}

static inline Pointer
pointer_to_event (const EventId *id)
{
  return (Pointer){ .type = POINTER_EVENT, .id = *id };
}

static inline Pointer
pointer_to_address (const Address *address)
{
  return (Pointer){ .type = POINTER_ADDRESS,
                    .has_author = true,
                    .kind = address->kind,
                    .author = address->pubkey,
                    .identifier = address->identifier };
}

static inline Address
pointer_get_address (const Pointer *pointer)
{
  return (Address){ pointer->kind, pointer->author, pointer->identifier };
}

/* Reads a p, e, a or q tag, or a P, E or A. Any other tag, or a malformed one, is POINTER_NONE.
 */
Pointer pointer_from_tag (const Tag *tag);

/* Reads an event id in hex, or "kind:pubkey:d". Anything else is POINTER_NONE. */
Pointer pointer_from_text (Text text);

/* Borrows from @reference, and keeps its first relay. */
Pointer pointer_from_reference (const Reference *reference);

/* As reference_encode(). */
char *pointer_encode (const Pointer *pointer);

/* A copy that owns its texts. */
Pointer *pointer_copy (const Pointer *pointer);

void pointer_free (Pointer *pointer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Pointer, pointer_free)

/* Whether both point to the same thing, whatever their hints. */
bool pointer_equal (const Pointer *a, const Pointer *b);

/* Whether @pointer points to @event, or to the address of which it is a version. */
bool pointer_matches (const Pointer *pointer, const Event *event);
