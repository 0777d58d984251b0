/* Sets of keys, through inserts and removals of every size, against a plain array of flags. */
#include "store/index/key-batch.h"
#include "store/index/key-cursor.h"
#include "tests/support/support.h"

enum {
  DIGESTS = 60,
  RANKS = 1500, /* of each digest: several blocks when they are all there */
};

typedef struct {
  GRand *random;
  Index *index;
  bool held[DIGESTS][RANKS];
} World;

static int
below (World *world, int limit)
{
  return g_rand_int_range (world->random, 0, limit);
}

/* Unevenly spread, so that guesses at a key's place go wrong. */
static KeyFields
fields_of (int digest, int rank)
{
  return (KeyFields){
    { [FIELD_DIGEST] = ((uint64_t) 1 << digest) + 1, [FIELD_RANK] = (uint64_t) rank * rank * rank }
  };
}

static void
change_some (World *world, bool insert)
{
  static const int one_in[] = { 1, 1, 2, 30, 3000 };
  int first = below (world, DIGESTS), end = first + 1 + below (world, DIGESTS - first);
  int rarity = one_in[below (world, G_N_ELEMENTS (one_in))];

  g_auto (KeyBatch) batch = { 0 };
  for (int digest = first; digest < end; digest++)
    for (int rank = 0; rank < RANKS; rank++)
      if (below (world, rarity) == 0) {
        KeyFields fields = fields_of (digest, rank);
        key_batch_add (&batch, KEYS_TAG, &fields);
        world->held[digest][rank] = insert;
      }

  g_auto (IndexTxn) txn = { 0 };
  g_assert_true (index_begin_write (world->index, &txn, NULL));
  g_assert_true (
      (insert ? key_batch_insert_event_keys : key_batch_remove_event_keys) (&batch, &txn, NULL));
  g_assert_true (index_txn_commit (&txn, NULL));
}

/* Returns how many keys it walked. */
static unsigned
compare_walk (World *world, IndexTxn *txn, int digest, int first_rank)
{
  KeyCursor cursor;
  KeyFields from = fields_of (digest, first_rank);
  bool more = key_cursor_seek (&cursor, txn, KEYS_TAG, &from, FIELD_RANK);
  unsigned walked = 0;
  for (int rank = first_rank; rank < RANKS; rank++)
    if (world->held[digest][rank]) {
      KeyFields fields = fields_of (digest, rank);
      Key expected = key_encode (KEYS_TAG, &fields);
      g_assert_true (more);
      g_assert_cmpmem (cursor.key, cursor.width, expected.bytes, key_table_width (KEYS_TAG));
      more = key_cursor_next (&cursor, txn);
      walked++;
    }
  g_assert_false (more);
  return walked;
}

static void
test_against_flags (const void *seed)
{
  g_autoptr (ScratchDir) directory = scratch_dir_new ();
  g_autofree char *path = g_build_filename (directory, "index.mdb", NULL);
  g_autoptr (Index) index = index_create (path, 1, NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (GPOINTER_TO_UINT (seed));
  g_autofree World *world = g_new0 (World, 1);
  world->random = random;
  world->index = index;

  unsigned walked = 0;
  for (int round = 0; round < 40; round++) {
    change_some (world, below (world, 5) < 3);
    g_auto (IndexTxn) txn = { 0 };
    g_assert_true (index_begin_read (index, &txn, NULL));
    for (int digest = 0; digest < DIGESTS; digest++)
      walked += compare_walk (world, &txn, digest, 0) +
                compare_walk (world, &txn, digest, below (world, RANKS + 1));
    g_assert_true (index_txn_check (&txn, NULL));
  }
  g_assert_cmpuint (walked, >, DIGESTS * RANKS);
}

static void
test_widths_are_sums (void)
{
  for (KeyTable table = 0; table < KEY_TABLE_COUNT; table++) {
    size_t sum = 0;
    for (KeyField field = 0; field < KEY_FIELD_COUNT; field++)
      sum += key_table_span (table, field).width;
    g_assert_cmpuint (key_table_width (table), ==, sum);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (unsigned seed = 1; seed <= (g_getenv ("ROOST_TEST_LONG") != NULL ? 50 : 3); seed++) {
    g_autofree char *path = g_strdup_printf ("/key-blocks/against-flags/%u", seed);
    g_test_add_data_func (path, GUINT_TO_POINTER (seed), test_against_flags);
  }
  g_test_add_func ("/key-blocks/widths-are-sums", test_widths_are_sums);
  return g_test_run ();
}
