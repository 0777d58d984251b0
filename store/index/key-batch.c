#include "store/index/key-batch.h"

#include "store/index/sort.h"

enum {
  /* LMDB keeps the memory of its largest transaction for good. */
  MOST_DIRTY_PAGES = 2048,
  USED_BYTES_A_PAGE = 2800, /* random insertion leaves pages about two thirds full */
};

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

static void
insert_sorted (IndexTxn *txn, KeyTable table, const uint8_t *keys, size_t count)
{
  MDB_cursor *cursor = index_txn_get_cursor (txn, table);
  if (cursor == NULL)
    return;

  size_t width = key_table_width (table);
  MDB_val holder, last;
  Key highest = { { 0 } };
  bool appending = !index_txn_note (txn, mdb_cursor_get (cursor, &holder, &last, MDB_LAST));
  if (!appending)
    memcpy (highest.bytes, last.mv_data, MIN (width, last.mv_size));

  /* Appending is quicker, and fills pages to the brim. */
  for (size_t i = 0; i < count && txn->failure == NULL; i++) {
    MDB_val key = { width, (void *) (keys + i * width) };
    holder = index_set_holder ();
    appending = appending || memcmp (key.mv_data, highest.bytes, width) > 0;
    index_txn_note (txn, mdb_cursor_put (cursor, &holder, &key, appending ? MDB_APPENDDUP : 0));
  }
}

static void
remove_sorted (IndexTxn *txn, KeyTable table, const uint8_t *keys, size_t count)
{
  size_t width = key_table_width (table);
  for (size_t i = 0; i < count; i++)
    index_txn_remove_key (txn, table, keys + i * width);
}

typedef void (*RunFunc) (IndexTxn *txn, KeyTable table, const uint8_t *keys, size_t count);

static bool
apply_event_keys (KeyBatch *batch, IndexTxn *txn, RunFunc apply, GError **error)
{
  double dirty_pages = 0;
  for (KeyTable table = 0; table < KEY_EVENT_TABLE_COUNT; table++) {
    size_t count = key_batch_sort (batch, table);
    if (count == 0)
      continue;

    /* At worst the keys spread evenly, and touch every page or one page each. */
    size_t width = key_table_width (table);
    double pages = (double) ((index_txn_count (txn, table) + count) * width) / USED_BYTES_A_PAGE;
    double pages_a_key = MIN (1, pages / (double) count);

    for (size_t done = 0; done < count;) {
      if (dirty_pages >= MOST_DIRTY_PAGES) {
        if (!index_txn_commit (txn, error) || !index_begin_write (txn->index, txn, error))
          return false;
        dirty_pages = 0;
      }
      size_t room = (size_t) ((MOST_DIRTY_PAGES - dirty_pages) / pages_a_key) + 1;
      size_t step = MIN (room, count - done);
      apply (txn, table, batch->keys[table]->data + done * width, step);
      dirty_pages += (double) step * pages_a_key;
      done += step;
    }
    g_clear_pointer (&batch->keys[table], g_byte_array_unref);
  }
  return index_txn_check (txn, error);
}

bool
key_batch_insert_event_keys (KeyBatch *batch, IndexTxn *txn, GError **error)
{
  return apply_event_keys (batch, txn, insert_sorted, error);
}

bool
key_batch_remove_event_keys (KeyBatch *batch, IndexTxn *txn, GError **error)
{
  return apply_event_keys (batch, txn, remove_sorted, error);
}

bool
key_batch_fits_one_transaction (const KeyBatch *batch)
{
  size_t count = 0;
  for (KeyTable table = 0; table < KEY_EVENT_TABLE_COUNT; table++)
    count += batch->keys[table] != NULL ? batch->keys[table]->len / key_table_width (table) : 0;
  return count < MOST_DIRTY_PAGES;
}

void
key_batch_insert_other_keys (KeyBatch *batch, IndexTxn *txn)
{
  for (KeyTable table = KEY_EVENT_TABLE_COUNT; table < KEY_TABLE_COUNT; table++) {
    size_t count = key_batch_sort (batch, table);
    if (count > 0)
      insert_sorted (txn, table, batch->keys[table]->data, count);
  }
}
