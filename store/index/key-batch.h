/* The keys of one commit: gathered, sorted, and written in order, so that each block is written
 * once. */
#pragma once

#include "store/index/index.h"

typedef struct {
  GByteArray *keys[KEY_TABLE_COUNT]; /* NULL where there are none */
} KeyBatch;

/* How large a transaction may grow, as LMDB keeps the memory of its largest for good. Only tests
 * change it. */
extern size_t key_batch_max_dirty_blocks;

/* A batch starts zeroed. */
void key_batch_clear (KeyBatch *batch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (KeyBatch, key_batch_clear)

void key_batch_add (KeyBatch *batch, KeyTable table, const KeyFields *fields);
void key_batch_add_event (KeyBatch *batch, const Event *event, uint64_t offset, uint64_t salt);

/* Sorts the keys of @table and drops repeats. Returns how many there are. */
size_t key_batch_sort (KeyBatch *batch, KeyTable table);

/* These add or remove the keys of events (KEYS_ID to KEYS_TAG). Whenever @txn has grown large it is
 * committed and begun again, which bounds both memory and the old pages that wait to be reused. */
bool key_batch_insert_event_keys (KeyBatch *batch, IndexTxn *txn, GError **error);
bool key_batch_remove_event_keys (KeyBatch *batch, IndexTxn *txn, GError **error);

/* Whether those are sure not to commit. */
bool key_batch_fits_one_transaction (const KeyBatch *batch);

/* Adds the other keys, all within @txn. */
void key_batch_insert_other_keys (KeyBatch *batch, IndexTxn *txn);
