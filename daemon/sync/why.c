#include "daemon/sync/why.h"

#include "daemon/sync/discovery.h"
#include "daemon/sync/saved.h"
#include "relay/sync/pull/report.h"
#include "store/views/viewer.h"

static json_t *
describe (const Puller *puller, const Person *person, bool running, bool followed)
{
  return json_pack ("{ss sb sb sb so}", "pubkey", bytes32_to_hex (&person->key).text, "running",
                    running, "followed", followed, "relay_list", person->has_relay_list, "relays",
                    report_why (puller, person, running));
}

json_t *
why_from_puller (const Puller *puller, Snapshot *snapshot, const Pubkey *person, GError **error)
{
  const Person *followed = wishes_find_person (puller_get_wishes (puller), person);
  if (followed != NULL)
    return describe (puller, followed, true, true);
  g_autoptr (Person) stranger = discovery_read_person (snapshot, person, error);
  return stranger != NULL ? describe (puller, stranger, true, false) : NULL;
}

static Channel *
no_channel_new (SyncIo *io G_GNUC_UNUSED, Link *link G_GNUC_UNUSED, const char *url G_GNUC_UNUSED)
{
  return NULL;
}

static void
no_channel_free (Channel *channel G_GNUC_UNUSED)
{
}

json_t *
why_from_saved (Store *store, State *state, const Pubkey *person, GError **error)
{
  g_autoptr (Snapshot) snapshot = store_snapshot (store, error);
  if (snapshot == NULL)
    return NULL;
  g_autoptr (Viewer) viewer = viewer_load (state, snapshot, NULL, error);
  if (viewer == NULL)
    return NULL;
  g_autoptr (Person) known = discovery_read_person (snapshot, person, error);
  if (known == NULL)
    return NULL;

  /* A Puller that is never given wishes or a tick only holds positions. */
  SyncIo io = { .channel_new = no_channel_new, .channel_free = no_channel_free };
  g_autoptr (Puller) puller = puller_new (&io);
  StoreStats stats = snapshot_get_stats (snapshot);
  Progress progress;
  bool outdated;
  if (!saved_load (state, &stats, puller, &progress, &outdated, error))
    return NULL;

  return describe (puller, known, false,
                   viewer_follows (viewer, person) || viewer_is_account (viewer, person));
}
