/* A signature (R, s) by P is valid if s*G = R + e*P, where e is the challenge hash. BIP-340's batch
 * equation adds these up, each times a random weight a:
 *
 *   (sum of a*s) * G  =  sum of a*R  +  sum of (a*e) * P
 *
 * With weights of 128 bits, bad signatures cancel out with a chance of 2^-128. The terms of one
 * author are merged into one. libsecp256k1 does all the arithmetic, and whenever it declines, as
 * for a value that is zero or out of range or no point on the curve, the answer is "not shown". */
#include "store/verify/schnorr.h"

#include <secp256k1_schnorrsig.h>

#include "store/verify/entropy.h"
#include "store/verify/point-sum.h"
#include "store/verify/sha256.h"

#define CONTEXT secp256k1_context_static

typedef struct {
  Bytes32 challenge_tag;
  Bytes32 left;     /* the sum of a*s */
  PointTerm *right; /* room for two terms a claim */
  size_t right_count;
  GHashTable *authors; /* Pubkey -> its PointTerm */
} Equation;

bool
schnorr_verify (const SchnorrClaim *claim)
{
  secp256k1_xonly_pubkey pubkey;

  return secp256k1_xonly_pubkey_parse (CONTEXT, &pubkey, claim->pubkey->bytes) &&
         secp256k1_schnorrsig_verify (CONTEXT, claim->sig, claim->message->bytes,
                                      sizeof claim->message->bytes, &pubkey);
}

static Bytes32
challenge (const Equation *equation, const SchnorrClaim *claim)
{
  Bytes32 parts[] = {
    equation->challenge_tag, equation->challenge_tag, { { 0 } }, *claim->pubkey, *claim->message,
  };

  memcpy (&parts[2], claim->sig, 32);
  return sha256 (parts, sizeof parts);
}

/* A new term, whose point has @x and an even y, and whose scalar is zero. NULL if there is no such
 * point. */
static PointTerm *
add_term (Equation *equation, const uint8_t *x)
{
  PointTerm *term = &equation->right[equation->right_count++];
  uint8_t compressed[33] = { SECP256K1_TAG_PUBKEY_EVEN };

  memcpy (compressed + 1, x, 32);
  term->scalar = (Bytes32){ { 0 } };
  return secp256k1_ec_pubkey_parse (CONTEXT, &term->point, compressed, sizeof compressed) ? term
                                                                                          : NULL;
}

static PointTerm *
author_term (Equation *equation, const Pubkey *pubkey)
{
  PointTerm *term = g_hash_table_lookup (equation->authors, pubkey);

  if (term == NULL) {
    term = add_term (equation, pubkey->bytes);
    g_hash_table_insert (equation->authors, (void *) pubkey, term);
  }
  return term;
}

/* sum += weight * factor, modulo the group order. */
static bool
add_product (Bytes32 *sum, Bytes32 weight, const uint8_t *factor)
{
  if (!secp256k1_ec_seckey_tweak_mul (CONTEXT, weight.bytes, factor) ||
      !secp256k1_ec_seckey_tweak_add (CONTEXT, weight.bytes, sum->bytes))
    return false;
  *sum = weight;
  return true;
}

static bool
add_claim (Equation *equation, const SchnorrClaim *claim, const SchnorrWeight *weight)
{
  PointTerm *nonce = add_term (equation, claim->sig);
  PointTerm *author = author_term (equation, claim->pubkey);
  Bytes32 e = challenge (equation, claim);

  if (nonce == NULL || author == NULL)
    return false;
  memcpy (nonce->scalar.bytes + 32 - sizeof *weight, weight, sizeof *weight);
  return add_product (&author->scalar, nonce->scalar, e.bytes) &&
         add_product (&equation->left, nonce->scalar, claim->sig + 32);
}

static bool
multiply_generator (const Bytes32 *scalar, secp256k1_pubkey *out)
{
  /* The static context cannot do this one. */
  secp256k1_context *context = secp256k1_context_create (SECP256K1_CONTEXT_NONE);
  bool done = secp256k1_ec_pubkey_create (context, out, scalar->bytes);

  secp256k1_context_destroy (context);
  return done;
}

bool
schnorr_batch_equation_holds (const SchnorrClaim *claims, const SchnorrWeight *weights,
                              size_t count)
{
  static const char tag[] = "BIP0340/challenge";
  g_autofree PointTerm *terms = g_new (PointTerm, 2 * count);
  g_autoptr (GHashTable) authors = g_hash_table_new (bytes32_table_hash, bytes32_table_equal);
  Equation equation = {
    .challenge_tag = sha256 (tag, strlen (tag)),
    .right = terms,
    .authors = authors,
  };
  secp256k1_pubkey left, right;

  for (size_t i = 0; i < count; i++)
    if (!add_claim (&equation, &claims[i], &weights[i]))
      return false;
  return multiply_generator (&equation.left, &left) &&
         point_sum (terms, equation.right_count, &right) &&
         secp256k1_ec_pubkey_cmp (CONTEXT, &left, &right) == 0;
}

bool
schnorr_verify_batch (const SchnorrClaim *claims, size_t count)
{
  g_autofree SchnorrWeight *weights = g_new (SchnorrWeight, count);

  return entropy_fill (weights, count * sizeof *weights, NULL) &&
         schnorr_batch_equation_holds (claims, weights, count);
}
