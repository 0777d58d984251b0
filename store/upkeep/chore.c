#include "store/upkeep/chore.h"

#include "store/filter/search-terms.h"
#include "store/system/damage-note.h"
#include "store/upkeep/check.h"
#include "store/upkeep/pins.h"
#include "store/upkeep/prune.h"
#include "store/upkeep/survey.h"

enum {
  /* Growth that must pass between two rounds, as a fraction of the cap, so that a store that cannot
   * be made smaller is not rewritten over and over. */
  MIN_GROWTH_DIVISOR = 20,
};

struct Chore {
  RebuildMode mode;
  uint64_t max_size; /* 0 unless it is a maintenance */
  bool checks;
  Filter *prune; /* or NULL */
  uint64_t last_arrival;

  Store *store;
  State *state;
  Rebuild *rebuild; /* NULL once it proves needless */
  bool evicts;
  uint64_t headroom, bytes_before, bytes_after;
};

Chore *
chore_new_maintenance (uint64_t max_size)
{
  Chore *chore = g_new0 (Chore, 1);
  chore->max_size = max_size;
  return chore;
}

void
chore_add_check (Chore *chore)
{
  chore->checks = true;
}

static bool
read_prune_arguments (Chore *chore, const json_t *arguments, GError **error)
{
  const json_t *filter = json_object_get (arguments, "filter");
  const json_t *last_arrival = json_object_get (arguments, "last_arrival");
  if (filter == NULL || json_object_size (arguments) > (last_arrival != NULL ? 2 : 1))
    return roost_fail (error, ROOST_ERROR_INVALID,
                       "prune takes a filter, and optionally last_arrival");
  if (last_arrival != NULL &&
      (!json_is_integer (last_arrival) || json_integer_value (last_arrival) < 0))
    return roost_fail (error, ROOST_ERROR_INVALID, "last_arrival must be an arrival number");

  chore->last_arrival = last_arrival ? (uint64_t) json_integer_value (last_arrival) : UINT64_MAX;
  chore->prune = filter_from_json (filter, error);
  return chore->prune != NULL && (json_object_get (filter, "search") == NULL ||
                                  search_terms_require_some (chore->prune->search, error));
}

Chore *
chore_new_command (const char *name, const json_t *arguments, GError **error)
{
  g_autoptr (Chore) chore = g_new0 (Chore, 1);
  chore->mode = g_str_equal (name, "reindex") ? REBUILD_REINDEX : REBUILD_COMPACT;
  if (g_str_equal (name, "prune") && !read_prune_arguments (chore, arguments, error))
    return NULL;
  return g_steal_pointer (&chore);
}

void
chore_free (Chore *chore)
{
  g_clear_pointer (&chore->rebuild, rebuild_free);
  g_clear_pointer (&chore->prune, filter_unref);
  g_clear_pointer (&chore->store, store_unref);
  g_free (chore);
}

bool
chore_begin (Chore *chore, StoreWriter *writer, GError **error)
{
  chore->store = store_ref (store_writer_get_store (writer));
  chore->bytes_before = store_get_size (chore->store);
  chore->rebuild = store_writer_begin_rebuild (writer, chore->mode, error);
  return chore->rebuild != NULL;
}

/* Fails with an error that counts as damage if there is any sign of it. */
static bool
look_for_damage (const Chore *chore, GCancellable *cancellable, GError **error)
{
  if (damage_note_exists (store_get_directory (chore->store)))
    return roost_fail (error, ROOST_ERROR_BAD_INDEX, DAMAGE_NOTE_CAUSE);

  g_auto (CheckReport) report = { 0 };
  return !chore->checks ||
         (check_store (chore->store, false, &report, cancellable, error) &&
          (report.problems->len == 0 || roost_fail (error, ROOST_ERROR_BAD_INDEX, "%s",
                                                    (const char *) report.problems->pdata[0])));
}

static bool
plan_maintenance (Chore *chore, GCancellable *cancellable, GError **error)
{
  Survey survey;
  g_autoptr (GError) failure = NULL;
  if (!look_for_damage (chore, cancellable, &failure) ||
      !survey_store (chore->store, chore->state, chore->max_size, &survey, cancellable, &failure)) {
    if (roost_error_is_damage (failure)) {
      rebuild_make_repair (chore->rebuild, failure);
      return true;
    }
    g_propagate_error (error, g_steal_pointer (&failure));
    return false;
  }

  chore->evicts = survey.eviction != NULL;
  rebuild_set_removal (chore->rebuild, survey.eviction);
  if (!survey.compaction_is_due) {
    chore->headroom = survey.headroom;
    g_clear_pointer (&chore->rebuild, rebuild_free);
  }
  return true;
}

static bool
plan_prune (Chore *chore, GError **error)
{
  Removal *removal =
      prune_select (chore->store, chore->prune, chore->last_arrival, NULL, NULL, error);
  if (removal == NULL)
    return false;

  bool is_empty = removal->arrivals->len == 0;
  rebuild_set_removal (chore->rebuild, removal);
  if (is_empty)
    g_clear_pointer (&chore->rebuild, rebuild_free);
  return true;
}

bool
chore_work (Chore *chore, State *state, GCancellable *cancellable, GError **error)
{
  chore->state = state;
  return (chore->max_size == 0 || plan_maintenance (chore, cancellable, error)) &&
         (chore->prune == NULL || plan_prune (chore, error)) &&
         (chore->rebuild == NULL || rebuild_run (chore->rebuild, cancellable, error));
}

/* The user may have bookmarked one of the victims since they were chosen. */
static bool
spare_bookmarks (Chore *chore, GError **error)
{
  g_autoptr (GArray) ids = pins_list_bookmarks (chore->store, chore->state, error);
  for (size_t i = 0; ids != NULL && i < ids->len; i++)
    rebuild_spare (chore->rebuild, &g_array_index (ids, EventId, i));
  return ids != NULL;
}

bool
chore_finish (Chore *chore, StoreWriter *writer, GError **error)
{
  if ((chore->evicts && !spare_bookmarks (chore, error)) ||
      (chore->rebuild != NULL && !store_writer_finish_rebuild (writer, chore->rebuild, error)))
    return false;

  chore->bytes_after = store_get_size (chore->store);
  return true;
}

bool
chore_run (Chore *chore, StoreWriter *writer, State *state, GError **error)
{
  return chore_begin (chore, writer, error) && chore_work (chore, state, NULL, error) &&
         chore_finish (chore, writer, error);
}

json_t *
chore_get_result (const Chore *chore)
{
  static const char *const actions[] = {
    [REBUILD_COMPACT] = "compact",
    [REBUILD_REINDEX] = "reindex",
    [REBUILD_SALVAGE] = "salvage",
  };
  RebuildReport report =
      chore->rebuild ? rebuild_get_report (chore->rebuild) : (RebuildReport){ 0 };
  g_autofree char *set_aside = report.set_aside ? g_filename_display_name (report.set_aside) : NULL;
  return json_pack ("{s:s, s:I, s:I, s:I, s:I, s:s?}", "action",
                    chore->rebuild != NULL ? actions[report.mode] : "none", "removed",
                    (json_int_t) report.removed, "bytes_before", (json_int_t) chore->bytes_before,
                    "bytes_after", (json_int_t) chore->bytes_after, "damaged_bytes",
                    (json_int_t) report.damaged_bytes, "set_aside", set_aside);
}

uint64_t
chore_get_next_size (const Chore *chore)
{
  uint64_t least_growth = chore->max_size / MIN_GROWTH_DIVISOR;
  if (chore->rebuild == NULL)
    return chore->bytes_before + MIN (MAX (chore->headroom, least_growth), INT64_MAX);

  /* What was pulled during the rewrite has not been weighed, so only if nothing more was removed
   * does the next round have to wait for growth. */
  bool has_removed = rebuild_get_report (chore->rebuild).removed > 0;
  return MAX (chore->max_size,
              has_removed ? 0 : MIN (chore->bytes_before, chore->bytes_after) + least_growth);
}
