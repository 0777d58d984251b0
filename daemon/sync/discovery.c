#include "daemon/sync/discovery.h"

#include "store/event/kinds.h"
#include "store/views/viewer.h"

/* With more new events than this, starting over is quicker than looking through them. */
enum {
  MAX_TO_LOOK_THROUGH = 2000
};

struct Discovery {
  Settings *settings;
  State *state;
  Viewer *viewer; /* NULL when the settings are new */
  uint64_t last_arrival;
};

Discovery *
discovery_new (Settings *settings, State *state)
{
  Discovery *discovery = g_new (Discovery, 1);
  *discovery = (Discovery){ .settings = settings_ref (settings), .state = state };
  return discovery;
}

void
discovery_free (Discovery *discovery)
{
  g_clear_pointer (&discovery->viewer, viewer_unref);
  settings_unref (discovery->settings);
  g_free (discovery);
}

void
discovery_set_settings (Discovery *discovery, Settings *settings)
{
  settings_ref (settings);
  settings_unref (discovery->settings);
  discovery->settings = settings;
  g_clear_pointer (&discovery->viewer, viewer_unref);
}

const Settings *
discovery_get_settings (const Discovery *discovery)
{
  return discovery->settings;
}

static bool
find_list (Snapshot *snapshot, uint16_t kind, const Pubkey *author, const Event **out,
           GError **error)
{
  return snapshot_find_address (snapshot, kind, author, text_of (""), out, error);
}

Person *
discovery_read_person (Snapshot *snapshot, const Pubkey *key, GError **error)
{
  const Event *list = NULL;
  return find_list (snapshot, KIND_RELAY_LIST, key, &list, error) ? person_new (key, list) : NULL;
}

static void
add_urls (GPtrArray *list, const GPtrArray *typed)
{
  for (unsigned i = 0; i < typed->len; i++)
    url_list_add (list, text_of (typed->pdata[i]));
}

static void
read_settings (Wishes *wishes, const Settings *settings)
{
  add_urls (wishes->configured, settings->relays);
  add_urls (wishes->lookup, settings->lookup_relays);
  add_urls (wishes->fallback, settings->fallback_relays);
  for (unsigned i = 0; i < settings->mirrors->len; i++)
    wishes_add_mirror (wishes, settings->mirrors->pdata[i]);
  if (settings->history_days != HISTORY_ALL)
    wishes->reach.history_seconds = settings->history_days * DAY_SECONDS;
}

static bool
read_people (Wishes *wishes, const Wishes *current, const Viewer *viewer, Snapshot *snapshot,
             GError **error)
{
  const KeySet *follows = viewer_get_follows (viewer);
  const Pubkey *account = viewer_get_account (viewer);
  g_autoptr (GArray) keys = g_array_new (false, false, sizeof (Pubkey));
  g_array_append_vals (keys, follows->items, follows->count);
  g_array_append_vals (keys, account, account != NULL);

  g_autoptr (KeySet) people = key_set_new ((const Pubkey *) keys->data, keys->len);
  for (size_t i = 0; i < people->count; i++) {
    const Pubkey *key = &people->items[i];
    const Person *before = wishes_find_person (current, key);
    const Event *list = NULL;
    if (!find_list (snapshot, KIND_RELAY_LIST, key, &list, error))
      return false;
    g_ptr_array_add (wishes->people,
                     before != NULL ? person_renew (before, list) : person_new (key, list));
  }
  if (account == NULL)
    return true;

  const Event *follow_list = NULL, *blocked = NULL;
  if (!find_list (snapshot, KIND_FOLLOW_LIST, account, &follow_list, error) ||
      !find_list (snapshot, KIND_BLOCKED_RELAYS, account, &blocked, error))
    return false;
  wishes->account = wishes_find_person (wishes, account);
  if (follow_list != NULL)
    wishes_read_hints (wishes, follow_list);
  if (blocked != NULL)
    wishes_read_blocked (wishes, blocked);
  return true;
}

typedef struct {
  const Wishes *wishes;
  bool found;
} ListSearch;

static bool
look_for_list (const Event *event, void *data)
{
  ListSearch *search = data;
  const Person *account = search->wishes->account;
  if (event->kind == KIND_RELAY_LIST || event->kind == KIND_VANISH)
    search->found = wishes_find_person (search->wishes, &event->pubkey) != NULL;
  else if (event->kind == KIND_FOLLOW_LIST || event->kind == KIND_BLOCKED_RELAYS)
    search->found = account != NULL && bytes32_equal (&event->pubkey, &account->key);
  return !search->found;
}

static bool
check_for_change (Discovery *discovery, Snapshot *snapshot, const Wishes *current, bool *changed,
                  GError **error)
{
  const Settings *settings = discovery->settings;
  StoreStats stats = snapshot_get_stats (snapshot);

  *changed = true;
  if (discovery->viewer == NULL) {
    ViewerSettings own = { settings->account, (const Pubkey *) settings->follows->data,
                           settings->follows->len };
    discovery->viewer = viewer_load (discovery->state, snapshot, &own, error);
    return discovery->viewer != NULL;
  }
  if (!viewer_refresh (&discovery->viewer, discovery->state, snapshot, changed, error))
    return false;
  *changed |= stats.evicted_until != current->reach.evicted_until;
  if (*changed || current->people->len == 0)
    return true;

  ListSearch search = { current,
                        stats.last_arrival - discovery->last_arrival > MAX_TO_LOOK_THROUGH };
  if (!search.found &&
      !snapshot_walk_arrivals (snapshot, discovery->last_arrival, look_for_list, &search, error))
    return false;
  *changed = search.found;
  return true;
}

static Wishes *
make_wishes (const Discovery *discovery, Snapshot *snapshot, const Wishes *current, GError **error)
{
  g_autoptr (Wishes) wishes = wishes_new ();
  wishes->reach.evicted_until = snapshot_get_stats (snapshot).evicted_until;
  read_settings (wishes, discovery->settings);
  return read_people (wishes, current, discovery->viewer, snapshot, error)
             ? g_steal_pointer (&wishes)
             : NULL;
}

bool
discovery_update (Discovery *discovery, Snapshot *snapshot, const Wishes *current, Wishes **out,
                  GError **error)
{
  bool changed = false;
  *out = NULL;
  if (!check_for_change (discovery, snapshot, current, &changed, error) ||
      (changed && (*out = make_wishes (discovery, snapshot, current, error)) == NULL)) {
    g_clear_pointer (&discovery->viewer, viewer_unref); /* so that the next call starts over */
    return false;
  }
  discovery->last_arrival = snapshot_get_stats (snapshot).last_arrival;
  return true;
}
