/* Copying what is alive into a new log, while the old one grows.
 *
 * Each slice asks the latest commit what is alive. An event that dies after it was copied needs no
 * care: what killed it lies further on in the log, and kills it again. */
#include "store/write/rebuild-private.h"

enum {
  SLICE_BYTES = 4 << 20,
};

typedef struct {
  Rebuild *rebuild;
  Snapshot *snapshot;
  GError *failure;
} Slice;

/* Copies a fact whose event is not copied, unless a stronger one has replaced it. */
static void
carry_fact (const Fact *fact, void *data)
{
  Slice *slice = data;
  Fact current;
  if (slice->failure == NULL &&
      (!index_txn_get_fact (&slice->snapshot->txn, &fact->subject, &current) ||
       !rules_fact_outranks (&current, fact)))
    ledger_add_fact (slice->rebuild->ledger, fact, &slice->failure);
}

static bool
is_listed_for_removal (Rebuild *rebuild, const Event *event)
{
  if (rebuild->removal == NULL)
    return false;

  const GArray *arrivals = rebuild->removal->arrivals;
  for (; rebuild->removal_passed < arrivals->len; rebuild->removal_passed++) {
    uint64_t listed = g_array_index (arrivals, uint64_t, rebuild->removal_passed);
    if (listed >= event->arrival)
      return listed == event->arrival;
  }
  return false;
}

static void
carry_event (Slice *slice, const Event *event)
{
  Rebuild *rebuild = slice->rebuild;
  if (snapshot_is_dead (slice->snapshot, rebuild->position)) {
    rules_foreach_fact (event, carry_fact, slice);
    return;
  }

  bool pinned = snapshot_is_pinned (slice->snapshot, event);
  if (!is_listed_for_removal (rebuild, event) || (pinned && rebuild->removal->is_eviction)) {
    rebuild_copy_event (rebuild, event, pinned, &slice->failure);
    return;
  }

  rebuild->removed++;
  if (!rebuild->removal->is_eviction)
    rules_foreach_fact (event, carry_fact, slice);
}

static void
carry_mark (Slice *slice, const Mark *mark)
{
  Rebuild *rebuild = slice->rebuild;
  const Event *event = snapshot_peek (slice->snapshot, mark->offset);
  bool held;
  if (event == NULL || !rebuild_copy_mark (rebuild, mark, event, &held, &slice->failure))
    return;

  /* It was imported again after we had left it out, and that import was acknowledged. */
  if (!held && mark->type == MARK_PINNED && rebuild->removal != NULL &&
      (rebuild->removal->is_eviction || rebuild->position >= rebuild->known_end))
    rebuild_spare (rebuild, &event->id);
}

static void
carry_next (Slice *slice)
{
  Rebuild *rebuild = slice->rebuild;
  const RecordHead *head =
      log_read (slice->snapshot->log, rebuild->position, slice->snapshot->summary.log_length);
  Record record;
  if (head == NULL) {
    log_report_damage (rebuild->position, &slice->failure);
    return;
  }
  if (!record_decode (head, &record, &slice->failure))
    return;

  /* Watermarks come from the summary. */
  if (record.type == RECORD_EVENT)
    carry_event (slice, record.event);
  else if (record.type == RECORD_FACT)
    carry_fact (&record.fact, slice);
  else if (record.type == RECORD_MARK)
    carry_mark (slice, &record.mark);
  rebuild->position += head->size;
}

bool
compaction_step (Rebuild *rebuild, bool *caught_up, GError **error)
{
  g_autoptr (Snapshot) snapshot = snapshot_new (rebuild->source, error);
  if (snapshot == NULL)
    return false;

  Slice slice = { rebuild, snapshot, NULL };
  uint64_t stop = MIN (rebuild->position + SLICE_BYTES, snapshot->summary.log_length);
  while (rebuild->position < stop && slice.failure == NULL)
    carry_next (&slice);
  if (slice.failure != NULL) {
    g_propagate_error (error, slice.failure);
    return false;
  }

  rebuild->watermarks = snapshot->summary.watermarks;
  *caught_up = rebuild->position == snapshot->summary.log_length;
  return snapshot_check (snapshot, error);
}

bool
compaction_add_spared (Rebuild *rebuild, GError **error)
{
  g_autoptr (Snapshot) snapshot = snapshot_new (rebuild->source, error);
  for (size_t i = 0; snapshot != NULL && i < rebuild->spared->len; i++) {
    const Event *event =
        snapshot_find_held (snapshot, &g_array_index (rebuild->spared, EventId, i));
    if (event == NULL)
      continue;

    Stamp stamp = { 0, { event->origin, event->relay }, snapshot_is_pinned (snapshot, event) };
    StoreOutcome outcome;
    if (!ledger_add_event (rebuild->ledger, event, &stamp, rebuild->now, &outcome, error))
      return false;
    rebuild->removed -= outcome == STORE_ADDED;
  }
  return snapshot != NULL && snapshot_check (snapshot, error);
}
