/* Walking the keys that share a prefix, in any index.
 *
 * A cursor is a window on one block of keys. It holds no LMDB cursor and needs no freeing, so a
 * query may have thousands. It is valid until the indexes change or the transaction ends. */
#pragma once

#include "store/index/index.h"
#include "store/system/prefetch.h"

/* How far from its guess a seek usually lands. */
#define KEY_GUESS_MARGIN_BYTES ((size_t) 2 * CACHE_LINE_BYTES)

typedef struct {
  const uint8_t *key; /* the current one, unless it equals `end` */
  const uint8_t *end;
  const uint8_t *last; /* of the whole block */
  Key from;
  uint16_t guess; /* while it is only aimed */
  uint8_t table;  /* KeyTable */
  uint8_t width;
  uint8_t prefix_width;
  bool is_last_window;
} KeyCursor;

/* The steps of key_cursor_seek(). Only the last waits for the keys, so whoever has many seeks to
 * make saves most of the waiting by taking each step for several cursors in turn. */
void key_cursor_aim (KeyCursor *cursor, IndexTxn *txn, KeyTable table, const KeyFields *from,
                     KeyField varying);

static inline void
key_cursor_prefetch (const KeyCursor *cursor)
{
  uintptr_t guess = (uintptr_t) cursor->key + (size_t) cursor->guess * cursor->width;
  prefetch_range (guess - KEY_GUESS_MARGIN_BYTES, 2 * KEY_GUESS_MARGIN_BYTES);
}

/* Returns what key_cursor_seek() does. */
bool key_cursor_land (KeyCursor *cursor);

/* Moves to the first key not below @from, among those that agree with it in every field before
 * @varying. False if there is none: `key` is then the first key past the prefix, or NULL. */
static inline bool
key_cursor_seek (KeyCursor *cursor, IndexTxn *txn, KeyTable table, const KeyFields *from,
                 KeyField varying)
{
  key_cursor_aim (cursor, txn, table, from, varying);
  key_cursor_prefetch (cursor);
  return key_cursor_land (cursor);
}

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
