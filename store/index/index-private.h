/* What index.c, which opens the indexes, shares with index-txn.c, which reads and writes them. */
#pragma once

#include "store/index/index.h"

struct Index {
  MDB_env *env;
  bool has_lost_writes;
  MDB_dbi keys[KEY_TABLE_COUNT];
  MDB_dbi values[VALUE_TABLE_COUNT];
};

/* Turns the result of an LMDB call into an error. */
bool index_check (int result, GError **error);

/* Whether the file ends before the last page that LMDB has given out. */
bool index_file_is_short (Index *index);
