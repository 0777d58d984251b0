/* point_sum() against multiplying each point by itself. */
#include "store/verify/point-sum.h"
#include "store/verify/sha256.h"
#include "tests/support/support.h"

#define CONTEXT secp256k1_context_static

static PointTerm
make_term (unsigned number, size_t scalar_bytes)
{
  uint8_t compressed[33] = { SECP256K1_TAG_PUBKEY_EVEN + number % 2 };
  PointTerm term = { .scalar = sha256 (&number, sizeof number) };

  memcpy (compressed + 1, test_pubkey (number % 61), 32);
  g_assert_true (secp256k1_ec_pubkey_parse (CONTEXT, &term.point, compressed, sizeof compressed));
  memset (term.scalar.bytes, 0, 32 - scalar_bytes);
  return term;
}

static PointTerm
opposite (PointTerm term)
{
  g_assert_true (secp256k1_ec_pubkey_negate (CONTEXT, &term.point));
  return term;
}

static void
assert_plain_sum (const PointTerm *terms, size_t count)
{
  g_autofree secp256k1_pubkey *products = g_new (secp256k1_pubkey, count);
  g_autofree const secp256k1_pubkey **nonzero = g_new (const secp256k1_pubkey *, count);
  size_t nonzero_count = 0;
  secp256k1_pubkey expected, actual;

  for (size_t i = 0; i < count; i++) {
    products[i] = terms[i].point;
    if (secp256k1_ec_pubkey_tweak_mul (CONTEXT, &products[i], terms[i].scalar.bytes))
      nonzero[nonzero_count++] = &products[i];
  }
  g_assert_true (secp256k1_ec_pubkey_combine (CONTEXT, &expected, nonzero, nonzero_count));
  g_assert_true (point_sum (terms, count, &actual));
  g_assert_cmpint (secp256k1_ec_pubkey_cmp (CONTEXT, &actual, &expected), ==, 0);
}

/* Each size has another width of window. */
static void
test_sizes (void)
{
  size_t largest = g_getenv ("ROOST_TEST_LONG") != NULL ? 200000 : 3000;

  for (size_t count = 1; count < largest; count = 2 * count + 1) {
    g_autofree PointTerm *terms = g_new (PointTerm, count);

    for (unsigned i = 0; i < count; i++)
      terms[i] = make_term (i, i % 3 == 0 ? 32 : i % 33);
    assert_plain_sum (terms, count);
  }
}

/* The widths of the biggest batches. With one point and short scalars, the sum is quickly known. */
static void
test_wide_windows (void)
{
  const PointTerm first = make_term (1, 0);

  for (size_t count = 10000; count <= 80000; count *= 2) {
    g_autofree PointTerm *terms = g_new (PointTerm, count);
    PointTerm total = first;
    uint64_t sum = 0;
    secp256k1_pubkey actual;

    for (size_t i = 0; i < count; i++) {
      uint32_t scalar = (uint32_t) (i * 2654435761U) >> 9;
      terms[i] = first;
      memcpy (terms[i].scalar.bytes + 28, &(uint32_t){ GUINT32_TO_BE (scalar) }, 4);
      sum += scalar;
    }
    memcpy (total.scalar.bytes + 24, &(uint64_t){ GUINT64_TO_BE (sum) }, 8);
    g_assert_true (secp256k1_ec_pubkey_tweak_mul (CONTEXT, &total.point, total.scalar.bytes));
    g_assert_true (point_sum (terms, count, &actual));
    g_assert_cmpint (secp256k1_ec_pubkey_cmp (CONTEXT, &actual, &total.point), ==, 0);
  }
}

static void
test_single_bits_and_carries (void)
{
  for (unsigned bit = 0; bit < 256; bit++) {
    PointTerm terms[] = { make_term (1, 0), make_term (2, 0) };

    terms[0].scalar.bytes[31 - bit / 8] = 1 << bit % 8;
    /* A run of ones, up to the very top but for the bit that keeps it below the group order. */
    memset (terms[1].scalar.bytes + 31 - bit / 8, 0xff, bit / 8 + 1);
    terms[1].scalar.bytes[14] &= 0xfe;
    assert_plain_sum (terms, G_N_ELEMENTS (terms));
  }
}

static void
test_repeated_points (void)
{
  PointTerm terms[64];

  for (size_t i = 0; i < G_N_ELEMENTS (terms); i++)
    terms[i] = make_term (7, 32);
  assert_plain_sum (terms, G_N_ELEMENTS (terms));
}

/* Whole buckets sum to infinity here, and the rest must still count. */
static void
test_opposite_points (void)
{
  PointTerm terms[] = { make_term (1, 32), opposite (make_term (1, 32)), make_term (2, 9) };
  secp256k1_pubkey sum;

  assert_plain_sum (terms, 3);
  g_assert_false (point_sum (terms, 2, &sum));
}

/* 2^255 * P - 2^254 * 2P: the running total reaches infinity on its way down. */
static void
test_infinity_between_columns (void)
{
  static const Bytes32 two = { { [31] = 2 } };
  PointTerm terms[] = { make_term (1, 0), opposite (make_term (1, 0)), make_term (2, 9) };

  terms[0].scalar.bytes[0] = 0x80;
  terms[1].scalar.bytes[0] = 0x40;
  g_assert_true (secp256k1_ec_pubkey_tweak_mul (CONTEXT, &terms[1].point, two.bytes));
  assert_plain_sum (terms, 3);
}

static void
test_nothing (void)
{
  PointTerm zero = make_term (1, 0);
  secp256k1_pubkey sum;

  g_assert_false (point_sum (&zero, 1, &sum));
  g_assert_false (point_sum (NULL, 0, &sum));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/point-sum/sizes", test_sizes);
  g_test_add_func ("/point-sum/wide-windows", test_wide_windows);
  g_test_add_func ("/point-sum/single-bits-and-carries", test_single_bits_and_carries);
  g_test_add_func ("/point-sum/repeated-points", test_repeated_points);
  g_test_add_func ("/point-sum/opposite-points", test_opposite_points);
  g_test_add_func ("/point-sum/infinity-between-columns", test_infinity_between_columns);
  g_test_add_func ("/point-sum/nothing", test_nothing);
  return g_test_run ();
}
