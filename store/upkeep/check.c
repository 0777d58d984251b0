/* The indexes are read first, in one short transaction, and the large ones are boiled down to a sum
 * of hashes. What they ought to hold is then worked out from the log alone. */
#include "store/upkeep/check.h"

#include <inttypes.h>
#include <xxhash.h>

#include "store/index/key-batch.h"
#include "store/index/key-cursor.h"
#include "store/index/key-list.h"
#include "store/index/kind-totals.h"
#include "store/search/skip-index.h"
#include "store/snapshot.h"
#include "store/verify/verify.h"
#include "store/write/pending.h"

enum {
  MAX_PROBLEMS = 20,
};

/* A set of keys or facts, whatever its order. */
typedef uint64_t Fingerprint;

typedef struct {
  CheckReport *report;
  GCancellable *cancellable;
  Generation *generation;
  IndexSummary summary;

  /* What the indexes hold. The log's part is subtracted, which must leave zeros. */
  Fingerprint keys[KEY_EVENT_TABLE_COUNT];
  Fingerprint facts;
  Fingerprint kinds;
  GByteArray *small_tables[KEY_TABLE_COUNT]; /* the others, whole */
  GArray *search_segments;

  Pending log_facts;
  KeyBatch event_keys;
  uint64_t alive, dead, dead_bytes, arrival_keys, last_arrival;
} Check;

static void
check_clear (Check *check)
{
  for (KeyTable table = KEY_EVENT_TABLE_COUNT; table < KEY_TABLE_COUNT; table++)
    g_clear_pointer (&check->small_tables[table], g_byte_array_unref);
  g_clear_pointer (&check->search_segments, g_array_unref);
  key_batch_clear (&check->event_keys);
  pending_clear (&check->log_facts);
  g_clear_pointer (&check->generation, generation_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Check, check_clear)

void
check_report_clear (CheckReport *report)
{
  g_clear_pointer (&report->problems, g_ptr_array_unref);
}

G_GNUC_PRINTF (3, 4)
static void
expect (Check *check, bool is_sound, const char *format, ...)
{
  if (is_sound || check->report->problems->len == MAX_PROBLEMS)
    return;

  va_list arguments;
  va_start (arguments, format);
  g_ptr_array_add (check->report->problems, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

static Fingerprint
fact_fingerprint (const void *subject, const void *source)
{
  return XXH3_64bits_withSeed (source, sizeof (EventPosition),
                               XXH3_64bits (subject, sizeof (FactSubject)));
}

/* Linear, so that that of a total is the sum of those of its parts. */
static Fingerprint
kind_fingerprint (KindTotal total)
{
  return total.events * (XXH3_64bits_withSeed (&total.kind, sizeof total.kind, 1) | 1) +
         total.bytes * (XXH3_64bits_withSeed (&total.kind, sizeof total.kind, 2) | 1);
}

static bool
has_key (const Check *check, KeyTable table, KeyFields fields)
{
  const GByteArray *keys = check->small_tables[table];
  size_t width = key_table_width (table);
  Key key = key_encode (table, &fields);
  KeyList list = { keys->data, keys->len / width };
  size_t place =
      key_list_count_below (list, width, (MDB_val){ width, key.bytes }, false, list.count / 2);
  return place < list.count && memcmp (list.keys + place * width, key.bytes, width) == 0;
}

static bool
key_counts (const Check *check, uint64_t offset)
{
  return offset < check->summary.log_length &&
         !(check->summary.dead_have_keys &&
           has_key (check, KEYS_DEAD, (KeyFields){ { [FIELD_OFFSET] = offset } }));
}

static void
read_keys (Check *check, IndexTxn *txn, KeyTable table)
{
  if (table >= KEY_EVENT_TABLE_COUNT)
    check->small_tables[table] = g_byte_array_new ();

  KeySpan offset = key_table_span (table, FIELD_OFFSET);
  const Key lowest = { { 0 } }; /* below any key, since no offset is 0 */
  const uint8_t *previous = lowest.bytes;
  bool is_ordered = true;
  KeyCursor cursor;
  for (bool more = key_cursor_seek (&cursor, txn, table, &(KeyFields){ { 0 } }, FIELD_ANY);
       more && is_ordered; more = key_cursor_next (&cursor, txn)) {
    is_ordered = memcmp (previous, cursor.key, cursor.width) < 0 &&
                 (cursor.key + cursor.width != cursor.end ||
                  memcmp (cursor.key, cursor.last, cursor.width) == 0);
    previous = cursor.key;
    if (table >= KEY_EVENT_TABLE_COUNT)
      g_byte_array_append (check->small_tables[table], cursor.key, cursor.width);
    else if (key_counts (check, key_decode (cursor.key, offset)))
      check->keys[table] += XXH3_64bits (cursor.key, cursor.width);
  }
  expect (check, is_ordered, "the %s index is out of order", key_table_name (table));
}

static void
read_fact (MDB_val key, MDB_val value, void *fingerprint)
{
  bool fits = key.mv_size == sizeof (FactSubject) && value.mv_size == sizeof (EventPosition);
  *(Fingerprint *) fingerprint += fits ? fact_fingerprint (key.mv_data, value.mv_data) : 1;
}

static bool
read_indexes (Check *check, Store *store, GError **error)
{
  g_autoptr (Snapshot) snapshot = store_snapshot_existing (store, error);
  if (snapshot == NULL)
    return false;

  check->generation = generation_ref (snapshot->generation);
  check->summary = snapshot->summary;
  for (KeyTable table = KEY_TABLE_COUNT; table-- > 0;) /* the small ones first */
    read_keys (check, &snapshot->txn, table);
  index_txn_foreach (&snapshot->txn, VALUES_FACTS, read_fact, &check->facts);
  g_autoptr (GArray) kinds = kind_totals_list (&snapshot->txn);
  for (unsigned i = 0; i < kinds->len; i++)
    check->kinds += kind_fingerprint (g_array_index (kinds, KindTotal, i));
  check->search_segments = skip_index_take_fingerprints (&snapshot->txn);
  return snapshot_check (snapshot, error);
}

static size_t
count_keys (const Check *check, KeyTable table)
{
  return check->small_tables[table]->len / key_table_width (table);
}

static void
learn_fact (const Fact *fact, void *data)
{
  Check *check = data;
  Facts facts = pending_get_facts (&check->log_facts);
  Fact known;
  bool is_known = facts.find (&fact->subject, &known, facts.data);
  if (is_known && !rules_fact_outranks (fact, &known))
    return;

  if (is_known)
    check->facts += fact_fingerprint (&known.subject, &known.source);
  check->facts -= fact_fingerprint (&fact->subject, &fact->source);
  pending_set_fact (&check->log_facts, fact);
}

/* The first pass. False if the log is damaged, which leaves nothing to compare the indexes with. */
static bool
check_records (Check *check, GError **error)
{
  const Log *log = check->generation->log;
  uint64_t end = check->summary.log_length;
  const RecordHead *head;
  for (uint64_t offset = LOG_FIRST_OFFSET; offset < end; offset += head->size) {
    if (g_cancellable_set_error_if_cancelled (check->cancellable, error))
      return false;
    head = log_read (log, offset, end);
    if (head == NULL)
      return log_report_damage (offset, error);
    Record record;
    if (!record_decode (head, &record, error))
      return false;

    if (record.type == RECORD_EVENT)
      rules_foreach_fact (record.event, learn_fact, check);
    else if (record.type == RECORD_FACT)
      learn_fact (&record.fact, check);
    else if (record.type == RECORD_MARK)
      expect (check, has_key (check, KEYS_MARK, key_fields_of_mark (&record.mark)),
              "the mark index lacks the record at byte %" PRIu64, offset);
  }
  return true;
}

static void
subtract_keys (Check *check, const Event *event, uint64_t offset)
{
  KeyBatch *batch = &check->event_keys;
  key_batch_add_event (batch, event, offset, check->summary.salt);
  for (KeyTable table = 0; table < KEY_EVENT_TABLE_COUNT; table++) {
    size_t width = key_table_width (table), count = key_batch_sort (batch, table);
    for (size_t i = 0; i < count; i++)
      check->keys[table] -= XXH3_64bits (batch->keys[table]->data + i * width, width);
    if (count > 0)
      g_byte_array_set_size (batch->keys[table], 0);
  }
}

static void
check_event (Check *check, const Event *event, uint64_t offset)
{
  expect (check, event->arrival > check->last_arrival,
          "the event at byte %" PRIu64 " is out of arrival order", offset);
  check->last_arrival = event->arrival;
  check->arrival_keys += has_key (
      check, KEYS_ARRIVAL,
      (KeyFields){ { [FIELD_REVERSED_ARRIVAL] = ~event->arrival, [FIELD_OFFSET] = offset } });

  Fact hider;
  if (!rules_hide (event, pending_get_facts (&check->log_facts), &hider)) {
    check->alive++;
    check->kinds -= kind_fingerprint ((KindTotal){ event->kind, 1, event->head.size });
    subtract_keys (check, event, offset);
    return;
  }
  check->dead++;
  check->dead_bytes += event->head.size;
  expect (check, has_key (check, KEYS_DEAD, (KeyFields){ { [FIELD_OFFSET] = offset } }),
          "the dead index lacks the event at byte %" PRIu64, offset);
}

/* The second pass, with all facts known. */
static bool
check_events (Check *check, bool deep, GError **error)
{
  const Log *log = check->generation->log;
  const RecordHead *head;
  for (uint64_t offset = LOG_FIRST_OFFSET;
       (head = log_peek (log, offset, check->summary.log_length)) != NULL; offset += head->size) {
    if (g_cancellable_set_error_if_cancelled (check->cancellable, error))
      return false;
    const Event *event = record_as_event (head);
    if (event == NULL)
      continue;

    check_event (check, event, offset);
    check->report->events++;
    check->report->signatures += deep;
    expect (check, !deep || event_verify (event, NULL) != NULL,
            "the event at byte %" PRIu64 " does not verify", offset);
  }
  return true;
}

static void
compare_totals (Check *check)
{
  const IndexSummary *summary = &check->summary;
  for (KeyTable table = 0; table < KEY_EVENT_TABLE_COUNT; table++)
    expect (check, check->keys[table] == 0, "the %s index does not match the log",
            key_table_name (table));
  expect (check, check->facts == 0, "the index of versions and deletions does not match the log");
  expect (check, check->kinds == 0, "the totals by kind do not match the log");
  expect (check, count_keys (check, KEYS_DEAD) == check->dead,
          "the dead index does not match the log");
  expect (check, count_keys (check, KEYS_ARRIVAL) == check->arrival_keys,
          "the arrival index does not match the log");
  expect (
      check,
      skip_index_matches_log (check->search_segments, check->generation->log, summary->log_length),
      "the search index does not match the log");
  expect (check,
          summary->events == check->alive && summary->dead_bytes == check->dead_bytes &&
              summary->watermarks.last_arrival >= check->last_arrival,
          "the totals in the indexes do not match the log");
}

bool
check_store (Store *store, bool deep, CheckReport *report, GCancellable *cancellable,
             GError **error)
{
  report->problems = g_ptr_array_new_with_free_func (g_free);
  g_auto (Check) check = { .report = report, .cancellable = cancellable };
  pending_init (&check.log_facts, &(Watermarks){ 0 });

  g_autoptr (GError) failure = NULL;
  if (read_indexes (&check, store, &failure) && check_records (&check, &failure) &&
      check_events (&check, deep, &failure)) {
    compare_totals (&check);
  } else if (roost_error_is_damage (failure)) {
    expect (&check, false, "%s", failure->message);
  } else {
    g_propagate_error (error, g_steal_pointer (&failure));
    return false;
  }
  return true;
}
