#include "store/event/bech32.h"

enum {
  CHECKSUM_LENGTH = 6,
};

static const char alphabet[] = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";

static uint32_t
checksum_add (uint32_t checksum, uint8_t group)
{
  static const uint32_t generator[] = { 0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd,
                                        0x2a1462b3 };
  uint32_t top = checksum >> 25;
  checksum = (checksum & 0x1ffffff) << 5 ^ group;
  for (size_t i = 0; i < G_N_ELEMENTS (generator); i++)
    checksum ^= generator[i] * (top >> i & 1);
  return checksum;
}

static uint32_t
checksum_of_prefix (const char *prefix, size_t length)
{
  uint32_t checksum = 1;
  for (size_t i = 0; i < length; i++)
    checksum = checksum_add (checksum, g_ascii_tolower (prefix[i]) >> 5);
  checksum = checksum_add (checksum, 0);
  for (size_t i = 0; i < length; i++)
    checksum = checksum_add (checksum, g_ascii_tolower (prefix[i]) & 31);
  return checksum;
}

char *
bech32_encode (const char *prefix, const uint8_t *data, size_t length)
{
  size_t groups = (length * 8 + 4) / 5;
  char *text = g_malloc (strlen (prefix) + 1 + groups + CHECKSUM_LENGTH + 1);
  char *at = stpcpy (text, prefix);
  *at++ = '1';

  uint32_t checksum = checksum_of_prefix (prefix, strlen (prefix));
  for (size_t bit = 0; bit < groups * 5; bit += 5) {
    size_t byte = bit / 8;
    unsigned pair = data[byte] << 8 | (byte + 1 < length ? data[byte + 1] : 0);
    uint8_t group = pair >> (11 - bit % 8) & 31;
    checksum = checksum_add (checksum, group);
    *at++ = alphabet[group];
  }

  for (size_t i = 0; i < CHECKSUM_LENGTH; i++)
    checksum = checksum_add (checksum, 0);
  for (size_t i = CHECKSUM_LENGTH; i-- > 0;)
    *at++ = alphabet[(checksum ^ 1) >> 5 * i & 31];
  *at = '\0';
  return text;
}

static bool
mixes_cases (Text text)
{
  bool lower = false, upper = false;
  for (size_t i = 0; i < text.length; i++) {
    lower |= g_ascii_islower (text.data[i]);
    upper |= g_ascii_isupper (text.data[i]);
  }
  return lower && upper;
}

bool
bech32_decode (Text text, size_t prefix_length, uint8_t *out, size_t *out_length, GError **error)
{
  if (mixes_cases (text))
    return roost_fail (error, ROOST_ERROR_INVALID, "it mixes upper and lower case");

  uint32_t checksum = checksum_of_prefix (text.data, prefix_length);
  uint32_t pending = 0, pending_bits = 0;
  *out_length = 0;
  for (size_t i = prefix_length + 1; i < text.length; i++) {
    const char *found = memchr (alphabet, g_ascii_tolower (text.data[i]), sizeof alphabet - 1);
    if (found == NULL)
      return roost_fail (error, ROOST_ERROR_INVALID, "character %zu cannot be right", i + 1);
    uint8_t group = found - alphabet;
    checksum = checksum_add (checksum, group);
    if (i + CHECKSUM_LENGTH >= text.length)
      continue;

    pending = pending << 5 | group;
    pending_bits += 5;
    if (pending_bits >= 8) {
      pending_bits -= 8;
      out[(*out_length)++] = pending >> pending_bits;
      pending &= (1U << pending_bits) - 1;
    }
  }

  if (checksum != 1 || text.length <= prefix_length + CHECKSUM_LENGTH)
    return roost_fail (error, ROOST_ERROR_INVALID, "it is mistyped or cut short");
  if (pending_bits >= 5 || pending != 0)
    return roost_fail (error, ROOST_ERROR_INVALID, "its padding is wrong");
  return true;
}
