#include "relay/sync/pull/puller.h"

#define REPLAN_DELAY 300 /* failures come in bunches */
#define CLOCK_JUMP SECONDS (60)

enum {
  KEPT_FOR_URGENT = 3, /* connections that visits leave free */
  MAX_PEERS = 5000,    /* past this, hints are not followed */
};

struct Puller {
  Scope scope;
  Wishes *wishes;
  GPtrArray *peers;
  GHashTable *by_url;
  bool stopped, ticking;
  Millis replan_at;
  Millis wake_at;
  Millis clock_offset; /* between the two clocks, at the last tick; 0 before the first */
};

static void
wake_by (Puller *puller, Millis when)
{
  if (when < puller->wake_at && !puller->ticking) {
    puller->wake_at = when;
    puller->scope.io->wake_at (puller->scope.io, when);
  }
}

static void
on_peer_changed (Peer *peer G_GNUC_UNUSED, void *data)
{
  wake_by (data, 0);
}

static Peer *
peer_at (const Puller *puller, unsigned index)
{
  return puller->peers->pdata[index];
}

Puller *
puller_new (SyncIo *io)
{
  Puller *puller = g_new (Puller, 1);
  *puller = (Puller){ .scope = { .io = io, .declined = declined_new () },
                      .wishes = wishes_new (),
                      .peers = g_ptr_array_new (),
                      .by_url = g_hash_table_new (g_str_hash, g_str_equal),
                      .replan_at = MILLIS_NEVER,
                      .wake_at = MILLIS_NEVER };
  return puller;
}

void
puller_free (Puller *puller)
{
  puller->stopped = true;
  puller->ticking = true;
  g_hash_table_remove_all (puller->by_url);
  while (puller->peers->len > 0)
    peer_free (g_ptr_array_steal_index (puller->peers, puller->peers->len - 1));
  g_ptr_array_unref (puller->peers);
  g_hash_table_unref (puller->by_url);
  wishes_free (puller->wishes);
  declined_free (puller->scope.declined);
  g_free (puller);
}

const Wishes *
puller_get_wishes (const Puller *puller)
{
  return puller->wishes;
}

const Scope *
puller_get_scope (const Puller *puller)
{
  return &puller->scope;
}

const GPtrArray *
puller_get_peers (const Puller *puller)
{
  return puller->peers;
}

Peer *
puller_find_peer (const Puller *puller, const char *url)
{
  return g_hash_table_lookup (puller->by_url, url);
}

Peer *
puller_get_peer (Puller *puller, const char *url)
{
  Peer *peer = puller_find_peer (puller, url);
  if (peer == NULL) {
    peer = peer_new (&puller->scope, url, on_peer_changed, puller);
    g_ptr_array_add (puller->peers, peer);
    g_hash_table_insert (puller->by_url, peer->url, peer);
  }
  return peer;
}

static NamedBy
named_by (const Wishes *wishes, const char *url)
{
  bool is_setting = url_list_contains (wishes->configured, url) ||
                    url_list_contains (wishes->lookup, url) ||
                    url_list_contains (wishes->fallback, url);
  return is_setting ? NAMED_BY_USER : NAMED_BY_FOLLOW;
}

bool
puller_may_contact (const Puller *puller, const char *url, GError **error)
{
  const Wishes *wishes = puller->wishes;
  if (puller->stopped)
    return roost_fail (error, ROOST_ERROR_DENIED, "pulling has stopped");
  if (url_list_contains (wishes->blocked, url) && !url_list_contains (wishes->configured, url))
    return roost_fail (error, ROOST_ERROR_DENIED, "the account's list of blocked relays names it");
  return puller->scope.io->may_contact (puller->scope.io, url, named_by (wishes, url), error);
}

Peer *
puller_reach (Puller *puller, const char *url)
{
  if (!puller_may_contact (puller, url, NULL) ||
      (puller->peers->len >= MAX_PEERS && puller_find_peer (puller, url) == NULL))
    return NULL;
  Peer *peer = puller_get_peer (puller, url);
  return link_get_status (peer->link)->state != LINK_RESTING ? peer : NULL;
}

static Health
rate (const char *url, const Pubkey *person, void *data)
{
  Puller *puller = data;
  if (person == NULL && !puller_may_contact (puller, url, NULL))
    return HEALTH_FORBIDDEN;
  const Peer *peer = puller_find_peer (puller, url);
  return peer != NULL ? peer_rate (peer, person) : HEALTH_UNPROVEN;
}

static bool
is_standing (const char *url, void *data)
{
  const Peer *peer = puller_find_peer (data, url);
  return peer != NULL && peer->standing;
}

static void
replan (Puller *puller)
{
  static const RouteFuncs funcs = { rate, is_standing };
  g_autoptr (GPtrArray) routes = routes_plan (puller->wishes, &funcs, puller);
  g_autoptr (GHashTable) routed = g_hash_table_new (NULL, NULL);
  GPtrArray *ordered = g_ptr_array_new ();

  for (unsigned i = 0; i < routes->len; i++) {
    const Route *route = routes->pdata[i];
    Peer *peer = puller_get_peer (puller, route->url);
    peer_set_route (peer, route, NULL);
    g_hash_table_add (routed, peer);
    g_ptr_array_add (ordered, peer);
  }
  for (unsigned i = 0; i < puller->peers->len; i++) {
    Peer *peer = peer_at (puller, i);
    if (g_hash_table_contains (routed, peer))
      continue;
    g_autoptr (GError) error = NULL;
    peer_set_route (peer, NULL,
                    puller_may_contact (puller, peer->url, &error) ? NULL : error->message);
    g_ptr_array_add (ordered, peer);
  }

  g_ptr_array_unref (puller->peers);
  puller->peers = ordered;
  puller->replan_at = MILLIS_NEVER;
}

static void
forget_others (Puller *puller)
{
  const GPtrArray *people = puller->wishes->people;
  g_autofree Pubkey *keys = g_new (Pubkey, people->len);
  for (unsigned i = 0; i < people->len; i++)
    keys[i] = ((const Person *) people->pdata[i])->key;

  g_autoptr (KeySet) kept = key_set_new (keys, people->len);
  for (unsigned i = 0; i < puller->peers->len; i++)
    subjects_forget (peer_at (puller, i)->subjects, kept);
}

void
puller_set_wishes (Puller *puller, Wishes *wishes)
{
  wishes_free (puller->wishes);
  puller->wishes = wishes;
  puller->scope.reach = wishes->reach;
  for (unsigned i = 0; i < wishes->configured->len; i++)
    puller_get_peer (puller, wishes->configured->pdata[i]); /* so that its status always shows */
  replan (puller);
  forget_others (puller);
  wake_by (puller, 0);
}

void
puller_set_hurry (Puller *puller, bool hurry)
{
  puller->scope.hurry = hurry;
  replan (puller);
  wake_by (puller, 0);
}

void
puller_rouse (Puller *puller)
{
  for (unsigned i = 0; i < puller->peers->len; i++)
    peer_rouse (peer_at (puller, i));
  puller->replan_at = 0;
}

void
puller_retry (Puller *puller)
{
  for (unsigned i = 0; i < puller->peers->len; i++)
    link_forgive (peer_at (puller, i)->link, true);
  replan (puller);
}

void
puller_stop (Puller *puller)
{
  puller->stopped = true;
  for (unsigned i = 0; i < puller->peers->len; i++)
    link_disconnect (peer_at (puller, i)->link, NULL);
}

void
puller_forget_positions (Puller *puller)
{
  for (unsigned i = 0; i < puller->peers->len; i++) {
    link_disconnect (peer_at (puller, i)->link, NULL);
    subjects_forget (peer_at (puller, i)->subjects, NULL);
  }
  replan (puller);
}

static bool
is_connected (const Peer *peer)
{
  LinkState state = link_get_status (peer->link)->state;
  return state == LINK_CONNECTING || state == LINK_OPEN;
}

static bool
goes_before (const Peer *a, const Peer *b)
{
  return a->need != b->need ? a->need > b->need : a->needy_since < b->needy_since;
}

static bool
make_room (Puller *puller)
{
  for (unsigned i = 0; i < puller->peers->len; i++) {
    Peer *peer = peer_at (puller, i);
    if (is_connected (peer) && peer->due != 0 && peer_is_loitering (peer)) {
      link_disconnect (peer->link, NULL);
      return true;
    }
  }
  return false;
}

/* Returns false once nobody is waiting, or the next in line has to go on waiting. */
static bool
connect_next (Puller *puller)
{
  unsigned connections = 0;
  Peer *next = NULL;
  for (unsigned i = 0; i < puller->peers->len; i++) {
    Peer *peer = peer_at (puller, i);
    connections += is_connected (peer);
    if (link_get_status (peer->link)->state == LINK_IDLE && peer->need != NEED_NOTHING &&
        peer->due != 0 && (next == NULL || goes_before (peer, next)))
      next = peer;
  }
  if (next == NULL)
    return false;

  bool is_visit = next->need == NEED_VISIT && !puller->scope.hurry;
  unsigned most = ROUTES_CONNECTIONS - (is_visit ? KEPT_FOR_URGENT : 0);
  if (connections >= most && !(next->roles & ROLE_CONFIGURED) && !make_room (puller))
    return false;
  link_connect (next->link, named_by (puller->wishes, next->url));
  return true;
}

/* The steady clock stands still during sleep, and the other does not. */
static void
notice_sleep (Puller *puller, Millis now)
{
  Millis offset = SECONDS (puller->scope.io->unix_time (puller->scope.io)) - now;
  if (puller->clock_offset != 0 && ABS (offset - puller->clock_offset) > CLOCK_JUMP)
    puller_rouse (puller);
  puller->clock_offset = offset;
}

void
puller_tick (Puller *puller)
{
  if (puller->stopped)
    return;
  Millis now = puller->scope.io->now (puller->scope.io);
  puller->ticking = true;
  notice_sleep (puller, now);
  if (puller->replan_at <= now)
    replan (puller);

  for (unsigned i = 0; i < puller->peers->len; i++) {
    Peer *peer = peer_at (puller, i);
    if (peer->due > now)
      continue;
    unsigned ailments = peer->ailments;
    peer_take_turn (peer);
    if (peer->ailments != ailments)
      puller->replan_at = MIN (puller->replan_at, now + REPLAN_DELAY);
  }
  while (connect_next (puller))
    continue;

  Millis next = puller->replan_at;
  for (unsigned i = 0; i < puller->peers->len; i++)
    next = MIN (next, peer_at (puller, i)->due);
  puller->ticking = false;
  puller->wake_at = next;
  puller->scope.io->wake_at (puller->scope.io, next);
}

static bool
is_settled (const Puller *puller, bool standing_only)
{
  for (unsigned i = 0; i < puller->peers->len; i++) {
    const Peer *peer = peer_at (puller, i);
    bool hopeless = puller->scope.hurry
                        ? link_has_given_up (peer->link) && link_is_quiet (peer->link)
                        : link_is_failing (peer->link);
    if (!peer->caught_up && !hopeless && (peer->standing || !standing_only))
      return false;
    if (puller->scope.hurry && peer->due == 0)
      return false;
  }
  return !puller->scope.hurry || puller->replan_at == MILLIS_NEVER;
}

bool
puller_is_settled (const Puller *puller)
{
  return is_settled (puller, false);
}

bool
puller_is_current (const Puller *puller)
{
  return is_settled (puller, !puller->scope.hurry) && puller_is_online (puller);
}

bool
puller_is_online (const Puller *puller)
{
  for (unsigned i = 0; i < puller->peers->len; i++) {
    const Peer *peer = peer_at (puller, i);
    if (link_get_status (peer->link)->has_answered && !link_is_failing (peer->link) &&
        peer->forbidden == NULL)
      return true;
  }
  return false;
}

bool
puller_has_synced (const Puller *puller)
{
  const Wishes *wishes = puller->wishes;
  for (unsigned i = 0; i < puller->peers->len; i++) {
    const Peer *peer = peer_at (puller, i);
    const LinkStatus *status = link_get_status (peer->link);
    if (peer->caught_up && peer->subjects->wanted->len > 0 &&
        (peer->ailments < peer->subjects->wanted->len ||
         (status->omits_eose && status->events > 0)))
      return true;
  }
  return wishes->people->len + wishes->mirrors->len == 0;
}
