#include "store/write/ledger.h"

#include "store/log/appender.h"
#include "store/snapshot.h"
#include "store/write/commit.h"

struct Ledger {
  Generation *generation;
  Appender *appender;
  uint64_t committed_length;
  Pending pending;
  /* The last commit, while something awaits the next. Being the newest, it holds back no pages. */
  Snapshot *committed;
};

Ledger *
ledger_new (Generation *generation, GError **error)
{
  g_autoptr (Snapshot) snapshot = snapshot_new (generation, error);
  if (snapshot == NULL)
    return NULL;

  Ledger *ledger = g_new0 (Ledger, 1);
  ledger->generation = generation_ref (generation);
  ledger->committed_length = snapshot->summary.log_length;
  ledger->appender = appender_new (generation->log, ledger->committed_length);
  pending_init (&ledger->pending, &snapshot->summary.watermarks);
  return ledger;
}

void
ledger_free (Ledger *ledger)
{
  g_clear_pointer (&ledger->committed, snapshot_free);
  pending_clear (&ledger->pending);
  appender_free (ledger->appender);
  generation_unref (ledger->generation);
  g_free (ledger);
}

uint64_t
ledger_get_length (const Ledger *ledger)
{
  return appender_get_length (ledger->appender);
}

/* Every change stands between these two. */
static bool
begin_change (Ledger *ledger, GError **error)
{
  if (ledger->committed == NULL)
    ledger->committed = snapshot_new (ledger->generation, error);
  return ledger->committed != NULL && appender_make_room (ledger->appender, error);
}

static bool
end_change (Ledger *ledger, GError **error)
{
  if (snapshot_check (ledger->committed, error))
    return true;
  g_clear_pointer (&ledger->committed, snapshot_free);
  return false;
}

/* After a failed lookup "not found" means nothing, and must not lead to a write. */
static bool
lookups_succeeded (const Ledger *ledger)
{
  return snapshot_check (ledger->committed, NULL);
}

static void
append_small (Ledger *ledger, const SmallRecordType *type, const void *value)
{
  SmallRecord record = small_record_write (type, value);
  appender_append (ledger->appender, &record.head);
}

static bool
find_fact (const FactSubject *subject, Fact *out, void *data)
{
  Ledger *ledger = data;
  Facts pending = pending_get_facts (&ledger->pending);
  return pending.find (subject, out, pending.data) ||
         index_txn_get_fact (&ledger->committed->txn, subject, out);
}

static bool
raise_fact (Ledger *ledger, const Fact *fact)
{
  Fact known;
  if ((find_fact (&fact->subject, &known, ledger) && !rules_fact_outranks (fact, &known)) ||
      !lookups_succeeded (ledger))
    return false;
  pending_set_fact (&ledger->pending, fact);
  return true;
}

/* For a fact that the log already tells, by its event or by a record of its own. */
static void
learn_fact (const Fact *fact, void *ledger)
{
  raise_fact (ledger, fact);
}

static void
record_fact (const Fact *fact, void *ledger)
{
  if (raise_fact (ledger, fact))
    append_small (ledger, &fact_record, fact);
}

static void
learn_event (Ledger *ledger, const Event *event, uint64_t offset)
{
  pending_add_event (&ledger->pending, event, offset);
  rules_foreach_fact (event, learn_fact, ledger);
}

static bool
is_held (const Ledger *ledger, const EventId *id)
{
  return pending_find (&ledger->pending, id) != NULL ||
         snapshot_find_held (ledger->committed, id) != NULL;
}

bool
ledger_replay_next (Ledger *ledger, uint64_t end, GError **error)
{
  uint64_t offset = ledger_get_length (ledger);
  const RecordHead *head = log_read (ledger->generation->log, offset, end);
  if (head == NULL)
    return log_report_damage (offset, error);

  Record record;
  if (!record_decode (head, &record, error) || !begin_change (ledger, error))
    return false;

  /* Damaged indexes can let an event in twice, and only a new log is rid of that. */
  if (record.type == RECORD_EVENT && is_held (ledger, &record.event->id))
    return log_report_damage (offset, error);

  if (record.type == RECORD_EVENT)
    learn_event (ledger, record.event, offset);
  else if (record.type == RECORD_FACT)
    learn_fact (&record.fact, ledger);
  else if (record.type == RECORD_MARK)
    pending_add_mark (&ledger->pending, &record.mark);
  else
    watermarks_raise (&ledger->pending.watermarks, &record.watermarks);

  appender_skip (ledger->appender, head->size);
  return end_change (ledger, error);
}

static void
record_mark (Ledger *ledger, const Mark *mark)
{
  if (!pending_has_mark (&ledger->pending, mark) && !snapshot_has_mark (ledger->committed, mark)) {
    pending_add_mark (&ledger->pending, mark);
    append_small (ledger, &mark_record, mark);
  }
}

static bool
record_sighting (Ledger *ledger, const EventId *id, const Stamp *stamp)
{
  Holding committed;
  const Holding *holding = pending_find (&ledger->pending, id);
  if (holding == NULL) {
    const Event *event = snapshot_find_held (ledger->committed, id);
    if (event == NULL)
      return false;
    committed = holding_of (event, log_offset_of (ledger->generation->log, event));
    holding = &committed;
  }

  if ((stamp->pinned || stamp->from.origin == ORIGIN_LOCAL) && !holding->is_stamped_pinned)
    record_mark (ledger, &(Mark){ holding->offset, 0, MARK_PINNED });
  if (stamp->from.relay != 0 && stamp->from.relay != holding->relay)
    record_mark (ledger, &(Mark){ holding->offset, stamp->from.relay, MARK_SEEN_ON });
  return true;
}

static void
record_event (Ledger *ledger, const Event *event, const Stamp *stamp)
{
  uint64_t offset = ledger_get_length (ledger);
  Event *stored = (Event *) appender_append (ledger->appender, &event->head);
  stored->arrival =
      stamp->arrival != 0 ? stamp->arrival : ledger->pending.watermarks.last_arrival + 1;
  stored->origin = stamp->from.origin;
  stored->relay = stamp->from.relay;
  stored->flags = (stored->flags & ~EVENT_FLAG_PINNED) | (stamp->pinned ? EVENT_FLAG_PINNED : 0);
  learn_event (ledger, stored, offset);
}

static StoreOutcome
admit_event (Ledger *ledger, const Event *event, const Stamp *stamp, int64_t now)
{
  Fact hider;
  bool is_hidden = rules_hide (event, (Facts){ find_fact, ledger }, &hider);
  if (is_hidden || event_is_expired (event, now)) {
    rules_foreach_fact (event, record_fact, ledger);
    if (!is_hidden)
      return STORE_EXPIRED;
    return hider.subject.type == FACT_VERSION ? STORE_SUPERSEDED : STORE_DELETED;
  }

  if (record_sighting (ledger, &event->id, stamp))
    return STORE_DUPLICATE;
  if (lookups_succeeded (ledger))
    record_event (ledger, event, stamp);
  return STORE_ADDED;
}

bool
ledger_add_event (Ledger *ledger, const Event *event, const Stamp *stamp, int64_t now,
                  StoreOutcome *outcome, GError **error)
{
  if (!begin_change (ledger, error))
    return false;
  *outcome = admit_event (ledger, event, stamp, now);
  return end_change (ledger, error);
}

bool
ledger_add_sighting (Ledger *ledger, const EventId *id, const Stamp *stamp, bool *held,
                     GError **error)
{
  if (!begin_change (ledger, error))
    return false;
  *held = record_sighting (ledger, id, stamp);
  return end_change (ledger, error);
}

bool
ledger_add_fact (Ledger *ledger, const Fact *fact, GError **error)
{
  if (!begin_change (ledger, error))
    return false;
  record_fact (fact, ledger);
  return end_change (ledger, error);
}

bool
ledger_add_watermarks (Ledger *ledger, const Watermarks *watermarks, GError **error)
{
  if (!appender_make_room (ledger->appender, error))
    return false;
  watermarks_raise (&ledger->pending.watermarks, watermarks);
  append_small (ledger, &watermarks_record, &ledger->pending.watermarks);
  return true;
}

size_t
ledger_count_pending_keys (const Ledger *ledger)
{
  return ledger->pending.weight;
}

bool
ledger_has_pending (const Ledger *ledger)
{
  return ledger_get_length (ledger) != ledger->committed_length;
}

bool
ledger_sync (Ledger *ledger, GError **error)
{
  g_clear_pointer (&ledger->committed, snapshot_free);
  return appender_sync (ledger->appender, error);
}

bool
ledger_commit (Ledger *ledger, GError **error)
{
  if (!ledger_sync (ledger, error))
    return false;
  if (!ledger_has_pending (ledger))
    return true;

  uint64_t length = ledger_get_length (ledger);
  if (!commit_pending (ledger->generation, &ledger->pending, length, error))
    return false;

  Watermarks watermarks = ledger->pending.watermarks;
  pending_clear (&ledger->pending);
  pending_init (&ledger->pending, &watermarks);
  ledger->committed_length = length;
  return true;
}
