/* What state.c, which has the environment, shares with entries.c, which has what is in it. */
#pragma once

#include <lmdb.h>

#include "store/state/state.h"

/* The first byte of each LMDB key (docs/state.md). */
enum {
  STATE_KEY_SUMMARY = 'm',
  STATE_KEY_ENTRY = 'v',
  STATE_KEY_EXPIRY = 'x',
};

struct StateTxn {
  State *state;
  MDB_txn *lmdb; /* NULL when reading a state that does not exist yet, and after the commit */
  MDB_dbi table;
  int64_t now;
  uint64_t revision;
  bool announced;
  bool unmarked; /* the state has no summary yet */
};

/* Turns the result of an LMDB call into an error. */
bool state_check (int result, GError **error);

#define state_fail_damaged(error)                                                                  \
  roost_fail (error, ROOST_ERROR_IO,                                                               \
              "the user state is damaged; restore the store's `state` folder from a backup, or "   \
              "move it away")

/* Frees the space of some entries that have expired. Each write does a little of this. */
bool state_txn_drop_expired (StateTxn *txn, GError **error);
