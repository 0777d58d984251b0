#include "store/index/key-block.h"

#include "store/index/index-private.h"

enum {
  /* What fits in a page of 4 KiB behind LMDB's header. */
  MAX_BLOCK_BYTES = 4096 - 16,
  /* Neighbours that all change are cut anew as one run, which leaves them nearly full. */
  MAX_RUN_BLOCKS = 32,
};

/* The blocks that are being replaced, and the keys that they are to hold instead. */
typedef struct {
  size_t width;
  Key names[MAX_RUN_BLOCKS];
  size_t block_count;
  GByteArray *keys;
  size_t room; /* for more keys from the list */
} Run;

static bool
get_block (IndexTxn *txn, KeyTable table, MDB_val name, MDB_cursor_op operation, KeyBlock *out)
{
  MDB_cursor *cursor = index_txn_get_cursor (txn, table);
  MDB_val value;
  if (cursor == NULL || !index_txn_note (txn, mdb_cursor_get (cursor, &name, &value, operation)))
    return false;

  uint32_t width = (uint32_t) key_table_width (table), size = (uint32_t) value.mv_size;
  *out = (KeyBlock){ value.mv_data, name.mv_data, size / width };
  return (name.mv_size == width && size > 0 && size <= MAX_BLOCK_BYTES && size % width == 0) ||
         index_txn_note (txn, MDB_CORRUPTED);
}

bool
key_block_find (IndexTxn *txn, KeyTable table, MDB_val from, KeyBlock *out)
{
  if (!get_block (txn, table, from, MDB_SET_RANGE, out))
    return false;

  /* In a damaged tree, whoever steps from block to block could go round in circles. */
  size_t width = key_table_width (table);
  return memcmp (out->last, from.mv_data, width) >= (from.mv_size > width) ||
         index_txn_note (txn, MDB_CORRUPTED);
}

static double
value_at (const uint8_t *key, size_t start)
{
  return (double) key_decode (key, (KeySpan){ (uint8_t) start, sizeof (uint32_t) });
}

size_t
key_block_guess (IndexTxn *txn, KeyTable table, const Key *from, const KeyBlock *block)
{
  KeyBlock before;
  if (!get_block (txn, table, (MDB_val){ 0 }, MDB_PREV, &before))
    return 0;

  size_t width = key_table_width (table), start = 0;
  while (start + sizeof (uint32_t) < width && before.last[start] == block->last[start])
    start++;
  double low = value_at (before.last, start), high = value_at (block->last, start);
  double share = (value_at (from->bytes, start) - low) / (high - low);
  return share > 0 && share <= 1 ? (size_t) (share * (double) (block->count - 1)) : 0;
}

static bool
ends_with_last_key (const KeyBlock *block, size_t width, IndexTxn *txn)
{
  return memcmp (block->keys + (block->count - 1) * width, block->last, width) == 0 ||
         index_txn_note (txn, MDB_CORRUPTED);
}

static void
move_keys (Run *run, KeyList *from, size_t count, bool keep)
{
  if (keep && count > 0)
    g_byte_array_append (run->keys, from->keys, (unsigned) (count * run->width));
  from->keys += count * run->width;
  from->count -= count;
}

/* Adds the keys of @block to @run, as changed by those of @list that belong in it. */
static void
merge_block (Run *run, const KeyBlock *block, KeyChange change, KeyList *list)
{
  memcpy (run->names[run->block_count++].bytes, block->last, run->width);
  KeyList stored = { block->keys, block->count };
  while (stored.count > 0 && list->count > 0 && run->room > 0) {
    int order = memcmp (stored.keys, list->keys, run->width);
    if (order < 0) {
      MDB_val next = { run->width, (void *) list->keys };
      move_keys (run, &stored, key_list_count_below (stored, run->width, next, false, 0), true);
      continue;
    }
    move_keys (run, &stored, order == 0, false);
    move_keys (run, list, 1, change == KEYS_INSERT);
    run->room--;
  }
  move_keys (run, &stored, stored.count, true);
}

static void
gather_run (Run *run, IndexTxn *txn, KeyTable table, KeyChange change, KeyList *list)
{
  KeyBlock block;
  bool more = key_block_find (txn, table, (MDB_val){ run->width, (void *) list->keys }, &block) ||
              (change == KEYS_INSERT && get_block (txn, table, (MDB_val){ 0 }, MDB_LAST, &block));
  while (more && ends_with_last_key (&block, run->width, txn)) {
    merge_block (run, &block, change, list);
    if (list->count == 0 || run->room == 0 || run->block_count == MAX_RUN_BLOCKS)
      return;
    more = get_block (txn, table, (MDB_val){ 0 }, MDB_NEXT, &block);
    if (more && memcmp (list->keys, block.last, run->width) > 0)
      return;
  }
  move_keys (run, list, MIN (list->count, run->room), change == KEYS_INSERT);
}

static size_t
write_run (const Run *run, IndexTxn *txn, KeyTable table)
{
  /* Not every LMDB keeps a cursor right through the deletions of others. */
  g_clear_pointer (&txn->cursors[table], mdb_cursor_close);
  MDB_dbi blocks = txn->index->keys[table];
  for (size_t i = 0; i < run->block_count && txn->failure == NULL; i++) {
    MDB_val name = { run->width, (void *) run->names[i].bytes };
    index_txn_note (txn, mdb_del (txn->lmdb, blocks, &name, NULL));
  }

  size_t count = run->keys->len / run->width, capacity = MAX_BLOCK_BYTES / run->width;
  size_t parts = (count + capacity - 1) / capacity;
  for (size_t i = 0; i < parts && txn->failure == NULL; i++) {
    uint8_t *start = run->keys->data + count * i / parts * run->width;
    uint8_t *end = run->keys->data + count * (i + 1) / parts * run->width;
    MDB_val name = { run->width, end - run->width }, value = { (size_t) (end - start), start };
    index_txn_note (txn, mdb_put (txn->lmdb, blocks, &name, &value, 0));
  }
  return parts;
}

size_t
key_blocks_change (IndexTxn *txn, KeyTable table, KeyChange change, KeyList *list)
{
  size_t width = key_table_width (table);
  g_autoptr (GByteArray) keys = g_byte_array_sized_new (2 * MAX_BLOCK_BYTES);
  Run run = { .width = width, .keys = keys, .room = MAX_RUN_BLOCKS * (MAX_BLOCK_BYTES / width) };

  gather_run (&run, txn, table, change, list);
  size_t written = write_run (&run, txn, table);
  if (txn->failure != NULL)
    list->count = 0;
  return written;
}
