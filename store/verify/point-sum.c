/* Scalars are cut into windows of a few bits, each read as a signed digit. Within a window, the
 * points that have the same digit are added into one bucket, so a point costs one addition a
 * window. The buckets must in turn be multiplied by their digits: they are gathered again by each
 * half of the digit, and each of those few sums joins the column of every bit that its half has.
 * Last, the columns are summed from the top, doubling in between.
 *
 * A secp256k1_pubkey cannot hold the point at infinity, and ec_pubkey_combine() fails exactly when
 * that is the sum. Such a sum adds nothing, and is left out of whatever would have used it. */
#include "store/verify/point-sum.h"

#include <glib.h>

enum {
  SCALAR_BITS = 256,
  MAX_WIDTH = 12,
  COLUMNS = SCALAR_BITS + MAX_WIDTH + 1,
  BUCKET_COST = 8, /* in additions: two, and the inversion that ends each ec_pubkey_combine() */
};

typedef struct {
  const secp256k1_pubkey *point;
  secp256k1_pubkey negated;
  uint64_t rest[SCALAR_BITS / 64]; /* the bits not yet used, lowest first */
  unsigned carry;
} Term;

typedef struct {
  const secp256k1_pubkey *point;
  unsigned factor;
} Multiple;

typedef struct {
  GPtrArray *columns[COLUMNS]; /* the points that count 2^index times */
  GPtrArray *storage;          /* owns what they point into */
} Columns;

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
static Multiple
term_take_digit (Term *term, unsigned width)
{
  unsigned digit = (term->rest[0] & ((1U << width) - 1)) + term->carry;

  for (size_t i = 0; i < 3; i++)
    term->rest[i] = term->rest[i] >> width | term->rest[i + 1] << (64 - width);
  term->rest[3] >>= width;
  term->carry = digit > 1U << (width - 1);
  return term->carry ? (Multiple){ &term->negated, (1U << width) - digit }
                     : (Multiple){ term->point, digit };
}

/* The width that needs the fewest additions for each bit of @count scalars. */
static unsigned
choose_width (size_t count)
{
  unsigned best = 0;
  double best_cost = G_MAXDOUBLE;

  for (unsigned width = 2; width <= MAX_WIDTH; width++) {
    double cost = ((double) count + BUCKET_COST * (1 << (width - 1))) / width;
    if (cost < best_cost) {
      best = width;
      best_cost = cost;
    }
  }
  return best;
}

/* Rewrites @multiples with the same sum, but with each factor from 1 to @top at most once. Returns
 * how many are left. */
static size_t
gather (Multiple *multiples, size_t count, unsigned top, GPtrArray *storage)
{
  secp256k1_pubkey *buckets = g_new (secp256k1_pubkey, top + 1);
  g_autofree size_t *starts = g_new0 (size_t, top + 2);
  g_autofree const secp256k1_pubkey **sorted = g_new0 (const secp256k1_pubkey *, count);
  size_t kept = 0, fetched = 0;

  /* A counting sort. */
  for (size_t i = 0; i < count; i++)
    starts[multiples[i].factor]++;
  for (unsigned factor = 1; factor <= top + 1; factor++)
    starts[factor] += starts[factor - 1];
  for (size_t i = 0; i < count; i++)
    sorted[--starts[multiples[i].factor]] = multiples[i].point;

  for (unsigned factor = 1; factor <= top; factor++) {
    size_t start = starts[factor], end = starts[factor + 1];

    for (; fetched < end; fetched++) {
      __builtin_prefetch (sorted[fetched]);
      __builtin_prefetch ((const char *) sorted[fetched] + 63);
    }
    if (add_points (&buckets[factor], &sorted[start], end - start))
      multiples[kept++] = (Multiple){ &buckets[factor], factor };
  }
  g_ptr_array_add (storage, buckets);
  return kept;
}

/* Adds the @buckets to the columns from @bit up, each times @width bits of its factor from @shift.
 */
static void
add_half (Columns *sum, size_t bit, const Multiple *buckets, size_t count, unsigned shift,
          unsigned width)
{
  g_autofree Multiple *halves = g_new (Multiple, count);
  unsigned mask = (1U << width) - 1;

  for (size_t i = 0; i < count; i++)
    halves[i] = (Multiple){ buckets[i].point, buckets[i].factor >> shift & mask };
  count = gather (halves, count, mask, sum->storage);
  for (size_t i = 0; i < count; i++)
    for (unsigned place = 0; place < width; place++)
      if (halves[i].factor >> place & 1)
        g_ptr_array_add (sum->columns[bit + shift + place], (void *) halves[i].point);
}

static void
add_window (Columns *sum, size_t bit, unsigned width, Term *const *terms, size_t count)
{
  g_autofree Multiple *multiples = g_new (Multiple, count);
  unsigned low = width / 2;

  for (size_t i = 0; i < count; i++)
    multiples[i] = term_take_digit (terms[i], width);
  count = gather (multiples, count, 1U << (width - 1), sum->storage);
  add_half (sum, bit, multiples, count, 0, low);
  add_half (sum, bit, multiples, count, low, width - low);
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
  g_autofree Term *all = g_new (Term, count);
  g_autofree Term **active = g_new (Term *, count);
  Columns sum = { .storage = g_ptr_array_new_with_free_func (g_free) };

  for (size_t i = 0; i < count; i++) {
    term_init (&all[i], &terms[i]);
    active[i] = &all[i];
  }
  for (size_t bit = 0; bit < COLUMNS; bit++)
    sum.columns[bit] = g_ptr_array_new ();

  /* Short scalars drop out early, and the windows narrow to suit those that are left. */
  for (size_t bit = 0; count > 0;) {
    unsigned width = choose_width (count);
    size_t kept = 0;

    add_window (&sum, bit, width, active, count);
    bit += width;
    for (size_t i = 0; i < count; i++)
      if (!term_is_used_up (active[i]))
        active[kept++] = active[i];
    count = kept;
  }

  bool finite = add_columns (sum.columns, out);
  for (size_t bit = 0; bit < COLUMNS; bit++)
    g_ptr_array_unref (sum.columns[bit]);
  g_ptr_array_unref (sum.storage);
  return finite;
}
