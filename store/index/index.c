#include "store/index/index.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/disk.h"
#include "store/log/log.h"

#define ADVICE "`roost reindex` rebuilds them"

enum {
  MOST_READERS = 512,
};

struct Index {
  MDB_env *env;
  int fd;
  bool has_lost_writes;
  MDB_dbi keys[KEY_TABLE_COUNT];
  MDB_dbi values[VALUE_TABLE_COUNT];
};

static const char *const value_table_names[VALUE_TABLE_COUNT] = { "summary", "facts", "kinds",
                                                                  "search" };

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
static const SmallRecordType summary_record = { RECORD_INDEX_SUMMARY, 1, transfer_summary };

bool
index_report_unreadable (GError **error, const char *cause)
{
  return roost_fail (error, ROOST_ERROR_BAD_INDEX, "the indexes are unreadable (%s); " ADVICE,
                     cause);
}

static bool
succeeded (int result, GError **error)
{
  switch (result) {
  case MDB_SUCCESS:
    return true;
  case MDB_MAP_FULL:
  case MDB_MAP_RESIZED:
    return roost_fail (error, ROOST_ERROR_NO_SPACE,
                       "the indexes have reached their largest size; raise ROOST_RESERVE_GIB");
  case MDB_READERS_FULL:
    return roost_fail (error, ROOST_ERROR_LIMIT, "over %d reads are under way", MOST_READERS);
  default:
    return result > 0 ? roost_fail_errno (error, result, "cannot use the indexes")
                      : index_report_unreadable (error, mdb_strerror (result));
  }
}

/* The size of the file if every page that LMDB has given out were written. */
uint64_t
index_get_size (Index *index)
{
  MDB_envinfo info;
  MDB_stat stat;
  mdb_env_info (index->env, &info);
  mdb_env_stat (index->env, &stat);
  return ((uint64_t) info.me_last_pgno + 1) * stat.ms_psize;
}

static bool
file_is_short (Index *index)
{
  uint64_t size = index_get_size (index);
  struct stat file;
  return fstat (index->fd, &file) == 0 && (uint64_t) file.st_size < size;
}

static bool
open_environment (Index *index, const char *path, unsigned flags, GError **error)
{
  /* Losing the last commit is harmless, since the log is replayed: hence MDB_NOMETASYNC. */
  flags |= MDB_NOSUBDIR | MDB_NOTLS | MDB_NOMETASYNC;
  g_autofree char *lock_path = g_strconcat (path, "-lock", NULL);
  return disk_prepare_lmdb_lock (lock_path, MOST_READERS, error) &&
         succeeded (mdb_env_create (&index->env), error) &&
         succeeded (mdb_env_set_maxdbs (index->env, KEY_TABLE_COUNT + VALUE_TABLE_COUNT), error) &&
         succeeded (mdb_env_set_maxreaders (index->env, MOST_READERS), error) &&
         succeeded (mdb_env_set_mapsize (index->env, disk_map_size ()), error) &&
         succeeded (mdb_env_open (index->env, path, flags, 0600), error) &&
         succeeded (mdb_env_get_fd (index->env, &index->fd), error) &&
         /* LMDB lets child processes inherit this descriptor. */
         succeeded (fcntl (index->fd, F_SETFD, FD_CLOEXEC) == 0 ? 0 : errno, error);
}

static bool
open_value_table (IndexTxn *txn, ValueTable table, unsigned flags, GError **error)
{
  return succeeded (
      mdb_dbi_open (txn->lmdb, value_table_names[table], flags, &txn->index->values[table]), error);
}

/* The order of memcmp(), which is LMDB's own, but nearly always settled by one comparison. */
static int
compare_keys (const MDB_val *a, const MDB_val *b)
{
  size_t common = MIN (a->mv_size, b->mv_size);
  for (uint8_t at = 0; at + sizeof (uint64_t) <= common; at += sizeof (uint64_t)) {
    uint64_t one = key_decode (a->mv_data, (KeySpan){ at, sizeof one });
    uint64_t other = key_decode (b->mv_data, (KeySpan){ at, sizeof other });
    if (one != other)
      return one < other ? -1 : 1;
  }
  int order = memcmp (a->mv_data, b->mv_data, common);
  return order != 0 ? order : (a->mv_size > b->mv_size) - (a->mv_size < b->mv_size);
}

static bool
open_key_table (IndexTxn *txn, KeyTable table, unsigned flags, GError **error)
{
  MDB_dbi *dbi = &txn->index->keys[table];
  flags |= MDB_DUPSORT | MDB_DUPFIXED;
  return succeeded (mdb_dbi_open (txn->lmdb, key_table_name (table), flags, dbi), error) &&
         succeeded (mdb_set_dupsort (txn->lmdb, *dbi, compare_keys), error);
}

static bool
open_tables (IndexTxn *txn, unsigned flags, GError **error)
{
  for (ValueTable table = 0; table < VALUE_TABLE_COUNT; table++)
    if (!open_value_table (txn, table, flags, error))
      return false;
  for (KeyTable table = 0; table < KEY_TABLE_COUNT; table++)
    if (!open_key_table (txn, table, flags, error))
      return false;
  return true;
}

Index *
index_create (const char *path, uint64_t salt, GError **error)
{
  g_autoptr (Index) index = g_new0 (Index, 1);
  g_auto (IndexTxn) txn = { 0 };
  if (!open_environment (index, path, 0, error) || !index_begin_write (index, &txn, error) ||
      !open_tables (&txn, MDB_CREATE, error))
    return NULL;

  index_txn_put_summary (&txn, &(IndexSummary){ .salt = salt,
                                                .log_length = LOG_FIRST_OFFSET,
                                                .log_synced = LOG_FIRST_OFFSET });
  return index_txn_commit (&txn, error) ? g_steal_pointer (&index) : NULL;
}

static bool
open_existing (Index *index, const char *path, bool writable, GError **error)
{
  struct stat file;
  if (stat (path, &file) != 0 ? errno == ENOENT : file.st_size == 0)
    return roost_fail (error, ROOST_ERROR_BAD_INDEX, "the indexes are missing; " ADVICE);
  if (!open_environment (index, path, writable ? 0 : MDB_RDONLY, error))
    return false;
  /* Reading a page that was cut off would raise SIGBUS. */
  if (file_is_short (index))
    return index_report_unreadable (error, "their file is cut short");

  /* The version is read first, as newer indexes may have other tables. Handles last only if the
   * transaction that opened them commits. */
  g_auto (IndexTxn) txn = { 0 };
  IndexSummary summary;
  return index_begin_read (index, &txn, error) &&
         open_value_table (&txn, VALUES_SUMMARY, 0, error) &&
         index_txn_get_summary (&txn, &summary, error) && open_tables (&txn, 0, error) &&
         succeeded (mdb_txn_commit (g_steal_pointer (&txn.lmdb)), error);
}

Index *
index_open (const char *path, bool writable, GError **error)
{
  g_autoptr (Index) index = g_new0 (Index, 1);
  return open_existing (index, path, writable, error) ? g_steal_pointer (&index) : NULL;
}

void
index_free (Index *index)
{
  g_clear_pointer (&index->env, mdb_env_close);
  g_free (index);
}

bool
index_sync (Index *index, GError **error)
{
  return succeeded (mdb_env_sync (index->env, true), error);
}

void
index_clear_stale_readers (Index *index)
{
  mdb_reader_check (index->env, NULL);
}

bool
index_begin_read (Index *index, IndexTxn *txn, GError **error)
{
  txn->index = index;
  int result = mdb_txn_begin (index->env, NULL, MDB_RDONLY, &txn->lmdb);
  if (result == MDB_READERS_FULL) {
    index_clear_stale_readers (index);
    result = mdb_txn_begin (index->env, NULL, MDB_RDONLY, &txn->lmdb);
  }
  return succeeded (result, error);
}

bool
index_begin_write (Index *index, IndexTxn *txn, GError **error)
{
  txn->index = index;
  if (index->has_lost_writes)
    return index_report_unreadable (error, "a write to them failed");
  index_clear_stale_readers (index);
  return succeeded (mdb_txn_begin (index->env, NULL, 0, &txn->lmdb), error);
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
  int result = mdb_txn_commit (g_steal_pointer (&txn->lmdb));
  if (result == EIO)
    result = disk_explain_lmdb_eio (index->fd);

  /* A failed sync may have lost the previous commit's meta page, and later commits would overwrite
   * what the one before it points to. */
  index->has_lost_writes = result == EIO;

  /* LMDB leaves unwritten the pages that it freed again, which would look like a cut file. */
  if (result == MDB_SUCCESS && file_is_short (index) &&
      ftruncate (index->fd, (off_t) index_get_size (index)) != 0)
    g_debug ("cannot extend the indexes: %s", g_strerror (errno));

  return result > 0 ? roost_fail_errno (error, result, "cannot write the indexes")
                    : succeeded (result, error);
}

void
index_txn_clear (IndexTxn *txn)
{
  close_cursors (txn);
  g_clear_pointer (&txn->lmdb, mdb_txn_abort);
  g_clear_error (&txn->failure);
}

bool
index_txn_check (const IndexTxn *txn, GError **error)
{
  if (txn->failure == NULL)
    return true;
  g_propagate_error (error, g_error_copy (txn->failure));
  return false;
}

bool
index_txn_note (IndexTxn *txn, int result)
{
  return result != MDB_NOTFOUND && result != MDB_KEYEXIST &&
         succeeded (result, txn->failure == NULL ? &txn->failure : NULL);
}

/* A transaction that was never begun stands for a store that does not exist yet. */
static bool
is_usable (const IndexTxn *txn)
{
  return txn->lmdb != NULL && txn->failure == NULL;
}

MDB_val
index_set_holder (void)
{
  return (MDB_val){ 1, (void *) "k" };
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

size_t
index_txn_count (IndexTxn *txn, KeyTable table)
{
  MDB_stat stat;
  return is_usable (txn) &&
                 index_txn_note (txn, mdb_stat (txn->lmdb, txn->index->keys[table], &stat))
             ? stat.ms_entries
             : 0;
}

void
index_txn_remove_key (IndexTxn *txn, KeyTable table, const uint8_t *key)
{
  /* LMDB before 0.9.27 mishandles repeated deletes through one cursor, so none is kept open. */
  g_clear_pointer (&txn->cursors[table], mdb_cursor_close);
  MDB_val holder = index_set_holder ();
  MDB_val value = { key_table_width (table), (void *) key };
  if (is_usable (txn))
    index_txn_note (txn, mdb_del (txn->lmdb, txn->index->keys[table], &holder, &value));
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

bool
index_txn_get_summary (IndexTxn *txn, IndexSummary *out, GError **error)
{
  MDB_val value;
  if (!index_txn_get (txn, VALUES_SUMMARY, index_set_holder (), &value))
    return index_txn_check (txn, error) && index_report_unreadable (error, "they have no summary");

  g_autoptr (GError) cause = NULL;
  if (small_record_read (&summary_record, value.mv_data, value.mv_size, out, &cause))
    return true;
  return cause->code == ROOST_ERROR_UNSUPPORTED ? record_refuse_newer (error)
                                                : index_report_unreadable (error, cause->message);
}

void
index_txn_put_summary (IndexTxn *txn, const IndexSummary *summary)
{
  SmallRecord record = small_record_write (&summary_record, summary);
  index_txn_put (txn, VALUES_SUMMARY, index_set_holder (), (MDB_val){ record.head.size, &record });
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
