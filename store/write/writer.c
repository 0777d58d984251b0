#include "store/write/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <unistd.h>

#include "store/event/kinds.h"
#include "store/log/appender.h"
#include "store/stated-limits.h"
#include "store/system/damage-note.h"
#include "store/system/disk.h"
#include "store/system/unix-time.h"
#include "store/system/watch.h"
#include "store/write/rebuild-private.h"

#define LOCK_NAME "writer.lock"

enum {
  MAX_PENDING_KEYS = 2500000, /* bounds the memory of a commit */
};

struct StoreWriter {
  Store *store;
  int lock_fd;
  Generation *generation;
  Ledger *ledger;
  bool older_are_retired;
  StoreObserver observer;
  void *observer_data;
  int64_t fixed_time; /* 0 for the clock's */
};

static int64_t
get_time (const StoreWriter *writer)
{
  return writer->fixed_time != 0 ? writer->fixed_time : unix_time_now ();
}

static bool
is_full (const Ledger *ledger)
{
  return ledger_count_pending_keys (ledger) >= MAX_PENDING_KEYS;
}

static bool
take_lock (StoreWriter *writer, GError **error)
{
  const char *directory = store_get_directory (writer->store);
  g_autofree char *path = g_build_filename (directory, LOCK_NAME, NULL);
  writer->lock_fd = open (path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
  if (writer->lock_fd < 0)
    return roost_fail_errno (error, errno, "cannot open %s", path);
  if (flock (writer->lock_fd, LOCK_EX | LOCK_NB) == 0)
    return true;
  if (errno == EWOULDBLOCK)
    return roost_fail (error, ROOST_ERROR_BUSY,
                       "another roostd or roost is already writing to the store in %s", directory);
  return roost_fail_errno (error, errno, "cannot lock %s", path);
}

/* Takes both. */
static void
switch_to (StoreWriter *writer, Generation *generation, Ledger *ledger)
{
  g_clear_pointer (&writer->ledger, ledger_free);
  g_clear_pointer (&writer->generation, generation_unref);
  writer->generation = generation;
  writer->ledger = ledger;
  writer->older_are_retired = false;
  store_set_generation (writer->store, generation);
}

/* Until this succeeds, readers or the next start may still take an older generation for the store,
 * so nothing new may be committed. */
static bool
retire_older (StoreWriter *writer, GError **error)
{
  if (writer->older_are_retired)
    return true;
  writer->older_are_retired = generation_retire_older (writer->generation, error);
  watch_touch (store_get_directory (writer->store), WATCH_EVENTS);
  return writer->older_are_retired;
}

static bool
adopt (StoreWriter *writer, Rebuild *rebuild, uint64_t end, GError **error)
{
  if (!rebuild_complete (rebuild, end, error) ||
      !generation_publish (rebuild->target, rebuild->source->number + 1, error))
    return false;

  switch_to (writer, g_steal_pointer (&rebuild->target), g_steal_pointer (&rebuild->ledger));
  if (rebuild->mode != REBUILD_COMPACT)
    damage_note_remove (rebuild->root);
  if (rebuild->set_aside != NULL)
    g_message ("%" PRIu64 " bytes of the event log were damaged and are set aside in %s; all else "
               "was kept, and relays will be asked again for what was lost",
               rebuild->damaged_bytes, rebuild->set_aside);
  return retire_older (writer, error);
}

/* Rebuilds @source, whose log should reach @end, there and then. */
static bool
repair (StoreWriter *writer, Generation *source, uint64_t end, const GError *cause, GError **error)
{
  uint64_t size;
  if (!log_get_file_size (source->log, &size, error))
    return false;

  g_autoptr (Rebuild) rebuild =
      rebuild_new (source, end, size < end ? REBUILD_SALVAGE : REBUILD_REINDEX, get_time (writer));
  rebuild_make_repair (rebuild, cause);
  return adopt (writer, rebuild, end, error);
}

/* Indexes what a crash left in the log beyond the last commit. Only what was never known to be on
 * disk can be a torn write, so only that is cut off. */
static Ledger *
recover (Generation *generation, const IndexSummary *summary, uint64_t size, GError **error)
{
  uint64_t end = log_skip_intact (generation->log, summary->log_length, size);
  if (end < summary->log_synced) {
    log_report_damage (end, error);
    return NULL;
  }
  if (size > summary->log_synced &&
      !appender_mend (generation->log, summary->log_synced, end, error))
    return NULL;

  g_autoptr (Ledger) ledger = ledger_new (generation, error);
  while (ledger != NULL && ledger_get_length (ledger) < end)
    if ((is_full (ledger) && !ledger_commit (ledger, error)) ||
        !ledger_replay_next (ledger, end, error))
      return NULL;
  return g_steal_pointer (&ledger);
}

static bool
open_generation (StoreWriter *writer, uint64_t number, bool trusts_indexes, GError **error)
{
  g_autoptr (Generation) generation =
      generation_open (store_get_directory (writer->store), number, true, error);
  uint64_t size;
  if (generation == NULL || !log_get_file_size (generation->log, &size, error))
    return false;

  g_autoptr (GError) failure = NULL;
  if (trusts_indexes)
    generation_open_index (generation, true, &failure);
  else
    roost_set_error (&failure, ROOST_ERROR_BAD_INDEX, DAMAGE_NOTE_CAUSE);
  IndexSummary summary = generation_get_summary (generation);
  Ledger *ledger = failure == NULL ? recover (generation, &summary, size, &failure) : NULL;
  if (ledger != NULL) {
    switch_to (writer, g_steal_pointer (&generation), ledger);
    return true;
  }
  if (!roost_error_is_damage (failure)) {
    g_propagate_error (error, g_steal_pointer (&failure));
    return false;
  }

  /* With no word on what is on disk, all of the log is put there before new indexes cover it. */
  bool is_its_summary = summary.salt == generation->log->salt;
  uint64_t synced = is_its_summary ? summary.log_synced : 0;
  return appender_mend (generation->log, size, size, error) &&
         repair (writer, generation, MAX (size, synced), failure, error);
}

static bool
open_latest (StoreWriter *writer, uint64_t number, GError **error)
{
  /* If a repair cannot be made, as on a full disk, the indexes may still be of use. */
  g_autoptr (GError) failure = NULL;
  if (damage_note_exists (store_get_directory (writer->store)) &&
      !open_generation (writer, number, false, &failure))
    g_message ("cannot repair the store: %s", failure->message);
  return writer->generation != NULL || open_generation (writer, number, true, error);
}

static bool
create_first_generation (StoreWriter *writer, GError **error)
{
  const char *directory = store_get_directory (writer->store);
  g_autofree char *parent = g_path_get_dirname (directory);
  if (access (parent, R_OK) == 0 && !disk_sync_directory (parent, error))
    return false;

  g_autoptr (Generation) generation = generation_create (directory, NULL, error);
  g_autoptr (Ledger) ledger = generation != NULL ? ledger_new (generation, error) : NULL;
  if (ledger == NULL || !generation_publish (generation, 1, error))
    return false;

  switch_to (writer, g_steal_pointer (&generation), g_steal_pointer (&ledger));
  return true;
}

StoreWriter *
store_writer_open (const char *directory, GError **error)
{
  g_autoptr (StoreWriter) writer = g_new0 (StoreWriter, 1);
  writer->lock_fd = -1;
  writer->store = store_new (directory);

  uint64_t number;
  if (!disk_make_directory (directory, error) || !take_lock (writer, error) ||
      !generation_find_latest (directory, &number, error) ||
      !(number == 0 ? create_first_generation (writer, error)
                    : open_latest (writer, number, error)) ||
      !generation_remove_unfinished (directory, error))
    return NULL;

  /* A full disk need not keep the daemon from serving what is there. */
  g_autoptr (GError) failure = NULL;
  if (!store_writer_commit (writer, &failure) && failure->code != ROOST_ERROR_NO_SPACE) {
    g_propagate_error (error, g_steal_pointer (&failure));
    return NULL;
  }
  return g_steal_pointer (&writer);
}

void
store_writer_free (StoreWriter *writer)
{
  g_clear_pointer (&writer->ledger, ledger_free);
  g_clear_pointer (&writer->generation, generation_unref);
  store_unref (writer->store);
  if (writer->lock_fd >= 0)
    close (writer->lock_fd);
  g_free (writer);
}

Store *
store_writer_get_store (StoreWriter *writer)
{
  return writer->store;
}

/* Takes @failure. If it is damage, repairs the store, so that the call may be made again. */
static bool
mend_after (StoreWriter *writer, GError *failure, GError **error)
{
  if (!roost_error_is_damage (failure)) {
    g_propagate_error (error, failure);
    return false;
  }

  bool mended =
      ledger_sync (writer->ledger, error) &&
      repair (writer, writer->generation, ledger_get_length (writer->ledger), failure, error);
  g_error_free (failure);
  return mended;
}

bool
store_writer_add (StoreWriter *writer, const VerifiedEvent *event, Provenance from,
                  StoreOutcome *outcome, GError **error)
{
  const Event *fields = verified_event_get (event);
  int64_t now = get_time (writer);
  if (fields->created_at > now + LIMIT_FUTURE_SECONDS) {
    *outcome = STORE_FUTURE;
    return true;
  }
  if (kind_is_ephemeral (fields->kind)) {
    *outcome = STORE_EPHEMERAL;
    return true;
  }

  Stamp stamp = { .from = from };
  GError *failure = NULL;
  bool judged = ledger_add_event (writer->ledger, fields, &stamp, now, outcome, &failure) ||
                (mend_after (writer, failure, error) &&
                 ledger_add_event (writer->ledger, fields, &stamp, now, outcome, error));
  if (judged && writer->observer != NULL)
    writer->observer (writer->store, fields, *outcome, writer->observer_data);
  return judged;
}

void
store_writer_set_observer (StoreWriter *writer, StoreObserver func, void *data)
{
  writer->observer = func;
  writer->observer_data = data;
}

bool
store_writer_add_known (StoreWriter *writer, const EventId *id, Provenance from, bool *held,
                        GError **error)
{
  Stamp stamp = { .from = from };
  GError *failure = NULL;
  return ledger_add_sighting (writer->ledger, id, &stamp, held, &failure) ||
         (mend_after (writer, failure, error) &&
          ledger_add_sighting (writer->ledger, id, &stamp, held, error));
}

bool
store_writer_is_full (const StoreWriter *writer)
{
  return is_full (writer->ledger);
}

bool
store_writer_commit (StoreWriter *writer, GError **error)
{
  if (!retire_older (writer, error))
    return false;

  bool is_news = ledger_has_pending (writer->ledger);
  GError *failure = NULL;
  if (!ledger_commit (writer->ledger, &failure))
    return mend_after (writer, failure, error);
  if (is_news)
    watch_touch (store_get_directory (writer->store), WATCH_EVENTS);
  return true;
}

Rebuild *
store_writer_begin_rebuild (StoreWriter *writer, RebuildMode mode, GError **error)
{
  if (!ledger_sync (writer->ledger, error))
    return NULL;
  return rebuild_new (writer->generation, ledger_get_length (writer->ledger), mode,
                      get_time (writer));
}

bool
store_writer_finish_rebuild (StoreWriter *writer, Rebuild *rebuild, GError **error)
{
  /* A compaction reads the old indexes; the other modes need only the log. */
  if (!(rebuild->mode == REBUILD_COMPACT ? store_writer_commit (writer, error)
                                         : ledger_sync (writer->ledger, error)))
    return false;
  if (rebuild->source != writer->generation)
    return roost_fail (error, ROOST_ERROR_BUSY, "the store was repaired meanwhile; try again");
  return adopt (writer, rebuild, ledger_get_length (writer->ledger), error);
}

void
store_writer_set_time (StoreWriter *writer, int64_t now)
{
  writer->fixed_time = now;
}
