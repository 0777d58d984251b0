#include "store/index/key-cursor.h"

#include "store/index/key-block.h"

enum {
  WINDOW_AHEAD_BYTES = 20 * CACHE_LINE_BYTES,
};

/* Makes the window the whole of the first block that reaches the @length bytes of `from`. */
static bool
open_block (KeyCursor *cursor, IndexTxn *txn, size_t length, KeyBlock *block)
{
  cursor->key = cursor->end = NULL;
  cursor->is_last_window = true;
  if (!key_block_find (txn, cursor->table, (MDB_val){ length, cursor->from.bytes }, block))
    return false;

  cursor->key = block->keys;
  cursor->end = block->keys + block->count * cursor->width;
  cursor->last = block->last;
  cursor->is_last_window = memcmp (block->last, cursor->from.bytes, cursor->prefix_width) != 0;
  return true;
}

/* How many keys of the window lie below the first @length bytes of `from`. Its last is not read. */
static size_t
count_below (const KeyCursor *cursor, size_t length, bool or_equal, size_t guess)
{
  KeyList list = { cursor->key, (uint32_t) (cursor->end - cursor->key) / cursor->width - 1 };
  MDB_val from = { length, (void *) cursor->from.bytes };
  return key_list_count_below (list, cursor->width, from, or_equal, guess);
}

/* Ends the window where the prefix does. False if that leaves it empty. */
static bool
close_window (KeyCursor *cursor)
{
  if (cursor->table != KEYS_ID) /* where a prefix has one key */
    prefetch_range ((uintptr_t) cursor->key,
                    MIN ((size_t) (cursor->end - cursor->key), WINDOW_AHEAD_BYTES));
  if (cursor->is_last_window)
    cursor->end = cursor->key + count_below (cursor, cursor->prefix_width, true, 0) * cursor->width;
  return cursor->key != cursor->end;
}

void
key_cursor_aim (KeyCursor *cursor, IndexTxn *txn, KeyTable table, const KeyFields *from,
                KeyField varying)
{
  cursor->table = table;
  cursor->width = (uint8_t) key_table_width (table);
  cursor->prefix_width = key_table_span (table, varying).start;
  cursor->from = key_encode (table, from);

  cursor->guess = 0;

  KeyBlock block;
  if (!open_block (cursor, txn, cursor->width, &block))
    return;
  size_t guess = key_block_guess (txn, table, &cursor->from, &block);
  cursor->guess = (uint16_t) MIN (guess, block.count - MIN (block.count, 2));
}

bool
key_cursor_land (KeyCursor *cursor)
{
  if (cursor->key == NULL)
    return false;
  cursor->key += count_below (cursor, cursor->width, false, cursor->guess) * cursor->width;
  return close_window (cursor);
}

bool
key_cursor_next_window (KeyCursor *cursor, IndexTxn *txn)
{
  if (cursor->is_last_window)
    return false;

  /* One byte longer than the last key, it sorts between that and the next. */
  KeyBlock block;
  memcpy (cursor->from.bytes, cursor->last, cursor->width);
  return open_block (cursor, txn, cursor->width + 1U, &block) && close_window (cursor);
}
