#include "store/write/commit.h"

#include "store/event/kinds.h"
#include "store/index/key-batch.h"
#include "store/index/key-cursor.h"
#include "store/index/kind-totals.h"
#include "store/search/skip-index.h"
#include "store/snapshot.h"

enum {
  /* The arrival index has a key for each event that crosses a multiple of this. */
  ARRIVAL_STRIDE_BYTES = 16 << 10,
};

/* What a commit changes, worked out against the previous one. */
typedef struct {
  Pending *pending;
  Snapshot *previous;
  GHashTable *buried; /* the events that have died in this commit */
  KeyBatch additions, removals;
  KindChanges *kinds;
  IndexSummary summary;
} Changes;

static void
changes_clear (Changes *changes)
{
  g_clear_pointer (&changes->previous, snapshot_free);
  g_clear_pointer (&changes->buried, g_hash_table_unref);
  g_hash_table_unref (changes->kinds);
  key_batch_clear (&changes->additions);
  key_batch_clear (&changes->removals);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Changes, changes_clear)

static void
add_mark (Changes *changes, const Mark *mark)
{
  KeyFields fields = key_fields_of_mark (mark);
  key_batch_add (&changes->additions, KEYS_MARK, &fields);
}

/* If eviction took a deletion, what it deleted could be pulled again; and if it took the version
 * that replaced a pinned one, the user would be left with neither. */
static void
pin_hider (Changes *changes, const Event *victim, uint64_t offset, const Fact *hider)
{
  const Holding *source = pending_find (changes->pending, &hider->source.id);
  if (source == NULL || source->is_stamped_pinned)
    return;

  if (hider->subject.type != FACT_VERSION || snapshot_is_pinned (changes->previous, victim) ||
      pending_has_mark (changes->pending, &(Mark){ offset, 0, MARK_PINNED }))
    pending_add_mark (changes->pending, &(Mark){ source->offset, 0, MARK_PINNED });
}

/* Returns whether the pending facts hide @event. No other fact can, or it would not be held. */
static bool
bury_if_hidden (Changes *changes, const Event *event, bool may_have_keys)
{
  Fact hider;
  if (event == NULL || !rules_hide (event, pending_get_facts (changes->pending), &hider))
    return false;
  if (!g_hash_table_add (changes->buried, (void *) event))
    return true;

  uint64_t offset = log_offset_of (changes->previous->log, event);
  if (may_have_keys)
    key_batch_add_event (&changes->removals, event, offset, changes->summary.salt);
  key_batch_add (&changes->additions, KEYS_DEAD, &(KeyFields){ { [FIELD_OFFSET] = offset } });
  changes->summary.events--;
  kind_changes_subtract (changes->kinds, event);
  changes->summary.dead_bytes += event->head.size;
  pin_hider (changes, event, offset, &hider);
  return true;
}

static void
bury_all_hidden (Changes *changes, KeyTable table, uint64_t digest, KeyField after_digest)
{
  Snapshot *previous = changes->previous;
  KeyCursor cursor;
  for (bool more = key_cursor_seek (&cursor, &previous->txn, table,
                                    &(KeyFields){ { [FIELD_DIGEST] = digest } }, after_digest);
       more; more = key_cursor_next (&cursor, &previous->txn))
    if (table == KEYS_AUTHOR || key_cursor_get (&cursor, FIELD_KIND) == KIND_GIFT_WRAP)
      bury_if_hidden (changes, snapshot_peek (previous, key_cursor_get (&cursor, FIELD_OFFSET)),
                      true);
}

/* Buries the committed events that @fact hides. */
static void
apply_fact (Changes *changes, const Fact *fact)
{
  Snapshot *previous = changes->previous;
  FactSubject subject = fact->subject;
  Fact version;

  switch ((FactType) subject.type) {
  case FACT_VERSION:
  case FACT_ADDRESS_DELETED:
    subject.type = FACT_VERSION;
    if (index_txn_get_fact (&previous->txn, &subject, &version))
      bury_if_hidden (changes, snapshot_find_held (previous, &version.source.id), true);
    break;
  case FACT_ID_DELETED:
    bury_if_hidden (changes, snapshot_find_held (previous, &subject.target), true);
    break;
  case FACT_VANISHED: {
    TagValue recipient = { subject.owner.bytes, sizeof subject.owner, true };
    bury_all_hidden (changes, KEYS_AUTHOR, key_digest (&subject.owner), FIELD_KIND);
    bury_all_hidden (changes, KEYS_TAG, key_digest_tag (changes->summary.salt, 'p', recipient),
                     FIELD_RANK);
    break;
  }
  }
}

static void
index_event (Changes *changes, uint64_t offset)
{
  const Snapshot *previous = changes->previous;
  const Event *event = (const Event *) (previous->log->map + offset);
  changes->summary.events++;
  kind_changes_add (changes->kinds, event);

  /* A commit that broke off may have left keys of an event that has died since. */
  bool may_have_keys = offset < previous->summary.log_synced;
  if (!bury_if_hidden (changes, event, may_have_keys))
    key_batch_add_event (&changes->additions, event, offset, changes->summary.salt);

  if (offset / ARRIVAL_STRIDE_BYTES != (offset + event->head.size) / ARRIVAL_STRIDE_BYTES)
    key_batch_add (
        &changes->additions, KEYS_ARRIVAL,
        &(KeyFields){ { [FIELD_REVERSED_ARRIVAL] = ~event->arrival, [FIELD_OFFSET] = offset } });
}

static void
remove_keys_of_all_dead (Changes *changes)
{
  Snapshot *previous = changes->previous;
  KeyCursor cursor;
  for (bool more =
           key_cursor_seek (&cursor, &previous->txn, KEYS_DEAD, &(KeyFields){ { 0 } }, FIELD_ANY);
       more; more = key_cursor_next (&cursor, &previous->txn)) {
    uint64_t offset = key_cursor_get (&cursor, FIELD_OFFSET);
    const Event *event =
        record_as_event (log_peek (previous->log, offset, previous->summary.log_length));
    if (event != NULL)
      key_batch_add_event (&changes->removals, event, offset, changes->summary.salt);
  }
}

static void
work_out_changes (Changes *changes)
{
  Pending *pending = changes->pending;
  GHashTableIter iter;
  void *item;

  if (changes->previous->summary.dead_have_keys)
    remove_keys_of_all_dead (changes);
  for (g_hash_table_iter_init (&iter, pending->facts); g_hash_table_iter_next (&iter, &item, NULL);)
    apply_fact (changes, item);
  for (size_t i = 0; i < pending->events->len; i++)
    index_event (changes, ((const Holding *) pending->events->pdata[i])->offset);
  for (g_hash_table_iter_init (&iter, pending->marks); g_hash_table_iter_next (&iter, &item, NULL);)
    add_mark (changes, item);
}

static int
compare_subjects (const void *a, const void *b)
{
  return memcmp (*(const Fact *const *) a, *(const Fact *const *) b, sizeof (FactSubject));
}

static void
put_facts (IndexTxn *txn, GHashTable *facts)
{
  unsigned count;
  g_autofree void **sorted = g_hash_table_get_keys_as_array (facts, &count);
  qsort (sorted, count, sizeof *sorted, compare_subjects);
  for (size_t i = 0; i < count; i++)
    index_txn_put_fact (txn, sorted[i]);
}

/* The commit stands without this, and the next one takes up what is left. So it fails only if the
 * indexes have been left unfit for use. */
static bool
remove_many_keys (Changes *changes, IndexTxn *txn, GError **error)
{
  g_autoptr (GError) cause = NULL;
  changes->summary.dead_have_keys = false;
  if (index_begin_write (txn->index, txn, &cause) &&
      key_batch_remove_event_keys (&changes->removals, txn, &cause)) {
    index_txn_put_summary (txn, &changes->summary);
    if (index_txn_commit (txn, &cause))
      return true;
  }

  index_txn_clear (txn);
  return index_begin_write (txn->index, txn, NULL) ||
         index_report_unreadable (error, cause->message);
}

bool
commit_pending (Generation *generation, Pending *pending, uint64_t log_length, GError **error)
{
  g_auto (Changes) changes = {
    .pending = pending,
    .previous = snapshot_new (generation, error),
    .buried = g_hash_table_new (NULL, NULL),
    .kinds = kind_changes_new (),
  };
  if (changes.previous == NULL)
    return false;

  IndexSummary under_way = changes.previous->summary;
  under_way.log_synced = MAX (under_way.log_synced, log_length);
  changes.summary = under_way;
  changes.summary.log_length = log_length;
  changes.summary.watermarks = pending->watermarks;

  work_out_changes (&changes);
  if (!snapshot_check (changes.previous, error))
    return false;
  g_clear_pointer (&changes.previous, snapshot_free); /* it would keep pages from being reused */

  /* One transaction makes the commit. Readers ignore the keys of new events before it, and those of
   * dead events after it, so many of either can take transactions of their own. */
  g_auto (IndexTxn) txn = { 0 };
  if (!index_begin_write (generation->index, &txn, error))
    return false;
  index_txn_put_summary (&txn, &under_way);
  if (!key_batch_insert_event_keys (&changes.additions, &txn, error))
    return false;

  changes.summary.dead_have_keys = !key_batch_fits_one_transaction (&changes.removals);
  if (!changes.summary.dead_have_keys &&
      !key_batch_remove_event_keys (&changes.removals, &txn, error))
    return false;
  key_batch_insert_other_keys (&changes.additions, &txn);
  put_facts (&txn, pending->facts);
  kind_changes_apply (changes.kinds, &txn);
  skip_index_update (&txn, generation->log, log_length);
  index_txn_put_summary (&txn, &changes.summary);
  return index_txn_commit (&txn, error) &&
         (!changes.summary.dead_have_keys || remove_many_keys (&changes, &txn, error));
}
