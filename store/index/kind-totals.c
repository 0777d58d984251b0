#include "store/index/kind-totals.h"

typedef struct {
  uint64_t events, bytes;
} StoredTotal;

KindChanges *
kind_changes_new (void)
{
  return g_hash_table_new_full (NULL, NULL, NULL, g_free);
}

static KindTotal *
change_of (KindChanges *changes, uint16_t kind)
{
  KindTotal *change = g_hash_table_lookup (changes, GUINT_TO_POINTER (kind));
  if (change == NULL) {
    change = g_new0 (KindTotal, 1);
    change->kind = kind;
    g_hash_table_insert (changes, GUINT_TO_POINTER (kind), change);
  }
  return change;
}

void
kind_changes_add (KindChanges *changes, const Event *event)
{
  KindTotal *change = change_of (changes, event->kind);
  change->events++;
  change->bytes += event->head.size;
}

void
kind_changes_subtract (KindChanges *changes, const Event *event)
{
  KindTotal *change = change_of (changes, event->kind);
  change->events--;
  change->bytes -= event->head.size;
}

static StoredTotal
read_total (MDB_val value)
{
  StoredTotal total = { 0 };
  memcpy (&total, value.mv_data, MIN (value.mv_size, sizeof total));
  return total;
}

void
kind_changes_apply (KindChanges *changes, IndexTxn *txn)
{
  GHashTableIter iter;
  void *item;
  for (g_hash_table_iter_init (&iter, changes); g_hash_table_iter_next (&iter, NULL, &item);) {
    const KindTotal *change = item;
    uint16_t kind = GUINT16_TO_BE (change->kind);
    MDB_val key = { sizeof kind, &kind }, value;
    StoredTotal total =
        index_txn_get (txn, VALUES_KINDS, key, &value) ? read_total (value) : (StoredTotal){ 0 };
    total.events += change->events;
    total.bytes += change->bytes;
    index_txn_put (txn, VALUES_KINDS, key, (MDB_val){ sizeof total, &total });
  }
}

static void
append_total (MDB_val key, MDB_val value, void *totals)
{
  StoredTotal stored = read_total (value);
  if (stored.events > 0 && key.mv_size == sizeof (uint16_t)) {
    uint16_t kind = (uint16_t) key_decode (key.mv_data, (KeySpan){ 0, sizeof kind });
    g_array_append_vals (totals, &(KindTotal){ kind, stored.events, stored.bytes }, 1);
  }
}

GArray *
kind_totals_list (IndexTxn *txn)
{
  GArray *totals = g_array_new (false, false, sizeof (KindTotal));
  index_txn_foreach (txn, VALUES_KINDS, append_total, totals);
  return totals;
}
