#include "store/query/plan.h"

#include "store/event/search-text.h"
#include "store/query/cost.h"
#include "store/query/skip-scan.h"

enum {
  /* Added to the price of a plan that ignores the filter's authors or tags, since it is sure to
   * waste something. It keeps a small query from trying one at all. */
  BROAD_PLAN_HANDICAP = 6 * COST_SEEK,
  /* How many kinds an author is taken to have used, when the filter names none or many. */
  USUAL_KINDS_OF_AUTHOR = 6,
  /* A reader without a limit is taken to want a page, or as much again as it has had. */
  USUAL_PAGE = 50,
  /* The waste to come is put at no more than this many times the waste so far. */
  MAX_FORESIGHT = 8,
  /* Of listing the skip filter's segments and scanning its tail. */
  SEARCH_PRICE = 50 * COST_SEEK,
  /* How many seeks are under way at once. */
  SEEKS_AHEAD = 32,
};

static const KindSet searched_kind_set = { searched_kinds, G_N_ELEMENTS (searched_kinds) };

static void
add_plan (Planner *planner, PlanType type, const TagCondition *tag, uint64_t price)
{
  Plan *plan = &planner->plans[planner->count++];
  *plan = (Plan){ .type = type, .tag = tag, .price = price };
  if (planner->current == NULL || price < planner->current->price)
    planner->current = plan;
}

void
planner_init (Planner *planner, const Filter *filter)
{
  *planner = (Planner){
    .filter = filter,
    .kinds = filter->kinds,
    .authors = filter->authors,
    .plans = g_new (Plan, filter->tag_count + PLAN_TIME + 1),
  };
  if (filter->search != NULL && planner->kinds == NULL)
    planner->kinds = &searched_kind_set;
  if (filter->search != NULL && planner->authors == NULL)
    planner->authors = search_terms_get_authors (filter->search);

  /* Ids leave nothing to choose: there are no more events than ids. */
  if (filter->ids != NULL) {
    add_plan (planner, PLAN_IDS, NULL, filter->ids->count * COST_SEEK);
    return;
  }

  for (size_t i = 0; i < filter->tag_count; i++)
    add_plan (planner, PLAN_TAG, &filter->tags[i], filter->tags[i].count * COST_SEEK);

  size_t kinds = planner->kinds != NULL ? planner->kinds->count : SIZE_MAX;
  if (planner->authors != NULL)
    add_plan (planner, PLAN_AUTHORS, NULL,
              planner->authors->count * MIN (kinds, USUAL_KINDS_OF_AUTHOR) * COST_SEEK);

  uint64_t handicap = planner->count > 0 ? BROAD_PLAN_HANDICAP : 0;
  if (planner->kinds != NULL) {
    add_plan (planner, PLAN_KINDS, NULL, kinds * COST_SEEK + handicap);
    handicap += BROAD_PLAN_HANDICAP;
  }
  if (kinds > 1)
    add_plan (planner, PLAN_TIME, NULL, COST_SEEK + handicap);
  if (filter->search != NULL)
    add_plan (planner, PLAN_SEARCH, NULL, SEARCH_PRICE);
}

void
planner_clear (Planner *planner)
{
  g_clear_pointer (&planner->plans, g_free);
}

/* One of the seeks that open a plan, in its two halves. */
typedef struct {
  const Planner *planner;
  Snapshot *snapshot;
  Merge *merge;
  KeyCursor *cursor;
  size_t number;
  GArray *offsets; /* what seeks for ids have found */
} Seek;

typedef void (*SeekFunc) (const Seek *seek);

static void
make_seeks (Seek seek, size_t count, SeekFunc aim, SeekFunc land)
{
  KeyCursor cursors[SEEKS_AHEAD];
  for (size_t first = 0; first < count; first += SEEKS_AHEAD) {
    size_t end = MIN (count, first + SEEKS_AHEAD);
    for (seek.cursor = cursors, seek.number = first; seek.number < end;
         seek.cursor++, seek.number++)
      aim (&seek);
    for (size_t i = 0; i < end - first; i++)
      key_cursor_prefetch (&cursors[i]);
    for (seek.cursor = cursors, seek.number = first; seek.number < end;
         seek.cursor++, seek.number++)
      land (&seek);
  }
}

static void
aim_at_id (const Seek *seek)
{
  KeyFields from = { { [FIELD_DIGEST] =
                           key_digest (&seek->planner->filter->ids->items[seek->number]) } };
  key_cursor_aim (seek->cursor, &seek->snapshot->txn, KEYS_ID, &from, FIELD_OFFSET);
}

static void
land_on_id (const Seek *seek)
{
  IndexTxn *txn = &seek->snapshot->txn;
  for (bool more = key_cursor_land (seek->cursor); more;
       more = key_cursor_next (seek->cursor, txn)) {
    uint64_t offset = key_cursor_get (seek->cursor, FIELD_OFFSET);
    g_array_append_val (seek->offsets, offset);
  }
}

/* These keys have no rank, so their records are read once all are on their way. */
static void
open_ids (Seek seek)
{
  size_t count = seek.planner->filter->ids->count;
  g_autoptr (GArray) offsets =
      g_array_sized_new (false, false, sizeof (uint64_t), (unsigned) count);
  seek.offsets = offsets;
  make_seeks (seek, count, aim_at_id, land_on_id);

  for (size_t i = 0; i < offsets->len; i++)
    log_prefetch_head (seek.snapshot->log, g_array_index (offsets, uint64_t, i));
  for (size_t i = 0; i < offsets->len; i++) {
    uint64_t offset = g_array_index (offsets, uint64_t, i);
    const Event *event = snapshot_peek (seek.snapshot, offset);
    if (event != NULL)
      merge_add_hit (seek.merge, (Hit){ key_rank (event->created_at, &event->id), offset });
  }
}

static void
aim_at (const Seek *seek, uint64_t digest, uint64_t kind)
{
  merge_aim (seek->merge, seek->cursor, &seek->snapshot->txn,
             (KeyFields){ { [FIELD_DIGEST] = digest, [FIELD_KIND] = kind } });
}

static void
land_on_range (const Seek *seek)
{
  merge_add_range (seek->merge, seek->cursor);
}

static void
aim_at_tag (const Seek *seek)
{
  const TagCondition *tag = seek->planner->current->tag;
  aim_at (seek,
          key_digest_tag (seek->snapshot->summary.salt, tag->letter, tag->values[seek->number]), 0);
}

static void
aim_at_kind (const Seek *seek)
{
  aim_at (seek, 0, seek->planner->kinds->items[seek->number]);
}

static void
aim_at_time (const Seek *seek)
{
  aim_at (seek, 0, 0);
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

static uint64_t
author_digest (const Seek *seek)
{
  return key_digest (&seek->planner->authors->items[seek->number]);
}

static void
aim_at_author (const Seek *seek)
{
  aim_at (seek, author_digest (seek), next_kind (seek->planner->kinds, 0));
}

/* A seek that finds nothing shows the next kind that the author does have, so the seeks are in
 * proportion to those, however many kinds are wanted. */
static void
land_on_author (const Seek *seek)
{
  const KindSet *kinds = seek->planner->kinds;
  KeyCursor *cursor = seek->cursor;
  for (uint64_t kind = next_kind (kinds, 0); kind <= UINT16_MAX;) {
    if (merge_add_range (seek->merge, cursor))
      kind = next_kind (kinds, kind + 1);
    else if (cursor->key != NULL && key_cursor_get (cursor, FIELD_DIGEST) == author_digest (seek))
      kind = next_kind (kinds, key_cursor_get (cursor, FIELD_KIND));
    else
      break;
    if (kind <= UINT16_MAX)
      aim_at (seek, author_digest (seek), kind);
  }
}

/* The skip filter reads a subset of the searched events, which are nearly all notes. So the indexes
 * that would read every note have nothing left to offer once it is open. */
static void
open_search (Planner *planner, Snapshot *snapshot, Merge *merge)
{
  bool reads_all_notes = planner->authors == NULL && kind_set_contains (planner->kinds, KIND_NOTE);
  for (Plan *plan = planner->plans; plan < planner->plans + planner->count; plan++)
    if (reads_all_notes && (plan->type == PLAN_KINDS || plan->type == PLAN_TIME))
      plan->price = UINT64_MAX / 2;
  skip_scan_open (planner->filter->search, snapshot, merge);
}

void
planner_open (Planner *planner, Snapshot *snapshot, Merge *merge)
{
  Plan *plan = planner->current;
  plan->was_used = true;

  Seek seek = { .planner = planner, .snapshot = snapshot, .merge = merge };
  switch (plan->type) {
  case PLAN_IDS:
    open_ids (seek);
    break;
  case PLAN_TAG:
    merge_set_table (merge, KEYS_TAG, planner->kinds, planner->authors);
    make_seeks (seek, plan->tag->count, aim_at_tag, land_on_range);
    break;
  case PLAN_AUTHORS:
    merge_set_table (merge, KEYS_AUTHOR, NULL, NULL);
    make_seeks (seek, planner->authors->count, aim_at_author, land_on_author);
    break;
  case PLAN_KINDS:
    merge_set_table (merge, KEYS_KIND, NULL, planner->authors);
    make_seeks (seek, planner->kinds->count, aim_at_kind, land_on_range);
    break;
  case PLAN_SEARCH:
    open_search (planner, snapshot, merge);
    break;
  case PLAN_TIME:
    merge_set_table (merge, KEYS_TIME, planner->kinds, planner->authors);
    make_seeks (seek, 1, aim_at_time, land_on_range);
    break;
  }
}

bool
planner_yields_dead (const Planner *planner)
{
  return planner->current->type == PLAN_SEARCH;
}

/* What it would cost to open @plan and get @wanted more results, going by its waste so far. */
static uint64_t
outlook (const Plan *plan, uint64_t wanted)
{
  wanted = MIN (wanted, MAX (USUAL_PAGE, plan->found));
  return MIN (plan->waste * MAX_FORESIGHT, plan->waste * wanted / (plan->found + 1));
}

bool
planner_review (Planner *planner, uint64_t wanted)
{
  Plan *best = planner->current;
  uint64_t lowest = outlook (best, wanted);
  for (Plan *plan = planner->plans; plan < planner->plans + planner->count; plan++) {
    uint64_t cost = plan->price + 2 * outlook (plan, wanted);
    if (cost < lowest && planner->current->waste >= 2 * plan->waste) {
      best = plan;
      lowest = cost;
    }
  }

  bool changed = best != planner->current;
  planner->current = best;
  planner->next_review = best->waste + COST_SEEK / 2;
  return changed;
}

static void
append_plan_name (const Plan *plan, GString *out)
{
  static const char *const names[] = {
    [PLAN_IDS] = "id",     [PLAN_TAG] = "tag",       [PLAN_AUTHORS] = "author",
    [PLAN_KINDS] = "kind", [PLAN_SEARCH] = "search", [PLAN_TIME] = "time",
  };
  g_string_append_printf (out, "%s index", names[plan->type]);
  if (plan->type == PLAN_TAG)
    g_string_append_printf (out, " (#%c)", plan->tag->letter);
}

void
planner_explain (const Planner *planner, GString *out)
{
  for (const Plan *plan = planner->plans; plan < planner->plans + planner->count; plan++) {
    if (plan->was_used && plan != planner->current) {
      append_plan_name (plan, out);
      g_string_append (out, ", then ");
    }
  }
  if (planner->current->was_used)
    append_plan_name (planner->current, out);
  else
    g_string_append (out, "no index");
}
