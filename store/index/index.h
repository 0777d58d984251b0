/* The LMDB environment that holds a generation's indexes, and transactions on it.
 *
 * A transaction remembers its first failure, as a FILE does: later reads find nothing and later
 * writes do nothing. Whoever reports a result calls index_txn_check() first. */
#pragma once

#include <lmdb.h>

#include "store/index/key.h"
#include "store/log/small-records.h"

typedef struct Index Index;

/* The ordinary LMDB tables, whose keys have values. */
typedef enum {
  VALUES_SUMMARY,
  VALUES_FACTS,
  VALUES_KINDS,
  VALUES_SEARCH, /* belongs to store/search */
  VALUE_TABLE_COUNT,
} ValueTable;

/* What a commit covers. A large commit writes its keys in several transactions and its summary in
 * the last, so keys that point past log_length may exist; they are not to be seen. */
typedef struct {
  uint64_t salt; /* of the log that is indexed */
  uint64_t log_length;
  uint64_t log_synced; /* above log_length while a commit is under way, or after one broke off */
  uint64_t events;
  uint64_t dead_bytes;
  Watermarks watermarks;
  uint8_t dead_have_keys; /* while many are being removed, or after that broke off */
} IndexSummary;

typedef struct {
  Index *index;
  MDB_txn *lmdb;
  bool only_reads;
  MDB_cursor *cursors[KEY_TABLE_COUNT];
  GError *failure;
} IndexTxn;

/* Makes the indexes of an empty log. */
Index *index_create (const char *path, uint64_t salt, GError **error);

/* ROOST_ERROR_BAD_INDEX if they are missing or unreadable. A process opens a path only once. */
Index *index_open (const char *path, bool writable, GError **error);
void index_free (Index *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Index, index_free)

/* Sets ROOST_ERROR_BAD_INDEX, and returns false. */
bool index_report_unreadable (GError **error, const char *cause);

uint64_t index_get_size (Index *index);

/* Makes the last commit survive a power loss; otherwise the one after it does that. */
bool index_sync (Index *index, GError **error);

/* @txn starts zeroed, and is cleared whether or not these succeed. Clearing rolls back. */
bool index_begin_read (Index *index, IndexTxn *txn, GError **error);
bool index_begin_write (Index *index, IndexTxn *txn, GError **error);
bool index_txn_commit (IndexTxn *txn, GError **error);
void index_txn_clear (IndexTxn *txn);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IndexTxn, index_txn_clear)

/* Whether the transaction is free of failures. */
static inline bool
index_txn_check (const IndexTxn *txn, GError **error)
{
  if (G_UNLIKELY (txn->failure != NULL))
    g_propagate_error (error, g_error_copy (txn->failure));
  return txn->failure == NULL;
}

/* Takes the result of an LMDB call. Returns whether it is success; anything but that and "not
 * found" or "already there" becomes the transaction's failure. */
bool index_txn_note (IndexTxn *txn, int result);

MDB_dbi index_txn_get_table (const IndexTxn *txn, ValueTable table);

/* False if there is none. @value may be unaligned, and lasts until the next write or the end. */
bool index_txn_get (IndexTxn *txn, ValueTable table, MDB_val key, MDB_val *value);
void index_txn_put (IndexTxn *txn, ValueTable table, MDB_val key, MDB_val value);

typedef void (*IndexValueFunc) (MDB_val key, MDB_val value, void *data);
void index_txn_foreach (IndexTxn *txn, ValueTable table, IndexValueFunc func, void *data);

bool index_txn_get_summary (IndexTxn *txn, IndexSummary *out, GError **error);
void index_txn_put_summary (IndexTxn *txn, const IndexSummary *summary);

/* False if there is none. */
bool index_txn_get_fact (IndexTxn *txn, const FactSubject *subject, Fact *out);
void index_txn_put_fact (IndexTxn *txn, const Fact *fact);
