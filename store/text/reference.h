/* What a tag or a `nostr:` code points to, with the hints that help to fetch it. */
#pragma once

#include "store/event/address.h"
#include "store/event/tags.h"

typedef enum {
  REFERENCE_NONE,
  REFERENCE_PROFILE,
  REFERENCE_EVENT,
  REFERENCE_ADDRESS,
} ReferenceType;

/* Its texts are borrowed from whatever it was read from, and are not NUL-terminated. */
typedef struct {
  ReferenceType type;
  bool has_author; /* always so for a profile and an address; for an event, only a hint */
  uint16_t kind;   /* of an address */
  EventId id;      /* of an event */
  Pubkey author;
  Text identifier; /* of an address */
  Text relay;      /* an unchecked hint; may be empty */
} Reference;

static inline Reference
reference_to_event (const EventId *id)
{
  return (Reference){ .type = REFERENCE_EVENT, .id = *id };
}

static inline Reference
reference_to_address (const Address *address)
{
  return (Reference){ .type = REFERENCE_ADDRESS,
                      .has_author = true,
                      .kind = address->kind,
                      .author = address->pubkey,
                      .identifier = address->identifier };
}

static inline Address
reference_get_address (const Reference *reference)
{
  return (Address){ reference->kind, reference->author, reference->identifier };
}

/* Reads a p, e, a or q tag, or a P, E or A. Any other tag, or a malformed one, is REFERENCE_NONE.
 */
Reference reference_from_tag (const Tag *tag);

/* Reads a NIP-19 code, a `nostr:` URI, an event id in hex or "kind:pubkey:d". The result owns its
 * texts. */
Reference *reference_parse (Text text, GError **error);

/* A copy that owns its texts. */
Reference *reference_copy (const Reference *reference);

void reference_free (Reference *reference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Reference, reference_free)

/* Whether both point to the same thing, whatever their hints. */
bool reference_equal (const Reference *a, const Reference *b);

/* Whether @reference points to @event, or to the address of which it is a version. */
bool reference_matches (const Reference *reference, const Event *event);
