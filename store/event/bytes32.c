#include "store/event/bytes32.h"

#include <glib.h>
#include <xxhash.h>

/* The hex loops have fixed lengths and no branches, so that the compiler vectorises them. */

bool
bytes32_from_hex (const char *text, size_t length, Bytes32 *out)
{
  uint8_t nibbles[2 * sizeof out->bytes];
  if (length != sizeof nibbles)
    return false;

  uint8_t bad = 0;
  for (size_t i = 0; i < sizeof nibbles; i++) {
    uint8_t digit = text[i] - '0';
    uint8_t letter = text[i] - 'a';
    bad |= (digit > 9) & (letter > 5);
    nibbles[i] = digit > 9 ? letter + 10 : digit;
  }
  if (bad != 0)
    return false;

  for (size_t i = 0; i < sizeof out->bytes; i++)
    out->bytes[i] = nibbles[2 * i] << 4 | nibbles[2 * i + 1];
  return true;
}

static inline char
hex_digit (uint8_t nibble)
{
  return (char) (nibble + (nibble > 9 ? 'a' - 10 : '0'));
}

void
bytes32_write_hex (const Bytes32 *restrict value, char *restrict out)
{
  for (size_t i = 0; i < sizeof value->bytes; i++) {
    out[2 * i] = hex_digit (value->bytes[i] >> 4);
    out[2 * i + 1] = hex_digit (value->bytes[i] & 15);
  }
}

Hex32
bytes32_to_hex (const Bytes32 *value)
{
  Hex32 hex;
  bytes32_write_hex (value, hex.text);
  hex.text[sizeof hex.text - 1] = '\0';
  return hex;
}

unsigned
bytes32_table_hash (const void *value)
{
  static size_t seed;
  if (g_once_init_enter (&seed))
    g_once_init_leave (&seed, (size_t) ((uint64_t) g_random_int () << 32 | g_random_int () | 1));
  return (unsigned) XXH3_64bits_withSeed (value, sizeof (Bytes32), seed);
}

int
bytes32_table_equal (const void *a, const void *b)
{
  return bytes32_equal (a, b);
}
