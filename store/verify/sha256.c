#include "store/verify/sha256.h"

/* OpenSSL 3's own one-call forms look the algorithm up under a lock each time, which costs more
 * than hashing an event. */
#define OPENSSL_API_COMPAT 10101
#include <openssl/sha.h>

Bytes32
sha256 (const void *data, size_t length)
{
  SHA256_CTX state;
  Bytes32 digest;

  SHA256_Init (&state);
  SHA256_Update (&state, data, length);
  SHA256_Final (digest.bytes, &state);
  return digest;
}
