#include "store/snapshot.h"

#include "store/index/key-cursor.h"
#include "store/index/kind-totals.h"
#include "store/system/damage-note.h"
#include "store/system/unix-time.h"

Snapshot *
snapshot_new (Generation *generation, GError **error)
{
  g_autoptr (Snapshot) snapshot = g_new (Snapshot, 1);
  *snapshot = (Snapshot){ .now = unix_time_now () };
  if (generation != NULL) {
    snapshot->generation = generation_ref (generation);
    snapshot->log = generation->log;
    if (!index_begin_read (generation->index, &snapshot->txn, error) ||
        !index_txn_get_summary (&snapshot->txn, &snapshot->summary, error))
      return NULL;
  }
  return g_steal_pointer (&snapshot);
}

void
snapshot_free (Snapshot *snapshot)
{
  if (roost_error_is_damage (snapshot->txn.failure) &&
      !generation_is_retired (snapshot->generation))
    damage_note_leave (snapshot->generation->root);
  index_txn_clear (&snapshot->txn);
  g_clear_pointer (&snapshot->generation, generation_unref);
  g_free (snapshot);
}

int64_t
snapshot_get_time (const Snapshot *snapshot)
{
  return snapshot->now;
}

void
snapshot_set_time (Snapshot *snapshot, int64_t now)
{
  snapshot->now = now;
}

StoreStats
snapshot_get_stats (const Snapshot *snapshot)
{
  if (snapshot->generation == NULL)
    return (StoreStats){ 0 };

  const IndexSummary *summary = &snapshot->summary;
  return (StoreStats){
    .generation = snapshot->generation->number,
    .last_arrival = summary->watermarks.last_arrival,
    .events = summary->events,
    .log_bytes = summary->log_length,
    .dead_bytes = summary->dead_bytes,
    .index_bytes = index_get_size (snapshot->generation->index),
    .evicted_until = summary->watermarks.evicted_until,
    .damaged_at = summary->watermarks.damaged_at,
  };
}

GArray *
snapshot_list_kinds (Snapshot *snapshot, GError **error)
{
  g_autoptr (GArray) totals = kind_totals_list (&snapshot->txn);
  return snapshot_check (snapshot, error) ? g_steal_pointer (&totals) : NULL;
}

bool
snapshot_note_damage (Snapshot *snapshot, uint64_t offset)
{
  return snapshot->txn.failure == NULL && log_report_damage (offset, &snapshot->txn.failure);
}

uint64_t
snapshot_count (Snapshot *snapshot, const KindSet *kinds)
{
  uint64_t count = 0;
  g_autoptr (GArray) totals = kind_totals_list (&snapshot->txn);
  for (unsigned i = 0; i < totals->len; i++) {
    const KindTotal *total = &g_array_index (totals, KindTotal, i);
    count += kinds == NULL || kind_set_contains (kinds, total->kind) ? total->events : 0;
  }

  KeyCursor cursor;
  KeyFields from = { { [FIELD_DIGEST] = KEY_DIGEST_EXPIRY } };
  for (bool more = key_cursor_seek (&cursor, &snapshot->txn, KEYS_TAG, &from, FIELD_RANK);
       more && (int64_t) key_cursor_get (&cursor, FIELD_RANK) <= snapshot->now;
       more = key_cursor_next (&cursor, &snapshot->txn)) {
    uint16_t kind = (uint16_t) key_cursor_get (&cursor, FIELD_KIND);
    count -= (kinds == NULL || kind_set_contains (kinds, kind)) &&
             snapshot_key_counts (snapshot, key_cursor_get (&cursor, FIELD_OFFSET));
  }
  return count;
}

const Event *
snapshot_find_held (Snapshot *snapshot, const EventId *id)
{
  KeyCursor cursor;
  KeyFields from = { { [FIELD_DIGEST] = key_digest (id) } };
  for (bool more = key_cursor_seek (&cursor, &snapshot->txn, KEYS_ID, &from, FIELD_OFFSET); more;
       more = key_cursor_next (&cursor, &snapshot->txn)) {
    const Event *event = snapshot_peek (snapshot, key_cursor_get (&cursor, FIELD_OFFSET));
    if (event != NULL && snapshot_confirm (snapshot, event) && bytes32_equal (&event->id, id))
      return event;
  }
  return NULL;
}

bool
snapshot_find (Snapshot *snapshot, const EventId *id, const Event **out, GError **error)
{
  const Event *event = snapshot_find_held (snapshot, id);
  *out = event != NULL && !event_is_expired (event, snapshot->now) ? event : NULL;
  return snapshot_check (snapshot, error);
}

bool
snapshot_find_address (Snapshot *snapshot, uint16_t kind, const Pubkey *author, Text identifier,
                       const Event **out, GError **error)
{
  FactSubject subject =
      rules_address_subject (FACT_VERSION, &(Address){ kind, *author, identifier });
  Fact version;
  if (index_txn_get_fact (&snapshot->txn, &subject, &version))
    return snapshot_find (snapshot, &version.source.id, out, error);

  *out = NULL;
  return snapshot_check (snapshot, error);
}

static bool
find_fact (const FactSubject *subject, Fact *out, void *txn)
{
  return index_txn_get_fact (txn, subject, out);
}

Facts
snapshot_get_facts (Snapshot *snapshot)
{
  return (Facts){ find_fact, &snapshot->txn };
}

bool
snapshot_hides (Snapshot *snapshot, const Event *event, bool *out, GError **error)
{
  Fact hider;
  *out = event_is_expired (event, snapshot->now) ||
         rules_hide (event, snapshot_get_facts (snapshot), &hider);
  return snapshot_check (snapshot, error);
}

static bool
seek_dead (Snapshot *snapshot, KeyCursor *cursor, uint64_t offset)
{
  return key_cursor_seek (cursor, &snapshot->txn, KEYS_DEAD,
                          &(KeyFields){ { [FIELD_OFFSET] = offset } }, FIELD_OFFSET);
}

bool
snapshot_is_dead (Snapshot *snapshot, uint64_t offset)
{
  KeyCursor cursor;
  return seek_dead (snapshot, &cursor, offset) && key_cursor_get (&cursor, FIELD_OFFSET) == offset;
}

/* Finds the marks of one type on one event, from a relay number up. */
static bool
seek_marks (Snapshot *snapshot, KeyCursor *cursor, const Mark *from)
{
  KeyFields fields = key_fields_of_mark (from);
  return key_cursor_seek (cursor, &snapshot->txn, KEYS_MARK, &fields, FIELD_RELAY);
}

bool
snapshot_has_mark (Snapshot *snapshot, const Mark *mark)
{
  KeyCursor cursor;
  return seek_marks (snapshot, &cursor, mark) &&
         key_cursor_get (&cursor, FIELD_RELAY) == mark->relay;
}

bool
snapshot_is_pinned (Snapshot *snapshot, const Event *event)
{
  return event_is_stamped_pinned (event) ||
         snapshot_has_mark (snapshot,
                            &(Mark){ log_offset_of (snapshot->log, event), 0, MARK_PINNED });
}

GArray *
snapshot_list_relays (Snapshot *snapshot, const Event *event, GError **error)
{
  g_autoptr (GArray) relays = g_array_new (false, false, sizeof (uint32_t));
  if (event->relay != 0)
    g_array_append_val (relays, event->relay);

  KeyCursor cursor;
  Mark first = { log_offset_of (snapshot->log, event), 0, MARK_SEEN_ON };
  for (bool more = seek_marks (snapshot, &cursor, &first); more;
       more = key_cursor_next (&cursor, &snapshot->txn)) {
    uint32_t relay = (uint32_t) key_cursor_get (&cursor, FIELD_RELAY);
    g_array_append_val (relays, relay);
  }
  return snapshot_check (snapshot, error) ? g_steal_pointer (&relays) : NULL;
}

/* An offset at, or not far before, the event with the number @arrival. */
static uint64_t
offset_before_arrival (Snapshot *snapshot, uint64_t arrival)
{
  KeyCursor cursor;
  KeyFields from = { { [FIELD_REVERSED_ARRIVAL] = ~arrival } };
  return key_cursor_seek (&cursor, &snapshot->txn, KEYS_ARRIVAL, &from, FIELD_REVERSED_ARRIVAL)
             ? key_cursor_get (&cursor, FIELD_OFFSET)
             : LOG_FIRST_OFFSET;
}

bool
snapshot_walk_arrivals (Snapshot *snapshot, uint64_t after, EventFunc func, void *data,
                        GError **error)
{
  if (after >= snapshot->summary.watermarks.last_arrival)
    return true;

  uint64_t end = snapshot->summary.log_length;
  uint64_t offset = offset_before_arrival (snapshot, after + 1);
  KeyCursor dead;
  bool more_dead = seek_dead (snapshot, &dead, offset);

  for (const RecordHead *record; offset < end && snapshot->txn.failure == NULL;
       offset += record->size) {
    record = log_read (snapshot->log, offset, end);
    if (record == NULL) {
      snapshot_note_damage (snapshot, offset);
      break;
    }

    const Event *event = record_as_event (record);
    if (more_dead && key_cursor_get (&dead, FIELD_OFFSET) == offset)
      more_dead = key_cursor_next (&dead, &snapshot->txn);
    else if (event != NULL && event->arrival > after && !event_is_expired (event, snapshot->now) &&
             !func (event, data))
      break;
  }
  return snapshot_check (snapshot, error);
}
