#include "store/views/viewer.h"

#include "store/event/kinds.h"
#include "store/state/lists.h"
#include "store/views/follow-sets.h"
#include "store/views/mutes.h"

typedef enum {
  LIST_FOLLOWS,
  LIST_MUTES,
  LIST_BOOKMARKS,
  LIST_COUNT,
} AccountList;

/* Everything that a viewer is made from, in a form that is quick to compare. */
typedef struct {
  uint64_t state_revision;
  EventId lists[LIST_COUNT]; /* zeros for one that is not held */
} Stamp;

struct Viewer {
  ViewerSettings settings; /* owns its arrays */
  Stamp stamp;
  bool has_account;
  Pubkey account;
  KeySet *follows;
  Mutes *mutes;
  GPtrArray *bookmarks;
};

static bool
find_lists (const Viewer *viewer, Snapshot *snapshot, const Event *lists[LIST_COUNT], Stamp *stamp,
            GError **error)
{
  static const uint16_t kinds[LIST_COUNT] = {
    [LIST_FOLLOWS] = KIND_FOLLOW_LIST,
    [LIST_MUTES] = KIND_MUTE_LIST,
    [LIST_BOOKMARKS] = KIND_BOOKMARK_LIST,
  };
  for (size_t i = 0; i < LIST_COUNT && viewer->has_account; i++) {
    if (!snapshot_find_address (snapshot, kinds[i], &viewer->account, text_of (""), &lists[i],
                                error))
      return false;
    if (lists[i] != NULL)
      stamp->lists[i] = lists[i]->id;
  }
  return true;
}

static bool
load_account (Viewer *viewer, State *state, GError **error)
{
  if (viewer->settings.account == NULL)
    return state_get_account (state, &viewer->account, &viewer->has_account, error);
  viewer->account = *viewer->settings.account;
  viewer->has_account = true;
  return true;
}

static bool
load_follows (Viewer *viewer, State *state, const Event *list, GError **error)
{
  g_autoptr (GArray) people = state_list_get_keys (state, STATE_LIST_FOLLOWS, error);
  if (people == NULL)
    return false;
  g_autoptr (GArray) published = state_list_get_keys (state, STATE_LIST_SETTINGS_FOLLOWS, error);
  if (published == NULL)
    return false;

  g_array_append_vals (people, published->data, published->len);
  g_array_append_vals (people, viewer->settings.follows, viewer->settings.follow_count);
  follow_list_append_keys (list, "p", people);
  viewer->follows = key_set_new ((const Pubkey *) people->data, people->len);
  return true;
}

static void
add_bookmark (Viewer *viewer, Pointer pointer)
{
  if (pointer.type == POINTER_EVENT || pointer.type == POINTER_ADDRESS)
    g_ptr_array_add (viewer->bookmarks, pointer_copy (&pointer));
}

static bool
load_bookmarks (Viewer *viewer, State *state, const Event *list, GError **error)
{
  g_autoptr (GPtrArray) local = state_list_get (state, STATE_LIST_BOOKMARKS, error);
  if (local == NULL)
    return false;
  for (size_t i = 0; i < local->len; i++)
    add_bookmark (viewer, pointer_from_text (text_of (local->pdata[i])));

  Tag tag;
  if (list != NULL)
    for (TagIter tags = event_tags (list); tag_iter_next (&tags, &tag);)
      add_bookmark (viewer, pointer_from_tag (&tag));
  return true;
}

Viewer *
viewer_load (State *state, Snapshot *snapshot, const ViewerSettings *settings, GError **error)
{
  g_autoptr (Viewer) viewer = g_atomic_rc_box_new0 (Viewer);
  viewer->bookmarks = g_ptr_array_new_with_free_func ((GDestroyNotify) pointer_free);
  if (settings != NULL)
    viewer->settings = (ViewerSettings){
      .account = g_memdup2 (settings->account, sizeof (Pubkey)),
      .follows = g_memdup2 (settings->follows, settings->follow_count * sizeof (Pubkey)),
      .follow_count = settings->follow_count,
    };

  /* The revision is read first, so a change that comes in between leaves the viewer out of date
   * rather than wrongly current. */
  const Event *lists[LIST_COUNT] = { 0 };
  if (!state_get_revision (state, &viewer->stamp.state_revision, error) ||
      !load_account (viewer, state, error) ||
      !find_lists (viewer, snapshot, lists, &viewer->stamp, error) ||
      !load_follows (viewer, state, lists[LIST_FOLLOWS], error) ||
      !load_bookmarks (viewer, state, lists[LIST_BOOKMARKS], error))
    return NULL;
  viewer->mutes = mutes_load (state, lists[LIST_MUTES], error);
  return viewer->mutes != NULL ? g_steal_pointer (&viewer) : NULL;
}

Viewer *
viewer_ref (Viewer *viewer)
{
  return g_atomic_rc_box_acquire (viewer);
}

static void
viewer_clear (void *data)
{
  Viewer *viewer = data;
  g_free ((void *) viewer->settings.account);
  g_free ((void *) viewer->settings.follows);
  g_clear_pointer (&viewer->follows, key_set_free);
  g_clear_pointer (&viewer->mutes, mutes_free);
  g_ptr_array_unref (viewer->bookmarks);
}

void
viewer_unref (Viewer *viewer)
{
  g_atomic_rc_box_release_full (viewer, viewer_clear);
}

bool
viewer_refresh (Viewer **viewer, State *state, Snapshot *snapshot, bool *changed, GError **error)
{
  Viewer *old = *viewer;
  Stamp now = { 0 };
  const Event *lists[LIST_COUNT] = { 0 };
  if (old != NULL && (!state_get_revision (state, &now.state_revision, error) ||
                      !find_lists (old, snapshot, lists, &now, error)))
    return false;

  bool is_stale = old == NULL || memcmp (&now, &old->stamp, sizeof now) != 0;
  if (is_stale) {
    Viewer *fresh = viewer_load (state, snapshot, old != NULL ? &old->settings : NULL, error);
    if (fresh == NULL)
      return false;
    g_clear_pointer (&old, viewer_unref);
    *viewer = fresh;
  }
  if (changed != NULL)
    *changed = is_stale;
  return true;
}

const Pubkey *
viewer_get_account (const Viewer *viewer)
{
  return viewer->has_account ? &viewer->account : NULL;
}

bool
viewer_is_account (const Viewer *viewer, const Pubkey *person)
{
  return viewer->has_account && bytes32_equal (&viewer->account, person);
}

const KeySet *
viewer_get_follows (const Viewer *viewer)
{
  return viewer->follows;
}

bool
viewer_follows (const Viewer *viewer, const Pubkey *person)
{
  return key_set_contains (viewer->follows, person);
}

bool
viewer_has_mutes (const Viewer *viewer)
{
  return !mutes_is_empty (viewer->mutes);
}

bool
viewer_mutes_person (const Viewer *viewer, const Pubkey *person)
{
  return mutes_cover_person (viewer->mutes, person) && !viewer_is_account (viewer, person);
}

bool
viewer_mutes_event (const Viewer *viewer, const Event *event)
{
  return viewer_mutes_event_except (viewer, event, &(MuteExceptions){ 0 });
}

bool
viewer_mutes_event_except (const Viewer *viewer, const Event *event,
                           const MuteExceptions *exceptions)
{
  if (mutes_is_empty (viewer->mutes) || viewer_is_account (viewer, &event->pubkey))
    return false;
  bool is_spared = exceptions->person != NULL && bytes32_equal (exceptions->person, &event->pubkey);
  return (!is_spared && mutes_cover_person (viewer->mutes, &event->pubkey)) ||
         (!exceptions->threads && mutes_cover_thread (viewer->mutes, event)) ||
         mutes_cover_text (viewer->mutes, event, exceptions->hashtag);
}

const GPtrArray *
viewer_get_bookmarks (const Viewer *viewer)
{
  return viewer->bookmarks;
}

bool
viewer_has_bookmark (const Viewer *viewer, const Event *event)
{
  for (size_t i = 0; i < viewer->bookmarks->len; i++)
    if (pointer_matches (viewer->bookmarks->pdata[i], event))
      return true;
  return false;
}
