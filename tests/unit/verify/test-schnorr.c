/* The batch check, called directly: in the pipeline the id check and the fallback would hide its
 * faults. Signatures are made here from chosen secrets and nonces, so as to reach the odd cases. */
#include <errno.h>
#include <secp256k1.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "store/verify/schnorr.h"
#include "store/verify/sha256.h"
#include "tests/support/support.h"

#define CONTEXT secp256k1_context_static

typedef struct {
  Pubkey pubkey;
  Bytes32 message, r, s;
} Signed;

static const Bytes32 ONE = { { [31] = 1 } };

static enum {
  KERNEL_HONEST,
  KERNEL_STUCK,
  KERNEL_BROKEN
} kernel;
static size_t stuck_bytes;

/* Stands in for the C library's. When stuck it gives equal bytes, and few at a time. */
ssize_t
getrandom (void *buffer, size_t length, unsigned flags)
{
  if (kernel == KERNEL_HONEST)
    return syscall (SYS_getrandom, buffer, length, flags);
  length = MIN (length, 7);
  memset (buffer, 0x5a, length);
  stuck_bytes += length;
  errno = ENOSYS;
  return kernel == KERNEL_STUCK ? (ssize_t) length : -1;
}

static Bytes32
from_hex (const char *hex)
{
  g_autofree char *lower = g_ascii_strdown (hex, 64);
  Bytes32 value;

  g_assert_true (bytes32_from_hex (lower, 64, &value));
  return value;
}

static Bytes32
number (char label, unsigned index)
{
  return sha256 ((unsigned[]){ label, index }, 2 * sizeof (unsigned));
}

static Bytes32
negated (Bytes32 scalar)
{
  g_assert_true (secp256k1_ec_seckey_negate (CONTEXT, scalar.bytes));
  return scalar;
}

static Bytes32
plus (Bytes32 a, Bytes32 b)
{
  g_assert_true (secp256k1_ec_seckey_tweak_add (CONTEXT, a.bytes, b.bytes));
  return a;
}

/* Sets @x to that of scalar * G. Returns the scalar or its negation, whichever gives an even y. */
static Bytes32
make_even (Bytes32 scalar, Bytes32 *x)
{
  secp256k1_context *context = secp256k1_context_create (SECP256K1_CONTEXT_NONE);
  secp256k1_pubkey point;
  uint8_t compressed[33];
  size_t length = sizeof compressed;

  g_assert_true (secp256k1_ec_pubkey_create (context, &point, scalar.bytes));
  secp256k1_ec_pubkey_serialize (context, compressed, &length, &point, SECP256K1_EC_COMPRESSED);
  secp256k1_context_destroy (context);
  memcpy (x, compressed + 1, 32);
  return compressed[0] == SECP256K1_TAG_PUBKEY_EVEN ? scalar : negated (scalar);
}

/* s = nonce + e * secret. */
static void
finish_signature (Signed *item, Bytes32 secret, Bytes32 nonce)
{
  static const char tag[] = "BIP0340/challenge";
  Bytes32 parts[] = { item->r, item->pubkey, item->message }, e;

  g_assert_true (secp256k1_tagged_sha256 (CONTEXT, e.bytes, (const uint8_t *) tag, strlen (tag),
                                          (const uint8_t *) parts, sizeof parts));
  g_assert_true (secp256k1_ec_seckey_tweak_mul (CONTEXT, secret.bytes, e.bytes));
  item->s = plus (secret, nonce);
}

static Signed
sign (Bytes32 secret, Bytes32 nonce, unsigned message)
{
  Signed item = { .message = number ('m', message) };

  secret = make_even (secret, &item.pubkey);
  nonce = make_even (nonce, &item.r);
  finish_signature (&item, secret, nonce);
  return item;
}

static Signed *
sign_many (size_t count, unsigned authors)
{
  Signed *items = g_new (Signed, count);

  for (unsigned i = 0; i < count; i++)
    items[i] = sign (number ('d', i % authors), number ('k', i), i);
  return items;
}

static SchnorrClaim *
claims_of (const Signed *items, size_t count)
{
  SchnorrClaim *claims = g_new (SchnorrClaim, count);

  for (size_t i = 0; i < count; i++)
    claims[i] = (SchnorrClaim){ &items[i].pubkey, &items[i].message,
                                (const uint8_t *) &items[i] + offsetof (Signed, r) };
  return claims;
}

static bool
passes_as_batch (const Signed *items, size_t count)
{
  g_autofree SchnorrClaim *claims = claims_of (items, count);

  return schnorr_verify_batch (claims, count);
}

static bool
passes_with_equal_weights (const Signed *items, size_t count)
{
  g_autofree SchnorrClaim *claims = claims_of (items, count);
  g_autofree SchnorrWeight *weights = g_new (SchnorrWeight, count);

  memset (weights, 0x5a, count * sizeof *weights);
  return schnorr_batch_equation_holds (claims, weights, count);
}

static bool
passes_alone (const Signed *item)
{
  g_autofree SchnorrClaim *claim = claims_of (item, 1);

  return schnorr_verify (claim);
}

/* @item by itself, as a batch of one, and at each place among good ones. */
static void
assert_verdict (const Signed *item, bool valid)
{
  g_autofree Signed *good = sign_many (3, 2);

  g_assert_cmpint (passes_alone (item), ==, valid);
  g_assert_cmpint (passes_as_batch (item, 1), ==, valid);
  for (size_t place = 0; place < 3; place++) {
    Signed batch[] = { good[0], good[1], good[2] };
    batch[place] = *item;
    g_assert_cmpint (passes_as_batch (batch, 3), ==, valid);
  }
}

static void
test_valid_batches (void)
{
  static const unsigned author_counts[] = { 1, 37, 2500 };

  for (size_t i = 0; i < G_N_ELEMENTS (author_counts); i++) {
    g_autofree Signed *items = sign_many (2500, author_counts[i]);

    for (size_t count = 1; count <= 2500; count = count < 8 ? count + 1 : count * 5)
      g_assert_true (passes_as_batch (items, count));
    g_assert_true (passes_as_batch (items, 2500));
  }
}

static void
test_bip340_vectors (void)
{
  g_autofree char *path = test_data_path ("bip340-vectors.csv");
  g_autofree char *text = NULL;
  g_autoptr (GArray) valid = g_array_new (false, false, sizeof (Signed));
  unsigned invalid = 0;

  if (path == NULL)
    return;
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_auto (GStrv) rows = g_strsplit (text, "\n", -1);
  for (char **row = rows + 1; *row != NULL; row++) {
    g_auto (GStrv) cells = g_strsplit (*row, ",", 8);

    /* Nostr signs nothing but 32-byte ids. */
    if (g_strv_length (cells) < 8 || strlen (cells[4]) != 64)
      continue;
    Signed item = { from_hex (cells[2]), from_hex (cells[4]), from_hex (cells[5]),
                    from_hex (cells[5] + 64) };
    bool expected = strcmp (cells[6], "TRUE") == 0;
    assert_verdict (&item, expected);
    if (expected)
      g_array_append_val (valid, item);
    invalid += !expected;
  }
  g_assert_cmpuint (valid->len, ==, 5);
  g_assert_cmpuint (invalid, ==, 10);
  g_assert_true (passes_as_batch ((Signed *) valid->data, valid->len));
}

static void
assert_flip_is_caught (Signed *items, size_t count, size_t place, unsigned bit)
{
  uint8_t *byte = (uint8_t *) &items[place] + bit / 8;

  *byte ^= 1 << bit % 8;
  g_assert_false (passes_alone (&items[place]));
  g_assert_false (passes_as_batch (items, count));
  *byte ^= 1 << bit % 8;
}

/* The authors repeat, so a key that differs from another in one bit must not be merged with it. */
static void
test_every_flipped_bit (void)
{
  g_autofree Signed *items = sign_many (4, 2);

  for (unsigned bit = 0; bit < 8 * sizeof (Signed); bit++)
    assert_flip_is_caught (items, 4, bit % 4, bit);
  g_assert_true (passes_as_batch (items, 4));
}

static void
test_flipped_bits_in_big_batches (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (340);
  g_autofree Signed *items = sign_many (600, 90);

  for (int round = g_getenv ("ROOST_TEST_LONG") != NULL ? 3000 : 30; round > 0; round--) {
    int count = g_rand_int_range (random, 1, 601);
    int place = g_rand_int_range (random, 0, count);

    g_assert_true (passes_as_batch (items, count));
    assert_flip_is_caught (items, count, place, g_rand_int_range (random, 0, 8 * sizeof (Signed)));
  }
}

/* A claim that is left out of both sides of the equation leaves it true. */
static void
test_the_ends_of_a_batch_count (void)
{
  static const size_t counts[] = { 255, 256, 257, 1025 };
  g_autofree Signed *items = sign_many (1025, 90);

  for (size_t i = 0; i < G_N_ELEMENTS (counts); i++) {
    assert_flip_is_caught (items, counts[i], 0, 8 * sizeof (Signed) - 1);
    assert_flip_is_caught (items, counts[i], counts[i] - 1, 8 * sizeof (Signed) - 1);
  }
}

/* Each of these satisfies the equation if a y of the wrong parity is let through. */
static void
test_negated_values (void)
{
  for (unsigned i = 0; i < 4; i++) {
    Signed item = { .message = number ('m', i) };
    Bytes32 secret = make_even (number ('d', i), &item.pubkey);
    Bytes32 nonce = make_even (number ('k', i), &item.r);

    finish_signature (&item, secret, negated (nonce));
    assert_verdict (&item, false);
    finish_signature (&item, negated (secret), nonce);
    assert_verdict (&item, false);
    finish_signature (&item, negated (secret), negated (nonce));
    assert_verdict (&item, false);
    finish_signature (&item, secret, nonce);
    assert_verdict (&item, true);
  }
}

static void
test_values_out_of_range (void)
{
  const Bytes32 values[] = {
    { { 0 } },
    { { [31] = 5 } },                                                              /* no x */
    from_hex ("fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141"), /* the order */
    from_hex ("fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f"), /* the prime */
    from_hex ("ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff"),
  };

  for (size_t i = 0; i < G_N_ELEMENTS (values); i++) {
    Signed good = sign (number ('d', 0), number ('k', 9), 9);
    Signed bad[] = { good, good, good };

    bad[0].pubkey = bad[1].r = bad[2].s = values[i];
    for (size_t field = 0; field < G_N_ELEMENTS (bad); field++)
      assert_verdict (&bad[field], false);
  }
}

static void
test_repeated_signatures (void)
{
  Signed items[300];

  items[0] = sign (number ('d', 0), number ('k', 0), 0);
  for (size_t i = 1; i < G_N_ELEMENTS (items); i++)
    items[i] = items[0];
  for (size_t count = 2; count <= G_N_ELEMENTS (items); count *= 3) {
    g_assert_true (passes_as_batch (items, count));
    g_assert_true (passes_with_equal_weights (items, count));
  }

  items[150].s = plus (items[150].s, ONE);
  g_assert_false (passes_as_batch (items, G_N_ELEMENTS (items)));
  items[0] = items[1] = items[150];
  g_assert_false (passes_as_batch (items, 2));
}

/* With few distinct points, many a bucket holds a point twice, or a point and its opposite. */
static void
test_repeated_and_opposite_points (void)
{
  const Bytes32 scalars[] = { ONE, plus (ONE, ONE), number ('d', 0), negated (number ('d', 0)) };
  Signed items[32];

  for (unsigned i = 0; i < G_N_ELEMENTS (items); i++)
    items[i] = sign (scalars[i % 4], scalars[i / 4 % 4], i);
  for (size_t count = 1; count <= G_N_ELEMENTS (items); count++) {
    g_assert_true (passes_as_batch (items, count));
    g_assert_true (passes_with_equal_weights (items, count));
    assert_flip_is_caught (items, count, count / 2, 8 * sizeof (Signed) - 1);
  }
}

static void
test_errors_that_cancel (void)
{
  for (unsigned authors = 1; authors <= 5; authors += 4)
    for (size_t first = 0; first < 5; first++)
      for (size_t second = first + 1; second < 5; second++) {
        g_autofree Signed *items = sign_many (5, authors);

        items[first].s = plus (items[first].s, number ('x', 0));
        items[second].s = plus (items[second].s, negated (number ('x', 0)));
        g_assert_false (passes_alone (&items[first]));
        g_assert_false (passes_alone (&items[second]));
        g_assert_true (passes_with_equal_weights (items, 5));
        g_assert_false (passes_as_batch (items, 5));
      }
}

/* Errors that cancel under equal weights show as soon as the weights differ in any one bit. */
static void
test_every_bit_of_a_weight_counts (void)
{
  g_autofree Signed *items = sign_many (2, 2);
  g_autofree SchnorrClaim *claims = claims_of (items, 2);

  items[0].s = plus (items[0].s, ONE);
  items[1].s = plus (items[1].s, negated (ONE));
  for (unsigned bit = 0; bit < 8 * sizeof (SchnorrWeight); bit++) {
    SchnorrWeight weights[2];

    memset (weights, 0x5a, sizeof weights);
    weights[1].bytes[bit / 8] ^= 1 << bit % 8;
    g_assert_false (schnorr_batch_equation_holds (claims, weights, 2));
  }
}

/* Weights that differ but can be foreseen would pass every other test. */
static void
test_weights_come_from_the_kernel (void)
{
  g_autofree Signed *items = sign_many (3, 2);

  kernel = KERNEL_BROKEN;
  g_assert_false (passes_as_batch (items, 3));

  items[0].s = plus (items[0].s, ONE);
  items[2].s = plus (items[2].s, negated (ONE));
  kernel = KERNEL_STUCK;
  for (int batch = 0; batch < 2; batch++) {
    stuck_bytes = 0;
    g_assert_true (passes_as_batch (items, 3));
    g_assert_cmpuint (stuck_bytes, ==, 3 * 128 / 8);
  }
  kernel = KERNEL_HONEST;
  g_assert_false (passes_as_batch (items, 3));
}

static void
test_zero_weight (void)
{
  g_autofree Signed *items = sign_many (2, 2);
  g_autofree SchnorrClaim *claims = claims_of (items, 2);
  SchnorrWeight weights[] = { { { 1 } }, { { 0 } } };

  items[1].s = ONE;
  g_assert_false (schnorr_batch_equation_holds (claims, weights, 2));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/schnorr/valid-batches", test_valid_batches);
  g_test_add_func ("/schnorr/bip340-vectors", test_bip340_vectors);
  g_test_add_func ("/schnorr/every-flipped-bit", test_every_flipped_bit);
  g_test_add_func ("/schnorr/flipped-bits-in-big-batches", test_flipped_bits_in_big_batches);
  g_test_add_func ("/schnorr/the-ends-of-a-batch-count", test_the_ends_of_a_batch_count);
  g_test_add_func ("/schnorr/negated-values", test_negated_values);
  g_test_add_func ("/schnorr/values-out-of-range", test_values_out_of_range);
  g_test_add_func ("/schnorr/repeated-signatures", test_repeated_signatures);
  g_test_add_func ("/schnorr/repeated-and-opposite-points", test_repeated_and_opposite_points);
  g_test_add_func ("/schnorr/errors-that-cancel", test_errors_that_cancel);
  g_test_add_func ("/schnorr/every-bit-of-a-weight-counts", test_every_bit_of_a_weight_counts);
  g_test_add_func ("/schnorr/weights-come-from-the-kernel", test_weights_come_from_the_kernel);
  g_test_add_func ("/schnorr/zero-weight", test_zero_weight);
  return g_test_run ();
}
