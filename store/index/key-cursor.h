/* Walking the keys that share a prefix, in any index.
 *
 * A cursor is a window on one page of keys. It holds no LMDB cursor and needs no freeing, so a
 * query may have thousands. It is valid until the indexes change or the transaction ends. */
#pragma once

#include "store/index/index.h"

typedef struct {
  const uint8_t *key; /* the current one, unless it equals `end` */
  const uint8_t *end;
  uint8_t table; /* KeyTable */
  uint8_t width;
  uint8_t prefix_width;
  bool is_last_window;
} KeyCursor;

/* Moves to the first key not below @from, among those that agree with it in every field before
 * @varying. False if there is none: `key` is then the first key past the prefix, or NULL. */
bool key_cursor_seek (KeyCursor *cursor, IndexTxn *txn, KeyTable table, const KeyFields *from,
                      KeyField varying);

/* Moves past the end of the window. False at the end of the prefix. */
bool key_cursor_next_window (KeyCursor *cursor, IndexTxn *txn);

static inline bool
key_cursor_next (KeyCursor *cursor, IndexTxn *txn)
{
  cursor->key += cursor->width;
  return cursor->key != cursor->end || key_cursor_next_window (cursor, txn);
}

static inline uint64_t
key_cursor_get (const KeyCursor *cursor, KeyField field)
{
  return key_decode (cursor->key, key_table_span (cursor->table, field));
}
