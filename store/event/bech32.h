/* Bech32 (BIP-173), without its limit of 90 characters. */
#pragma once

#include "store/event/event.h"

/* @prefix is in lower case. */
char *bech32_encode (const char *prefix, const uint8_t *data, size_t length);

/* Decodes @text, in lower or in upper case, whose prefix is its first @prefix_length characters.
 * @out has room for as many bytes as @text has. */
bool bech32_decode (Text text, size_t prefix_length, uint8_t *out, size_t *out_length,
                    GError **error);
