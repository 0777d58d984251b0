#include "store/query/seeks.h"

enum {
  SEEKS_AT_ONCE = 32,
};

typedef struct {
  Merge *merge;
  Snapshot *snapshot;
  const KeySet *keys; /* ids or authors */
  const KindSet *kinds;
  const TagCondition *tag;
  GArray *offsets; /* what the seeks for ids have found */
} Seeks;

/* One half of the seek with this @number. */
typedef void (*SeekStep) (const Seeks *seeks, size_t number, KeyCursor *cursor);

static void
make_seeks (const Seeks *seeks, size_t count, SeekStep aim, SeekStep land)
{
  KeyCursor cursors[SEEKS_AT_ONCE];
  for (size_t first = 0; first < count; first += SEEKS_AT_ONCE) {
    size_t group = MIN (count - first, SEEKS_AT_ONCE);
    for (size_t i = 0; i < group; i++)
      aim (seeks, first + i, &cursors[i]);
    for (size_t i = 0; i < group; i++)
      key_cursor_prefetch (&cursors[i]);
    for (size_t i = 0; i < group; i++)
      land (seeks, first + i, &cursors[i]);
  }
}

static void
aim_at_id (const Seeks *seeks, size_t number, KeyCursor *cursor)
{
  KeyFields from = { { [FIELD_DIGEST] = key_digest (&seeks->keys->items[number]) } };
  key_cursor_aim (cursor, &seeks->snapshot->txn, KEYS_ID, &from, FIELD_OFFSET);
}

static void
land_on_id (const Seeks *seeks, size_t number G_GNUC_UNUSED, KeyCursor *cursor)
{
  IndexTxn *txn = &seeks->snapshot->txn;
  for (bool more = key_cursor_land (cursor); more; more = key_cursor_next (cursor, txn)) {
    uint64_t offset = key_cursor_get (cursor, FIELD_OFFSET);
    g_array_append_val (seeks->offsets, offset);
  }
}

/* These keys have no rank, so the records must be read for it. */
void
seek_ids (Merge *merge, Snapshot *snapshot, const KeySet *ids)
{
  g_autoptr (GArray) offsets =
      g_array_sized_new (false, false, sizeof (uint64_t), (unsigned) ids->count);
  Seeks seeks = { merge, snapshot, .keys = ids, .offsets = offsets };
  make_seeks (&seeks, ids->count, aim_at_id, land_on_id);

  for (size_t i = 0; i < offsets->len; i++)
    prefetch_range ((uintptr_t) snapshot->log->map + g_array_index (offsets, uint64_t, i),
                    offsetof (Event, pubkey));
  for (size_t i = 0; i < offsets->len; i++) {
    uint64_t offset = g_array_index (offsets, uint64_t, i);
    const Event *event = snapshot_peek (snapshot, offset);
    if (event != NULL)
      merge_add_hit (merge, (Hit){ key_rank (event->created_at, &event->id), offset });
  }
}

static void
aim_at_range (const Seeks *seeks, uint64_t digest, uint64_t kind, KeyCursor *cursor)
{
  merge_aim (seeks->merge, cursor, &seeks->snapshot->txn,
             (KeyFields){ { [FIELD_DIGEST] = digest, [FIELD_KIND] = kind } });
}

static void
land_on_range (const Seeks *seeks, size_t number G_GNUC_UNUSED, KeyCursor *cursor)
{
  merge_add_range (seeks->merge, cursor);
}

static void
aim_at_time (const Seeks *seeks, size_t number G_GNUC_UNUSED, KeyCursor *cursor)
{
  aim_at_range (seeks, 0, 0, cursor);
}

void
seek_time (Merge *merge, Snapshot *snapshot, const KindSet *kinds, const KeySet *authors)
{
  merge_set_table (merge, KEYS_TIME, kinds, authors);
  make_seeks (&(Seeks){ merge, .snapshot = snapshot }, 1, aim_at_time, land_on_range);
}

static void
aim_at_tag (const Seeks *seeks, size_t number, KeyCursor *cursor)
{
  const TagCondition *tag = seeks->tag;
  uint64_t digest =
      key_digest_tag (seeks->snapshot->summary.salt, tag->letter, tag->values[number]);
  aim_at_range (seeks, digest, 0, cursor);
}

void
seek_tag (Merge *merge, Snapshot *snapshot, const TagCondition *tag, const KindSet *kinds,
          const KeySet *authors)
{
  merge_set_table (merge, KEYS_TAG, kinds, authors);
  make_seeks (&(Seeks){ merge, snapshot, .tag = tag }, tag->count, aim_at_tag, land_on_range);
}

static void
aim_at_kind (const Seeks *seeks, size_t number, KeyCursor *cursor)
{
  aim_at_range (seeks, 0, seeks->kinds->items[number], cursor);
}

void
seek_kinds (Merge *merge, Snapshot *snapshot, const KindSet *kinds, const KeySet *authors)
{
  merge_set_table (merge, KEYS_KIND, NULL, authors);
  make_seeks (&(Seeks){ merge, snapshot, .kinds = kinds }, kinds->count, aim_at_kind,
              land_on_range);
}

/* The lowest wanted kind from @least up; above UINT16_MAX if there is none. */
static uint64_t
next_kind (const KindSet *kinds, uint64_t least)
{
  if (kinds == NULL)
    return least;

  size_t low = 0, high = kinds->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (kinds->items[middle] < least)
      low = middle + 1;
    else
      high = middle;
  }
  return low < kinds->count ? kinds->items[low] : UINT16_MAX + 1;
}

static void
aim_at_author (const Seeks *seeks, size_t number, KeyCursor *cursor)
{
  aim_at_range (seeks, key_digest (&seeks->keys->items[number]), next_kind (seeks->kinds, 0),
                cursor);
}

/* A seek that finds nothing shows the next kind that the author does have, so the seeks are in
 * proportion to those, however many kinds are wanted. */
static void
land_on_author (const Seeks *seeks, size_t number, KeyCursor *cursor)
{
  uint64_t digest = key_digest (&seeks->keys->items[number]);
  for (uint64_t kind = next_kind (seeks->kinds, 0); kind <= UINT16_MAX;) {
    uint64_t least = kind + 1;
    if (!merge_add_range (seeks->merge, cursor)) {
      if (cursor->key == NULL || key_cursor_get (cursor, FIELD_DIGEST) != digest)
        break;
      least = key_cursor_get (cursor, FIELD_KIND);
    }
    if (least <= kind) {
      index_txn_note (&seeks->snapshot->txn, MDB_CORRUPTED);
      break;
    }

    kind = next_kind (seeks->kinds, least);
    if (kind <= UINT16_MAX)
      aim_at_range (seeks, digest, kind, cursor);
  }
}

void
seek_authors (Merge *merge, Snapshot *snapshot, const KindSet *kinds, const KeySet *authors)
{
  merge_set_table (merge, KEYS_AUTHOR, NULL, NULL);
  make_seeks (&(Seeks){ merge, snapshot, authors, .kinds = kinds }, authors->count, aim_at_author,
              land_on_author);
}
