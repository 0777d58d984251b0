#include "store/index/key-batch.h"

#include "store/index/key-block.h"
#include "store/index/sort.h"

size_t key_batch_max_dirty_blocks = 2048;

void
key_batch_clear (KeyBatch *batch)
{
  for (KeyTable table = 0; table < KEY_TABLE_COUNT; table++)
    g_clear_pointer (&batch->keys[table], g_byte_array_unref);
}

static void
append_key (KeyTable table, const Key *key, void *data)
{
  KeyBatch *batch = data;
  if (batch->keys[table] == NULL)
    batch->keys[table] = g_byte_array_new ();
  g_byte_array_append (batch->keys[table], key->bytes, (unsigned) key_table_width (table));
}

void
key_batch_add (KeyBatch *batch, KeyTable table, const KeyFields *fields)
{
  Key key = key_encode (table, fields);
  append_key (table, &key, batch);
}

void
key_batch_add_event (KeyBatch *batch, const Event *event, uint64_t offset, uint64_t salt)
{
  key_foreach (event, offset, salt, append_key, batch);
}

size_t
key_batch_sort (KeyBatch *batch, KeyTable table)
{
  GByteArray *keys = batch->keys[table];
  if (keys == NULL)
    return 0;

  size_t width = key_table_width (table);
  size_t count = sort_unique_keys (keys->data, keys->len / width, width);
  g_byte_array_set_size (keys, (unsigned) (count * width));
  return count;
}

static KeyList
sorted_list (KeyBatch *batch, KeyTable table)
{
  size_t count = key_batch_sort (batch, table);
  return (KeyList){ count > 0 ? batch->keys[table]->data : NULL, count };
}

static bool
apply_event_keys (KeyBatch *batch, IndexTxn *txn, KeyChange change, GError **error)
{
  size_t dirty_blocks = 0;
  for (KeyTable table = 0; table < KEY_EVENT_TABLE_COUNT; table++) {
    for (KeyList list = sorted_list (batch, table); list.count > 0;) {
      if (dirty_blocks >= key_batch_max_dirty_blocks) {
        if (!index_txn_commit (txn, error) || !index_begin_write (txn->index, txn, error))
          return false;
        dirty_blocks = 0;
      }
      dirty_blocks += key_blocks_change (txn, table, change, &list);
    }
    g_clear_pointer (&batch->keys[table], g_byte_array_unref);
  }
  return index_txn_check (txn, error);
}

bool
key_batch_insert_event_keys (KeyBatch *batch, IndexTxn *txn, GError **error)
{
  return apply_event_keys (batch, txn, KEYS_INSERT, error);
}

bool
key_batch_remove_event_keys (KeyBatch *batch, IndexTxn *txn, GError **error)
{
  return apply_event_keys (batch, txn, KEYS_REMOVE, error);
}

bool
key_batch_fits_one_transaction (const KeyBatch *batch)
{
  size_t count = 0;
  for (KeyTable table = 0; table < KEY_EVENT_TABLE_COUNT; table++)
    count += batch->keys[table] != NULL ? batch->keys[table]->len / key_table_width (table) : 0;
  return count < key_batch_max_dirty_blocks;
}

void
key_batch_insert_other_keys (KeyBatch *batch, IndexTxn *txn)
{
  for (KeyTable table = KEY_EVENT_TABLE_COUNT; table < KEY_TABLE_COUNT; table++)
    for (KeyList list = sorted_list (batch, table); list.count > 0;)
      key_blocks_change (txn, table, KEYS_INSERT, &list);
}
