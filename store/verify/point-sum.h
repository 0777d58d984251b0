/* The sum of many multiples of curve points, by Pippenger's bucket method. All group arithmetic is
 * libsecp256k1's: this only chooses what it adds. Not constant-time, so for public values only. */
#pragma once

#include <secp256k1.h>

#include "store/event/bytes32.h"

typedef struct {
  secp256k1_pubkey point;
  Bytes32 scalar; /* big-endian */
} PointTerm;

/* Sets @out to the sum of scalar * point. False if that is the point at infinity. Any thread. */
bool point_sum (const PointTerm *terms, size_t count, secp256k1_pubkey *out);
