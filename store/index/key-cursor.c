#include "store/index/key-cursor.h"

enum {
  MOST_KEYS_A_PAGE = 8192, /* of LMDB's largest, at four bytes each */
};

static bool
has_prefix (const KeyCursor *cursor, size_t position, const Key *prefix)
{
  return memcmp (cursor->key + position * cursor->width, prefix->bytes, cursor->prefix_width) == 0;
}

/* How many of the @count keys from the current one have @prefix. Most runs are short, so the search
 * gallops outwards before it halves. */
static size_t
count_with_prefix (const KeyCursor *cursor, size_t count, const Key *prefix)
{
  if (has_prefix (cursor, count - 1, prefix))
    return count;

  size_t low = 0, high = 0;
  while (has_prefix (cursor, high, prefix)) {
    low = high + 1;
    high = MIN (high * 2 + 1, count - 1);
  }
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (has_prefix (cursor, middle, prefix))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static bool
load_window (KeyCursor *cursor, IndexTxn *txn, const Key *from, size_t from_width)
{
  cursor->key = cursor->end = NULL;
  cursor->is_last_window = true;

  MDB_cursor *lmdb = index_txn_get_cursor (txn, cursor->table);
  MDB_val holder = index_set_holder ();
  MDB_val found = { from_width, (void *) from->bytes };
  if (lmdb == NULL ||
      !index_txn_note (txn, mdb_cursor_get (lmdb, &holder, &found, MDB_GET_BOTH_RANGE)))
    return false;

  /* This yields the whole page, or leaves its argument alone when the set has just one key. */
  MDB_val page = found;
  if (!index_txn_note (txn, mdb_cursor_get (lmdb, &holder, &page, MDB_GET_MULTIPLE)))
    return false;

  const uint8_t *first = found.mv_data, *page_end = (const uint8_t *) page.mv_data + page.mv_size;
  size_t on_page = (size_t) (page_end - first) / cursor->width;

  /* On a damaged page a walk could go round in circles, or off the end. */
  int least_order = from_width > cursor->width ? 1 : 0;
  if (found.mv_size != cursor->width || on_page == 0 || on_page > MOST_KEYS_A_PAGE ||
      memcmp (first, from->bytes, cursor->width) < least_order ||
      memcmp (first + (on_page - 1) * cursor->width, first, cursor->width) < 0)
    return index_txn_note (txn, MDB_CORRUPTED);

  cursor->key = first;
  size_t count = count_with_prefix (cursor, on_page, from);
  cursor->end = cursor->key + count * cursor->width;
  cursor->is_last_window = count < on_page;
  return count > 0;
}

bool
key_cursor_seek (KeyCursor *cursor, IndexTxn *txn, KeyTable table, const KeyFields *from,
                 KeyField varying)
{
  cursor->table = table;
  cursor->width = (uint8_t) key_table_width (table);
  cursor->prefix_width = key_table_span (table, varying).start;
  Key key = key_encode (table, from);
  return load_window (cursor, txn, &key, cursor->width);
}

bool
key_cursor_next_window (KeyCursor *cursor, IndexTxn *txn)
{
  if (cursor->is_last_window)
    return false;

  /* One byte longer than the last key, it sorts between that and the next. */
  Key after = { { 0 } };
  memcpy (after.bytes, cursor->end - cursor->width, cursor->width);
  return load_window (cursor, txn, &after, cursor->width + 1U);
}
