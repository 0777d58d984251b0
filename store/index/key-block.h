/* How a set of keys is stored: as one sorted array, cut into blocks of at most a page.
 *
 * Each block is an LMDB value, under its own last key. So LMDB's tree is small enough to stay in
 * the CPU's cache, a block can be found without touching it, and a commit costs a call for each
 * block rather than for each key. */
#pragma once

#include "store/index/index.h"
#include "store/index/key-list.h"

/* Borrows from the transaction, until its next write. */
typedef struct {
  const uint8_t *keys;
  const uint8_t *last; /* LMDB's copy of the last key */
  size_t count;        /* never 0 */
} KeyBlock;

/* Finds the first block that has a key not below @from, which may be a byte longer than a key. */
bool key_block_find (IndexTxn *txn, KeyTable table, MDB_val from, KeyBlock *out);

/* Straight after key_block_find() for @from: where in @block it is likely to lie. The block is not
 * read. */
size_t key_block_guess (IndexTxn *txn, KeyTable table, const Key *from, const KeyBlock *block);

typedef enum {
  KEYS_INSERT, /* those that are not there yet */
  KEYS_REMOVE, /* those that are there */
} KeyChange;

/* Makes @change with one or more keys from the front of @list, and moves that on. Returns how many
 * blocks it wrote: a bounded number, and for a removal no more than the keys that it took. After a
 * failure of @txn, @list is empty. */
size_t key_blocks_change (IndexTxn *txn, KeyTable table, KeyChange change, KeyList *list);
