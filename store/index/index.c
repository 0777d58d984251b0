#include "store/index/index-private.h"

#include <errno.h>
#include <sys/stat.h>

#include "store/log/log.h"
#include "store/system/disk.h"
#include "store/system/environment.h"

#define ADVICE "`roost reindex` rebuilds them"

enum {
  MAX_READERS = 512,
};

static const char *const value_table_names[VALUE_TABLE_COUNT] = { "summary", "facts", "kinds",
                                                                  "search" };

bool
index_report_unreadable (GError **error, const char *cause)
{
  return roost_fail (error, ROOST_ERROR_BAD_INDEX, "the indexes are unreadable (%s); " ADVICE,
                     cause);
}

bool
index_check (int result, GError **error)
{
  switch (result) {
  case MDB_SUCCESS:
    return true;
  case MDB_MAP_FULL:
  case MDB_MAP_RESIZED:
    return roost_fail (error, ROOST_ERROR_NO_SPACE,
                       "the indexes have reached their largest size; raise ROOST_RESERVE_GIB");
  case MDB_READERS_FULL:
    return roost_fail (error, ROOST_ERROR_LIMIT, "over %d reads are under way", MAX_READERS);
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

bool
index_file_is_short (Index *index)
{
  uint64_t size = index_get_size (index);
  struct stat file;
  return fstat (environment_get_fd (index->env), &file) == 0 && (uint64_t) file.st_size < size;
}

static bool
open_environment (Index *index, const char *path, unsigned flags, GError **error)
{
  /* Losing the last commit is harmless, since the log is replayed: hence MDB_NOMETASYNC. */
  EnvironmentShape shape = { disk_map_size (), MAX_READERS, KEY_TABLE_COUNT + VALUE_TABLE_COUNT,
                             flags | MDB_NOSUBDIR | MDB_NOMETASYNC };
  g_autofree char *lock_path = g_strconcat (path, "-lock", NULL);
  return environment_prepare_lock (lock_path, MAX_READERS, error) &&
         index_check (environment_open (path, &shape, &index->env), error);
}

static bool
open_value_table (IndexTxn *txn, ValueTable table, unsigned flags, GError **error)
{
  return index_check (
      mdb_dbi_open (txn->lmdb, value_table_names[table], flags, &txn->index->values[table]), error);
}

/* LMDB's own order, but nearly always settled by one comparison. */
static int
compare_keys (const MDB_val *a, const MDB_val *b)
{
  size_t common = MIN (a->mv_size, b->mv_size);
  KeySpan start = { 0, sizeof (uint64_t) };
  if (common >= start.width && key_decode (a->mv_data, start) != key_decode (b->mv_data, start))
    return key_decode (a->mv_data, start) < key_decode (b->mv_data, start) ? -1 : 1;

  int order = memcmp (a->mv_data, b->mv_data, common);
  return order != 0 ? order : (a->mv_size > b->mv_size) - (a->mv_size < b->mv_size);
}

static bool
open_key_table (IndexTxn *txn, KeyTable table, unsigned flags, GError **error)
{
  MDB_dbi *dbi = &txn->index->keys[table];
  return index_check (mdb_dbi_open (txn->lmdb, key_table_name (table), flags, dbi), error) &&
         index_check (mdb_set_compare (txn->lmdb, *dbi, compare_keys), error);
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
  if (index_file_is_short (index))
    return index_report_unreadable (error, "their file is cut short");

  /* The version is read first, as newer indexes may have other tables. Handles last only if the
   * transaction that opened them commits. */
  g_auto (IndexTxn) txn = { 0 };
  IndexSummary summary;
  return index_begin_read (index, &txn, error) &&
         open_value_table (&txn, VALUES_SUMMARY, 0, error) &&
         index_txn_get_summary (&txn, &summary, error) && open_tables (&txn, 0, error) &&
         index_check (mdb_txn_commit (g_steal_pointer (&txn.lmdb)), error);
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
  if (index->spare_reader != NULL)
    mdb_txn_abort (index->spare_reader);
  g_clear_pointer (&index->env, mdb_env_close);
  g_free (index);
}

bool
index_sync (Index *index, GError **error)
{
  return index_check (mdb_env_sync (index->env, true), error);
}
