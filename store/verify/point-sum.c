/* Scalars are cut into windows of a few bits, each read as a signed digit. Within a window, the
 * points that have the same digit are added into one bucket, so a point costs one addition a
 * window. Each bucket then joins the column of every bit that its digit has, and the columns are
 * summed from the top, doubling in between.
 *
 * A secp256k1_pubkey cannot hold the point at infinity, and ec_pubkey_combine() fails exactly when
 * that is the sum. Such a sum adds nothing, and is left out of whatever would have used it. */
#include "store/verify/point-sum.h"

#include <glib.h>

enum {
  SCALAR_BITS = 256,
  MAX_WIDTH = 13,
  COLUMNS = SCALAR_BITS + MAX_WIDTH + 1,
  INVERSION_COST =
      6, /* what each ec_pubkey_combine() costs on top of its additions, in additions */
};

typedef struct {
  const secp256k1_pubkey *point;
  secp256k1_pubkey negated;
  uint64_t rest[SCALAR_BITS / 64]; /* the bits not yet used, lowest first */
  unsigned carry;
  int digit;
} Term;

static bool
add_points (secp256k1_pubkey *out, const secp256k1_pubkey *const *points, size_t count)
{
  if (count == 1)
    *out = *points[0];
  return count == 1 ||
         (count > 0 && secp256k1_ec_pubkey_combine (secp256k1_context_static, out, points, count));
}

static void
term_init (Term *term, const PointTerm *from)
{
  *term = (Term){ .point = &from->point, .negated = from->point };
  if (!secp256k1_ec_pubkey_negate (secp256k1_context_static, &term->negated))
    g_assert_not_reached ();
  for (size_t i = 0; i < G_N_ELEMENTS (term->rest); i++) {
    memcpy (&term->rest[i], &from->scalar.bytes[24 - 8 * i], 8);
    term->rest[i] = GUINT64_FROM_BE (term->rest[i]);
  }
}

static bool
term_is_used_up (const Term *term)
{
  return (term->rest[0] | term->rest[1] | term->rest[2] | term->rest[3] | term->carry) == 0;
}

/* Takes the lowest @width bits as a digit in (-2^(width-1), 2^(width-1)]. */
static void
term_take_digit (Term *term, unsigned width)
{
  int digit = (int) ((term->rest[0] & ((1U << width) - 1)) + term->carry);

  term->carry = digit > 1 << (width - 1);
  term->digit = term->carry ? digit - (1 << width) : digit;
  for (size_t i = 0; i < 3; i++)
    term->rest[i] = term->rest[i] >> width | term->rest[i + 1] << (64 - width);
  term->rest[3] >>= width;
}

/* The width that needs the fewest additions for each bit of @count scalars. */
static unsigned
choose_width (size_t count)
{
  unsigned best = 0;
  double best_cost = G_MAXDOUBLE;

  for (unsigned width = 2; width <= MAX_WIDTH; width++) {
    double bucket_cost = INVERSION_COST + width / 2.0;
    double cost = ((double) count + bucket_cost * (1 << (width - 1))) / width;
    if (cost < best_cost) {
      best = width;
      best_cost = cost;
    }
  }
  return best;
}

/* Adds one window to @columns, which start at its lowest bit. Returns the buckets, into which the
 * columns now point. */
static secp256k1_pubkey *
add_window (Term *const *terms, size_t count, unsigned width, GPtrArray **columns)
{
  size_t top = (size_t) 1 << (width - 1);
  secp256k1_pubkey *buckets = g_new (secp256k1_pubkey, top + 1);
  g_autofree size_t *starts = g_new0 (size_t, top + 2);
  g_autofree const secp256k1_pubkey **sorted = g_new (const secp256k1_pubkey *, count);

  /* A counting sort by the size of the digit. */
  for (size_t i = 0; i < count; i++) {
    term_take_digit (terms[i], width);
    starts[ABS (terms[i]->digit)]++;
  }
  for (size_t digit = 1; digit <= top + 1; digit++)
    starts[digit] += starts[digit - 1];
  for (size_t i = 0; i < count; i++) {
    const Term *term = terms[i];
    sorted[--starts[ABS (term->digit)]] = term->digit < 0 ? &term->negated : term->point;
  }

  for (size_t digit = 1; digit <= top; digit++) {
    if (!add_points (&buckets[digit], &sorted[starts[digit]], starts[digit + 1] - starts[digit]))
      continue;
    for (unsigned bit = 0; bit < width; bit++)
      if (digit >> bit & 1)
        g_ptr_array_add (columns[bit], &buckets[digit]);
  }
  return buckets;
}

/* Sets @out to the sum of 2^bit * column. False for infinity. */
static bool
add_columns (GPtrArray **columns, secp256k1_pubkey *out)
{
  bool finite = false;

  for (size_t bit = COLUMNS; bit-- > 0;) {
    secp256k1_pubkey above;
    if (finite) {
      above = *out;
      g_ptr_array_add (columns[bit], &above);
      g_ptr_array_add (columns[bit], &above);
    }
    finite = add_points (out, (const secp256k1_pubkey **) columns[bit]->pdata, columns[bit]->len);
  }
  return finite;
}

bool
point_sum (const PointTerm *terms, size_t count, secp256k1_pubkey *out)
{
  g_autofree Term *storage = g_new (Term, count);
  g_autofree Term **active = g_new (Term *, count);
  g_autoptr (GPtrArray) buckets = g_ptr_array_new_with_free_func (g_free);
  GPtrArray *columns[COLUMNS];

  for (size_t i = 0; i < count; i++) {
    term_init (&storage[i], &terms[i]);
    active[i] = &storage[i];
  }
  for (size_t bit = 0; bit < COLUMNS; bit++)
    columns[bit] = g_ptr_array_new ();

  /* Short scalars drop out early, and the windows narrow to suit those that are left. */
  for (size_t bit = 0; count > 0;) {
    unsigned width = choose_width (count);
    size_t kept = 0;

    g_ptr_array_add (buckets, add_window (active, count, width, &columns[bit]));
    bit += width;
    for (size_t i = 0; i < count; i++)
      if (!term_is_used_up (active[i]))
        active[kept++] = active[i];
    count = kept;
  }

  bool finite = add_columns (columns, out);
  for (size_t bit = 0; bit < COLUMNS; bit++)
    g_ptr_array_unref (columns[bit]);
  return finite;
}
