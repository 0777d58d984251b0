#include "store/query/plan.h"

#include "store/event/search-text.h"
#include "store/query/cost.h"
#include "store/query/seeks.h"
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

  switch (plan->type) {
  case PLAN_IDS:
    seek_ids (merge, snapshot, planner->filter->ids);
    break;
  case PLAN_TAG:
    seek_tag (merge, snapshot, plan->tag, planner->kinds, planner->authors);
    break;
  case PLAN_AUTHORS:
    seek_authors (merge, snapshot, planner->kinds, planner->authors);
    break;
  case PLAN_KINDS:
    seek_kinds (merge, snapshot, planner->kinds, planner->authors);
    break;
  case PLAN_SEARCH:
    open_search (planner, snapshot, merge);
    break;
  case PLAN_TIME:
    seek_time (merge, snapshot, planner->kinds, planner->authors);
    break;
  }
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
