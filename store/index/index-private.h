/* What index.c, which opens the indexes, shares with the files that read and write them. */
#pragma once

#include <stdatomic.h>

#include "store/index/index.h"

struct Index {
  MDB_env *env;
  _Atomic (MDB_txn *) spare_reader; /* one that has been reset, which is cheaper than a new one */
  bool has_lost_writes;
  MDB_dbi keys[KEY_TABLE_COUNT];
  MDB_dbi values[VALUE_TABLE_COUNT];
};

/* Turns the result of an LMDB call into an error. */
bool index_check (int result, GError **error);

/* Whether the file ends before the last page that LMDB has given out. */
bool index_file_is_short (Index *index);

/* For a set of keys; NULL once the transaction has failed. It lasts as long as the transaction. */
MDB_cursor *index_txn_get_cursor (IndexTxn *txn, KeyTable table);
