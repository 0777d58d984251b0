/* The 32-byte values that Nostr is made of, and their hex form. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
  uint8_t bytes[32];
} Bytes32;

typedef Bytes32 EventId;
typedef Bytes32 Pubkey;

typedef struct {
  char text[65];
} Hex32;

static inline int
bytes32_compare (const Bytes32 *a, const Bytes32 *b)
{
  return memcmp (a->bytes, b->bytes, sizeof a->bytes);
}

static inline bool
bytes32_equal (const Bytes32 *a, const Bytes32 *b)
{
  return bytes32_compare (a, b) == 0;
}

/* Four bytes that tell most values apart. They are the last four, since proof of work and vanity
 * keys make the first ones alike. */
static inline uint32_t
bytes32_hint (const Bytes32 *value)
{
  uint32_t hint;
  memcpy (&hint, value->bytes + sizeof value->bytes - sizeof hint, sizeof hint);
  return hint;
}

/* Takes exactly 64 lower-case hex digits. */
bool bytes32_from_hex (const char *text, size_t length, Bytes32 *out);

Hex32 bytes32_to_hex (const Bytes32 *value);

/* Writes the 64 digits, and no NUL. */
void bytes32_write_hex (const Bytes32 *value, char *out);

/* For a GHashTable whose keys point to Bytes32. The hash covers all 32 bytes and is seeded for each
 * process, as tags can hold any value that their author likes. */
unsigned bytes32_table_hash (const void *value);
int bytes32_table_equal (const void *a, const void *b);
