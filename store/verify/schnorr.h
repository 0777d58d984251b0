/* BIP-340 signatures of 32-byte messages, one at a time and in batches. Any thread. */
#pragma once

#include "store/event/bytes32.h"

typedef struct {
  const Pubkey *pubkey;
  const Bytes32 *message;
  const uint8_t *sig; /* 64 bytes */
} SchnorrClaim;

typedef struct {
  uint8_t bytes[16];
} SchnorrWeight;

bool schnorr_verify (const SchnorrClaim *claim);

/* True means that all are valid. False means nothing: schnorr_verify() must decide each. */
bool schnorr_verify_batch (const SchnorrClaim *claims, size_t count);

/* The equation behind schnorr_verify_batch(), for the tests. It proves nothing if the signers could
 * have known the weights. */
bool schnorr_batch_equation_holds (const SchnorrClaim *claims, const SchnorrWeight *weights,
                                   size_t count);
