#include "store/upkeep/survey.h"

#include "store/event/search-text.h"
#include "store/upkeep/pins.h"
#include "store/upkeep/scan.h"

enum {
  /* Eviction goes well below the cap, since every round rewrites the store, and since the full
   * pages of fresh indexes soon split. */
  PERCENT_LEFT_BY_EVICTION = 70,
  WORTHWHILE_PERCENT = 25,
  WORTHWHILE_BYTES = 1 << 20,
  /* Beyond its record and keys, in round figures. */
  FACT_BYTES = 128,
  SEARCH_PIECE_BYTES = 256,
  SEARCH_BYTES_A_PIECE = 144,
};

/* Eviction takes these in order, and within each the oldest first. */
typedef enum {
  TIER_STRANGER,
  TIER_FOLLOW,
  TIER_CLIENT,
} Tier;

typedef struct {
  uint64_t arrival;
  uint32_t created_at;
  uint32_t weight;
  uint32_t record_bytes;
  Tier tier;
} Candidate;

typedef struct {
  int64_t now;
  Pins *pins; /* NULL while the whole store is below the cap */
  GArray *candidates;
  uint64_t expired_bytes;
  uint64_t pinned_weight, unpinned_weight;
} Tally;

static void
tally_clear (Tally *tally)
{
  g_clear_pointer (&tally->pins, pins_free);
  g_array_unref (tally->candidates);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tally, tally_clear)

static void
add_key_width (KeyTable table, const Key *key G_GNUC_UNUSED, void *weight)
{
  *(size_t *) weight += key_table_width (table);
}

/* About how much disk @event takes in a store that has just been compacted. */
static uint32_t
weigh (const Event *event)
{
  size_t weight = event->head.size;
  key_foreach (event, 0, 0, add_key_width, &weight);
  if (kind_is_searched (event->kind))
    weight += (event_search_text (event).length / SEARCH_PIECE_BYTES + 1) * SEARCH_BYTES_A_PIECE;
  if (kind_is_replaceable (event->kind) || kind_is_addressable (event->kind))
    weight += FACT_BYTES;
  if (event->kind == KIND_DELETION)
    weight += (size_t) event->tag_count * FACT_BYTES;
  return (uint32_t) weight;
}

static Tier
tier_of (const Event *event, const Viewer *viewer)
{
  if (event->origin != ORIGIN_RELAY)
    return TIER_CLIENT;
  return viewer_follows (viewer, &event->pubkey) ? TIER_FOLLOW : TIER_STRANGER;
}

static void
tally_event (Snapshot *snapshot, const Event *event, void *data)
{
  Tally *tally = data;
  if (event_is_expired (event, tally->now)) {
    tally->expired_bytes += event->head.size;
  } else if (tally->pins != NULL && pins_hold (tally->pins, snapshot, event)) {
    tally->pinned_weight += weigh (event);
  } else if (tally->pins != NULL) {
    Candidate candidate = { event->arrival, (uint32_t) MIN (event->created_at, tally->now),
                            weigh (event), event->head.size,
                            tier_of (event, pins_get_viewer (tally->pins)) };
    g_array_append_val (tally->candidates, candidate);
    tally->unpinned_weight += candidate.weight;
  }
}

static int
compare_candidates (const void *a, const void *b)
{
  const Candidate *one = a, *other = b;
  if (one->tier != other->tier)
    return one->tier < other->tier ? -1 : 1;
  return (one->created_at > other->created_at) - (one->created_at < other->created_at);
}

static Removal *
choose_victims (Tally *tally, uint64_t weight_to_leave)
{
  Removal *removal = removal_new (true);
  removal->evicted_until = 1;

  /* A mirror has only strangers, and their history is then the one that must not come again. */
  bool has_follows = viewer_get_follows (pins_get_viewer (tally->pins))->count > 0;
  Tier history = has_follows ? TIER_FOLLOW : TIER_STRANGER;

  g_array_sort (tally->candidates, compare_candidates);
  uint64_t weight = tally->unpinned_weight;
  for (size_t i = 0; weight > weight_to_leave; i++) {
    const Candidate *victim = &g_array_index (tally->candidates, Candidate, i);
    removal_add (removal, victim->arrival, victim->record_bytes);
    weight -= victim->weight;
    if (victim->tier == history)
      removal->evicted_until = MAX (removal->evicted_until, victim->created_at);
  }
  return removal;
}

bool
survey_is_worth_compacting (uint64_t log_bytes, uint64_t freed_bytes)
{
  return freed_bytes >= MAX (WORTHWHILE_BYTES, log_bytes / 100 * WORTHWHILE_PERCENT);
}

bool
survey_store (Store *store, State *state, uint64_t max_size, Survey *out, GCancellable *cancellable,
              GError **error)
{
  g_autoptr (Snapshot) snapshot = store_snapshot (store, error);
  if (snapshot == NULL)
    return false;
  StoreStats stats = snapshot_get_stats (snapshot);
  g_auto (Tally) tally = { .now = snapshot_get_time (snapshot),
                           .candidates = g_array_new (false, false, sizeof (Candidate)) };
  g_clear_pointer (&snapshot, snapshot_free);

  uint64_t counted = stats.log_bytes + stats.index_bytes;
  if (counted > max_size) {
    tally.pins = pins_load (store, state, error);
    if (tally.pins == NULL)
      return false;
  }
  if (!scan_store (store, tally_event, &tally, cancellable, error))
    return false;

  /* Pinned events are let off their share of the files, slack and all. */
  if (tally.pinned_weight > 0)
    counted = (uint64_t) ((double) counted * (double) tally.unpinned_weight /
                          (double) (tally.pinned_weight + tally.unpinned_weight));

  uint64_t weight_to_leave = max_size / 100 * PERCENT_LEFT_BY_EVICTION;
  *out = (Survey){
    .compaction_is_due =
        counted > max_size ||
        survey_is_worth_compacting (stats.log_bytes, stats.dead_bytes + tally.expired_bytes),
    .headroom = max_size - MIN (counted, max_size),
  };
  if (counted > max_size && tally.unpinned_weight > weight_to_leave)
    out->eviction = choose_victims (&tally, weight_to_leave);
  return true;
}
