#include "store/views/people.h"

#include "store/event/fold.h"
#include "store/event/plain.h"
#include "store/event/search-text.h"
#include "store/filter/search-terms.h"
#include "store/views/lookup.h"

/* A profile's search text begins with its four spellings of a name and its NIP-05 address, folded,
 * so only the profiles that are returned need parsing. */
enum {
  NAME_FIELDS = 4,
  SEARCHED_FIELDS = NAME_FIELDS + 1,
};

typedef enum {
  FIT_WHOLE_NAME,
  FIT_START_OF_NAME,
  FIT_PART,
  FIT_COUNT,
  FIT_NONE = FIT_COUNT,
} Fit;

typedef struct {
  const Viewer *viewer;
  const SearchTerms *terms;
  Text folded_words;
  bool wants_follows; /* or else strangers */
  size_t room;
  GPtrArray *found[FIT_COUNT]; /* of Event, newest first */
} Ranking;

static Fit
fit_of_name (Text name, Text words)
{
  if (name.length < words.length || memcmp (name.data, words.data, words.length) != 0)
    return FIT_PART;
  return name.length == words.length ? FIT_WHOLE_NAME : FIT_START_OF_NAME;
}

static Fit
fit_of_profile (const Ranking *ranking, const Event *event)
{
  Text text = event_search_text (event), rest = text;
  Fit best = FIT_PART;
  for (size_t field = 0; field < SEARCHED_FIELDS && rest.length > 0; field++) {
    Text name = { rest.data, strnlen (rest.data, rest.length) };
    Fit fit = field < NAME_FIELDS ? fit_of_name (name, ranking->folded_words) : FIT_PART;
    best = MIN (best, fit);
    rest = plain_skip (rest, MIN (name.length + 1, rest.length));
  }
  Text names = { text.data, text.length - rest.length };
  return search_terms_match_folded (ranking->terms, names) ? best : FIT_NONE;
}

static bool
rank_profile (const Event *event, void *data)
{
  Ranking *ranking = data;
  Fit fit = fit_of_profile (ranking, event);
  if (fit != FIT_NONE && ranking->found[fit]->len < ranking->room &&
      viewer_follows (ranking->viewer, &event->pubkey) == ranking->wants_follows &&
      !viewer_mutes_person (ranking->viewer, &event->pubkey))
    g_ptr_array_add (ranking->found[fit], (void *) event);
  return ranking->found[FIT_WHOLE_NAME]->len < ranking->room;
}

/* Fills @profiles up to @limit with the best of what @filter finds. */
static bool
add_best (Ranking *ranking, Filter *filter, Snapshot *snapshot, size_t limit, GPtrArray *profiles,
          GCancellable *cancellable, GError **error)
{
  ranking->room = limit - profiles->len;
  if (ranking->room == 0)
    return true;

  for (Fit fit = 0; fit < FIT_COUNT; fit++)
    ranking->found[fit] = g_ptr_array_new ();
  g_autoptr (Query) query = query_new (&filter, 1);
  bool done =
      query_foreach_cancellable (query, snapshot, cancellable, rank_profile, ranking, error);

  for (Fit fit = 0; fit < FIT_COUNT; fit++) {
    g_autoptr (GPtrArray) found = ranking->found[fit];
    for (size_t i = 0; done && i < found->len && profiles->len < limit; i++)
      g_ptr_array_add (profiles, profile_from_event (found->pdata[i]));
  }
  return done;
}

GPtrArray *
people_search (const Viewer *viewer, Snapshot *snapshot, const char *words, size_t limit,
               GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) profiles = g_ptr_array_new_with_free_func ((GDestroyNotify) profile_free);
  words += strspn (words, " @");

  static const uint16_t kinds[] = { KIND_PROFILE };
  g_autoptr (Filter) everyone = lookup_filter_new (kinds);
  if (!filter_set_search (everyone, words, error))
    return NULL;
  size_t word_count = 0;
  if (everyone->search != NULL)
    search_terms_get_required (everyone->search, &word_count);
  if (word_count == 0)
    return g_steal_pointer (&profiles);

  const KeySet *follow_keys = viewer_get_follows (viewer);
  g_autoptr (Filter) follows = filter_copy (everyone);
  filter_set_authors (follows, follow_keys->items, follow_keys->count);

  g_autofree char *folded = g_strstrip (fold_text (text_of (words)));
  Ranking ranking = { .viewer = viewer,
                      .terms = everyone->search,
                      .folded_words = text_of (folded) };
  ranking.wants_follows = true;
  if (!add_best (&ranking, follows, snapshot, limit, profiles, cancellable, error))
    return NULL;
  ranking.wants_follows = false;
  if (!add_best (&ranking, everyone, snapshot, limit, profiles, cancellable, error))
    return NULL;
  return g_steal_pointer (&profiles);
}
