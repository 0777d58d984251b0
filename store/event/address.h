/* The address that all versions of a replaceable or addressable event share (NIP-01). */
#pragma once

#include "store/event/event.h"

typedef struct {
  uint16_t kind;
  Pubkey pubkey;
  Text identifier; /* the `d` tag; always empty for a replaceable kind */
} Address;

/* False for a kind that has no address. The identifier borrows from @event or @scratch. */
bool event_address (const Event *event, Hex32 *scratch, Address *out);

/* Parses "kind:pubkey:d", the value of an `a` tag; `d` may hold colons, and borrows from @text.
 * False if that is malformed or can be no event's address. */
bool address_parse (Text text, Address *out);

/* Appends "kind:pubkey:d". */
void address_append (const Address *address, GString *out);
