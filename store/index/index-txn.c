#include "store/index/index-private.h"

#include <errno.h>
#include <unistd.h>

#include "store/system/environment.h"

bool
index_begin_read (Index *index, IndexTxn *txn, GError **error)
{
  txn->index = index;
  txn->only_reads = true;
  txn->lmdb = atomic_exchange (&index->spare_reader, NULL);
  return index_check (txn->lmdb != NULL ? mdb_txn_renew (txn->lmdb)
                                        : environment_begin (index->env, false, &txn->lmdb),
                      error);
}

bool
index_begin_write (Index *index, IndexTxn *txn, GError **error)
{
  txn->index = index;
  txn->only_reads = false;
  if (index->has_lost_writes)
    return index_report_unreadable (error, "a write to them failed");
  return index_check (environment_begin (index->env, true, &txn->lmdb), error);
}

static void
close_cursors (IndexTxn *txn)
{
  for (KeyTable table = 0; table < KEY_TABLE_COUNT; table++)
    g_clear_pointer (&txn->cursors[table], mdb_cursor_close);
}

bool
index_txn_commit (IndexTxn *txn, GError **error)
{
  if (!index_txn_check (txn, error))
    return false;

  Index *index = txn->index;
  close_cursors (txn);
  int result = environment_commit (g_steal_pointer (&txn->lmdb));

  /* A failed sync may have lost the previous commit's meta page, and later commits would overwrite
   * what the one before it points to. */
  index->has_lost_writes = result == EIO;

  /* LMDB leaves unwritten the pages that it freed again, which would look like a cut file. */
  if (result == MDB_SUCCESS && index_file_is_short (index) &&
      ftruncate (environment_get_fd (index->env), (off_t) index_get_size (index)) != 0)
    g_debug ("cannot extend the indexes: %s", g_strerror (errno));

  return result > 0 ? roost_fail_errno (error, result, "cannot write the indexes")
                    : index_check (result, error);
}

void
index_txn_clear (IndexTxn *txn)
{
  close_cursors (txn);
  if (txn->only_reads && txn->lmdb != NULL) {
    mdb_txn_reset (txn->lmdb);
    txn->lmdb = atomic_exchange (&txn->index->spare_reader, txn->lmdb);
  }
  g_clear_pointer (&txn->lmdb, mdb_txn_abort);
  g_clear_error (&txn->failure);
}

bool
index_txn_note (IndexTxn *txn, int result)
{
  return result != MDB_NOTFOUND && result != MDB_KEYEXIST &&
         index_check (result, txn->failure == NULL ? &txn->failure : NULL);
}

/* A transaction that was never begun stands for a store that does not exist yet. */
static bool
is_usable (const IndexTxn *txn)
{
  return txn->lmdb != NULL && txn->failure == NULL;
}

MDB_cursor *
index_txn_get_cursor (IndexTxn *txn, KeyTable table)
{
  if (!is_usable (txn))
    return NULL;
  if (txn->cursors[table] == NULL)
    index_txn_note (txn,
                    mdb_cursor_open (txn->lmdb, txn->index->keys[table], &txn->cursors[table]));
  return txn->cursors[table];
}

MDB_dbi
index_txn_get_table (const IndexTxn *txn, ValueTable table)
{
  return txn->index->values[table];
}

bool
index_txn_get (IndexTxn *txn, ValueTable table, MDB_val key, MDB_val *value)
{
  return is_usable (txn) &&
         index_txn_note (txn, mdb_get (txn->lmdb, txn->index->values[table], &key, value));
}

void
index_txn_put (IndexTxn *txn, ValueTable table, MDB_val key, MDB_val value)
{
  if (is_usable (txn))
    index_txn_note (txn, mdb_put (txn->lmdb, txn->index->values[table], &key, &value, 0));
}

void
index_txn_foreach (IndexTxn *txn, ValueTable table, IndexValueFunc func, void *data)
{
  MDB_cursor *cursor;
  if (!is_usable (txn) ||
      !index_txn_note (txn, mdb_cursor_open (txn->lmdb, txn->index->values[table], &cursor)))
    return;
  for (MDB_val key, value; index_txn_note (txn, mdb_cursor_get (cursor, &key, &value, MDB_NEXT));)
    func (key, value, data);
  mdb_cursor_close (cursor);
}

static void
transfer_summary (Codec *codec, void *value)
{
  IndexSummary *summary = value;
  codec_field (codec, summary->salt);
  codec_field (codec, summary->log_length);
  codec_field (codec, summary->log_synced);
  codec_field (codec, summary->events);
  codec_field (codec, summary->dead_bytes);
  watermarks_transfer (codec, &summary->watermarks);
  codec_field (codec, summary->dead_have_keys);
}

/* Its version is that of the indexes as a whole. */
static const SmallRecordType summary_record = { RECORD_INDEX_SUMMARY, 2, transfer_summary };
static const MDB_val summary_key = { 1, (void *) "k" };

bool
index_txn_get_summary (IndexTxn *txn, IndexSummary *out, GError **error)
{
  MDB_val value;
  if (!index_txn_get (txn, VALUES_SUMMARY, summary_key, &value))
    return index_txn_check (txn, error) && index_report_unreadable (error, "they have no summary");

  g_autoptr (GError) cause = NULL;
  if (!small_record_read (&summary_record, value.mv_data, value.mv_size, out, &cause))
    return cause->code == ROOST_ERROR_UNSUPPORTED ? record_refuse_newer (error)
                                                  : index_report_unreadable (error, cause->message);

  RecordHead head;
  memcpy (&head, value.mv_data, sizeof head);
  return head.version == summary_record.version ||
         index_report_unreadable (error, "an older Roost made them");
}

void
index_txn_put_summary (IndexTxn *txn, const IndexSummary *summary)
{
  SmallRecord record = small_record_write (&summary_record, summary);
  index_txn_put (txn, VALUES_SUMMARY, summary_key, (MDB_val){ record.head.size, &record });
}

bool
index_txn_get_fact (IndexTxn *txn, const FactSubject *subject, Fact *out)
{
  MDB_val value;
  if (!index_txn_get (txn, VALUES_FACTS, (MDB_val){ sizeof *subject, (void *) subject }, &value))
    return false;
  if (value.mv_size != sizeof out->source)
    return index_txn_note (txn, MDB_CORRUPTED);

  out->subject = *subject;
  memcpy (&out->source, value.mv_data, sizeof out->source);
  return true;
}

void
index_txn_put_fact (IndexTxn *txn, const Fact *fact)
{
  index_txn_put (txn, VALUES_FACTS, (MDB_val){ sizeof fact->subject, (void *) &fact->subject },
                 (MDB_val){ sizeof fact->source, (void *) &fact->source });
}
