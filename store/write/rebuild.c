#include "store/write/rebuild-private.h"

#include "store/system/disk.h"

enum {
  /* Only the first commit fills index pages to the brim, so it should take all that it can. */
  MAX_PENDING_KEYS = 8 << 20,
  REPLAY_SLICE_RECORDS = 4096,
  SPARE_ROOM_BYTES = 4 << 20,
};

Removal *
removal_new (bool is_eviction)
{
  Removal *removal = g_new0 (Removal, 1);
  removal->arrivals = g_array_new (false, false, sizeof (uint64_t));
  removal->is_eviction = is_eviction;
  return removal;
}

void
removal_add (Removal *removal, uint64_t arrival, uint32_t record_bytes)
{
  g_array_append_val (removal->arrivals, arrival);
  removal->bytes += record_bytes;
}

void
removal_free (Removal *removal)
{
  g_array_unref (removal->arrivals);
  g_free (removal);
}

Rebuild *
rebuild_new (Generation *source, uint64_t known_end, RebuildMode mode, int64_t now)
{
  Rebuild *rebuild = g_new (Rebuild, 1);
  *rebuild = (Rebuild){
    .mode = source->log->header_is_intact ? mode : REBUILD_SALVAGE,
    .root = g_strdup (source->root),
    .source = generation_ref (source),
    .known_end = known_end,
    .now = now,
    .spared = g_array_new (false, false, sizeof (EventId)),
  };
  return rebuild;
}

static void
discard_target (Rebuild *rebuild)
{
  g_clear_pointer (&rebuild->ledger, ledger_free);
  g_clear_pointer (&rebuild->target, generation_unref);
  rebuild->removed = 0;
}

void
rebuild_free (Rebuild *rebuild)
{
  discard_target (rebuild);
  g_clear_pointer (&rebuild->removal, removal_free);
  generation_unref (rebuild->source);
  g_array_unref (rebuild->spared);
  g_free (rebuild->set_aside);
  g_free (rebuild->root);
  g_free (rebuild);
}

static int
compare_arrivals (const void *a, const void *b)
{
  uint64_t one = *(const uint64_t *) a, other = *(const uint64_t *) b;
  return (one > other) - (one < other);
}

void
rebuild_set_removal (Rebuild *rebuild, Removal *removal)
{
  rebuild->removal = removal;
  if (removal != NULL)
    g_array_sort (removal->arrivals, compare_arrivals);
}

void
rebuild_make_repair (Rebuild *rebuild, const GError *damage)
{
  /* What follows the semicolon is advice to do just this. */
  g_message ("repairing the store, since %.*s", (int) strcspn (damage->message, ";"),
             damage->message);
  rebuild->mode = MAX (rebuild->mode, REBUILD_REINDEX);
}

void
rebuild_spare (Rebuild *rebuild, const EventId *id)
{
  g_array_append_vals (rebuild->spared, id, 1);
}

RebuildReport
rebuild_get_report (const Rebuild *rebuild)
{
  return (RebuildReport){ rebuild->mode, rebuild->removed, rebuild->damaged_bytes,
                          rebuild->set_aside };
}

static bool
start (Rebuild *rebuild, GError **error)
{
  IndexSummary summary = generation_get_summary (rebuild->source);
  uint64_t log_bytes = rebuild->known_end;
  if (rebuild->mode == REBUILD_COMPACT) {
    uint64_t left_out = summary.dead_bytes + (rebuild->removal ? rebuild->removal->bytes : 0);
    log_bytes -= MIN (log_bytes, left_out);
  }
  uint64_t index_bytes = log_bytes * 3 / 4; /* rather more than usual */
  bool keeps_log = rebuild->mode == REBUILD_REINDEX;
  if (!disk_check_room (rebuild->root, (keeps_log ? 0 : log_bytes) + index_bytes + SPARE_ROOM_BYTES,
                        error))
    return false;

  rebuild->position = LOG_FIRST_OFFSET;
  rebuild->watermarks = summary.watermarks;
  rebuild->target = generation_create (rebuild->root, keeps_log ? rebuild->source : NULL, error);
  if (rebuild->target != NULL)
    rebuild->ledger = ledger_new (rebuild->target, error);
  return rebuild->ledger != NULL;
}

bool
rebuild_copy_event (Rebuild *rebuild, const Event *event, bool pinned, GError **error)
{
  Stamp stamp = { event->arrival, { event->origin, event->relay }, pinned };
  StoreOutcome outcome;
  return ledger_add_event (rebuild->ledger, event, &stamp, rebuild->now, &outcome, error);
}

bool
rebuild_copy_mark (Rebuild *rebuild, const Mark *mark, const Event *event, bool *held,
                   GError **error)
{
  Stamp stamp = { .from = { ORIGIN_RELAY, mark->relay }, .pinned = mark->type == MARK_PINNED };
  return ledger_add_sighting (rebuild->ledger, &event->id, &stamp, held, error);
}

static bool
replay_step (Rebuild *rebuild, uint64_t end, GError **error)
{
  for (int i = 0; i < REPLAY_SLICE_RECORDS && rebuild->position < end; i++) {
    if (!ledger_replay_next (rebuild->ledger, end, error))
      return false;
    rebuild->position = ledger_get_length (rebuild->ledger);
  }
  return true;
}

static bool
step (Rebuild *rebuild, uint64_t end, bool *caught_up, GError **error)
{
  if (rebuild->ledger == NULL && !start (rebuild, error))
    return false;
  if (ledger_count_pending_keys (rebuild->ledger) >= MAX_PENDING_KEYS &&
      !ledger_commit (rebuild->ledger, error))
    return false;
  if (rebuild->mode == REBUILD_COMPACT)
    return compaction_step (rebuild, caught_up, error);

  bool stepped = rebuild->mode == REBUILD_REINDEX ? replay_step (rebuild, end, error)
                                                  : salvage_step (rebuild, end, error);
  *caught_up = rebuild->position >= end;
  return stepped;
}

/* Whether @failure calls for starting over in a mode that trusts the source less. A backup may not:
 * without the writer's lock it cannot tell damage from a record that is being written. */
static bool
fall_back (Rebuild *rebuild, const GError *failure)
{
  if (!roost_error_is_damage (failure) || rebuild->mode == REBUILD_SALVAGE ||
      !g_str_equal (rebuild->root, rebuild->source->root))
    return false;

  rebuild->mode++;
  discard_target (rebuild);
  return true;
}

static bool
catch_up (Rebuild *rebuild, uint64_t end, GCancellable *cancellable, GError **error)
{
  for (bool caught_up = false; !caught_up;) {
    if (g_cancellable_set_error_if_cancelled (cancellable, error))
      return false;

    g_autoptr (GError) failure = NULL;
    if (step (rebuild, end, &caught_up, &failure))
      continue;
    if (!fall_back (rebuild, failure)) {
      g_propagate_error (error, g_steal_pointer (&failure));
      return false;
    }
    caught_up = false;
  }
  return true;
}

bool
rebuild_run (Rebuild *rebuild, GCancellable *cancellable, GError **error)
{
  /* The second round leaves little for the writer's thread, which holds up ingest. */
  return catch_up (rebuild, rebuild->known_end, cancellable, error) &&
         ledger_commit (rebuild->ledger, error) &&
         catch_up (rebuild, rebuild->known_end, cancellable, error) &&
         ledger_commit (rebuild->ledger, error);
}

bool
rebuild_complete (Rebuild *rebuild, uint64_t end, GError **error)
{
  if (!catch_up (rebuild, end, NULL, error))
    return false;

  if (rebuild->mode == REBUILD_COMPACT && rebuild->removal != NULL)
    watermarks_raise (&rebuild->watermarks,
                      &(Watermarks){ .evicted_until = rebuild->removal->evicted_until });

  /* A reindex must not write to the log, which is still the current generation's too. */
  return (rebuild->mode == REBUILD_REINDEX ||
          ledger_add_watermarks (rebuild->ledger, &rebuild->watermarks, error)) &&
         (rebuild->mode != REBUILD_COMPACT || compaction_add_spared (rebuild, error)) &&
         ledger_commit (rebuild->ledger, error);
}

bool
rebuild_copy_store (Store *store, const char *directory, GError **error)
{
  g_autoptr (Snapshot) snapshot = store_snapshot_existing (store, error);
  if (snapshot == NULL)
    return false;

  g_autoptr (Rebuild) rebuild = rebuild_new (snapshot->generation, snapshot->summary.log_length,
                                             REBUILD_COMPACT, snapshot->now);
  g_clear_pointer (&snapshot, snapshot_free);
  g_free (rebuild->root);
  rebuild->root = g_strdup (directory);

  return rebuild_complete (rebuild, rebuild->known_end, error) &&
         generation_publish (rebuild->target, 1, error) &&
         generation_retire_older (rebuild->target, error);
}
