/* References to people and events: NIP-19's bech32 entities and NIP-21's `nostr:` URIs.
 *
 * An nsec is never decoded, but refused with ROOST_ERROR_DENIED. No error quotes its input. */
#pragma once

#include "store/event/event.h"

#define REFERENCE_SCHEME "nostr:"
#define REFERENCE_MAX_LENGTH 5000

typedef enum {
  REFERENCE_PROFILE, /* npub, nprofile */
  REFERENCE_EVENT,   /* note, nevent */
  REFERENCE_ADDRESS, /* naddr */
} ReferenceType;

typedef struct {
  ReferenceType type;
  EventId id;    /* of an event */
  Pubkey pubkey; /* the person, or the author */
  uint16_t kind;
  bool has_pubkey; /* false only for an event, where it is a hint */
  bool has_kind;   /* true for an address; for an event it is a hint */
  Text identifier; /* the `d` tag of an address */
  char **relays;   /* hints, as they were written; NULL-terminated */
} Reference;

/* Decodes exactly one entity, with or without the scheme. */
Reference *reference_decode (Text text, GError **error);

/* What a user typed: an entity as above, or 64 hex digits, which stand for a @hex_type (a profile
 * or an event). Case and surrounding white space do not matter. The result may be of any type. */
Reference *reference_parse (const char *text, ReferenceType hex_type, GError **error);

/* Only for the results of the two above. */
void reference_free (Reference *reference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Reference, reference_free)

/* reference_parse() for when only a person, or only an event id, will do. */
bool reference_parse_pubkey (const char *text, Pubkey *out, GError **error);
bool reference_parse_id (const char *text, EventId *out, GError **error);

/* Whether an nsec, even a mistyped one, stands anywhere in @text, which then must not be shown. */
bool reference_holds_secret (const char *text);

/* Sets the error with which an nsec is refused. Always false. */
bool reference_fail_secret (GError **error);

/* Whether @text begins as an entity or a `nostr:` URI does, be the rest of it right or wrong. */
bool reference_is_code (Text text);

/* The shortest entity that says it all, without the scheme: an npub or note if there are no hints.
 * `relays` may be NULL; hints that do not fit are left out. NULL if the identifier is longer than
 * the 255 bytes that an naddr holds. */
char *reference_encode (const Reference *reference);

char *reference_encode_npub (const Pubkey *pubkey);
char *reference_encode_note (const EventId *id);
