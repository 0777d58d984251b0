#include "relay/sync/pull/peer.h"

#define LINGER SECONDS (10) /* one errand often brings another */
#define SWEEP_INTERVAL (DAY_SECONDS / 2)
#define LATE_SECONDS (2 * DAY_SECONDS)
#define NIP77_MEMORY (7 * DAY_SECONDS)

static const int64_t poll_seconds[] = {
  [PACE_LIVE] = 5 * 60, /* where it could not be subscribed to */
  [PACE_SOON] = 15 * 60,
  [PACE_RARE] = DAY_SECONDS / 4,
};

static void
wake (void *data)
{
  Peer *peer = data;
  peer->due = 0;
  peer->changed (peer, peer->data);
}

static void
on_verified (const Event *event, StoreOutcome outcome, void *data)
{
  Peer *peer = data;
  if (outcome != STORE_ADDED && outcome != STORE_DUPLICATE && outcome != STORE_EPHEMERAL)
    declined_add (peer->scope->declined, &event->id);

  Subject *subject = subjects_find (peer->subjects, TOPIC_NOTES, &event->pubkey);
  if (subject != NULL)
    subject->events++;
}

static const LinkFuncs link_funcs = { wake, on_verified };

Peer *
peer_new (const Scope *scope, const char *url, PeerChangedFunc changed, void *data)
{
  Peer *peer = g_new (Peer, 1);
  *peer = (Peer){ .url = g_strdup (url),
                  .subjects = subjects_new (),
                  .scope = scope,
                  .caught_up = true,
                  .idle_since = MILLIS_NEVER,
                  .changed = changed,
                  .data = data };
  peer->link = link_new (scope->io, url, &scope->hurry, &link_funcs, peer);
  peer->errands = errands_new (peer->link);
  peer->pager = pager_new (scope, peer->link, peer->errands, peer->subjects);
  peer->listening = listening_new (scope, peer->link, peer->subjects);
  return peer;
}

void
peer_free (Peer *peer)
{
  link_free (peer->link);
  errands_free (peer->errands);
  pager_free (peer->pager);
  listening_free (peer->listening);
  subjects_free (peer->subjects);
  g_free (peer->forbidden);
  g_free (peer->url);
  g_free (peer);
}

void
peer_set_route (Peer *peer, const Route *route, const char *forbidden)
{
  listening_record (peer->listening);
  peer->roles = route != NULL ? route->roles : 0;
  peer->standing = route != NULL && route->standing;
  subjects_set_wants (peer->subjects, route != NULL ? (const Want *) route->wants->data : NULL,
                      route != NULL ? route->wants->len : 0);
  g_free (peer->forbidden);
  peer->forbidden = g_strdup (forbidden);
  listening_invalidate (peer->listening);
  peer->caught_up = peer->caught_up && pager_is_caught_up (peer->pager);
  wake (peer);
}

void
peer_add_errand (Peer *peer, Filter *filter, bool urgent, const ErrandFuncs *funcs, void *data)
{
  errands_add (peer->errands, REQUEST_STORED, filter, urgent, funcs, data);
  wake (peer);
}

static Subject *
wanted_at (const Peer *peer, unsigned index)
{
  return peer->subjects->wanted->pdata[index];
}

/* Never, or by a clock that has since been set back. */
static bool
is_unrefreshed (const Subject *subject, int64_t now)
{
  return subject->horizon == 0 || subject->horizon > now;
}

/* These two are Unix times, so that they come due during sleep too. */
static int64_t
next_poll (const Peer *peer, int64_t now)
{
  int64_t next = INT64_MAX;
  for (unsigned i = 0; i < peer->subjects->wanted->len; i++) {
    const Subject *subject = wanted_at (peer, i);
    if (is_unrefreshed (subject, now))
      return 0;
    if (!subject->listening && !peer->scope->hurry)
      next = MIN (next, subject->horizon + poll_seconds[subject->pace]);
  }
  return next;
}

static int64_t
next_sweep (const Peer *peer, int64_t now)
{
  if (peer->subjects->wanted->len == 0 || (peer->scope->hurry && peer->sweep_begun_at != 0))
    return INT64_MAX;
  return peer->sweep_begun_at == 0 || peer->sweep_begun_at > now
             ? 0
             : peer->sweep_begun_at + SWEEP_INTERVAL;
}

/* Subjects that are nearly due go along, so that they stay in the same filters. */
static void
poll_subjects (Peer *peer, int64_t now, bool all)
{
  for (unsigned i = 0; i < peer->subjects->wanted->len; i++) {
    Subject *subject = wanted_at (peer, i);
    bool due = now - subject->horizon >= poll_seconds[subject->pace] / 2;
    if (is_unrefreshed (subject, now) || (all && subject->horizon != now) ||
        (due && !subject->listening))
      subjects_refresh (peer->subjects, subject, peer->scope->reach, now);
  }
}

/* The first sweep of a run is made in any case where NIP-77 makes it cheap. */
static void
begin_sweep (Peer *peer, int64_t now)
{
  int64_t swept_at = MIN (peer->memory.swept_at, now);
  bool overdue = swept_at != 0 && now - swept_at >= SWEEP_INTERVAL;

  if (link_get_status (peer->link)->nip77 == SUPPORT_NO && peer->memory.lacked_nip77_at != 0 &&
      now - peer->memory.lacked_nip77_at >= NIP77_MEMORY) {
    peer->memory.lacked_nip77_at = 0;
    link_set_nip77 (peer->link, SUPPORT_UNKNOWN);
  }
  listening_record (peer->listening);
  poll_subjects (peer, now, true);
  pager_sweep (peer->pager, overdue ? MAX (swept_at - LATE_SECONDS, 0) : SPAN_END);
  peer->sweep_unsaved = overdue || swept_at == 0;
  peer->sweep_begun_at = peer->sweep_unsaved ? now : swept_at;
}

static void
send_requests (Peer *peer, int64_t now)
{
  if (peer->standing && !peer->scope->hurry)
    link_ask_description (peer->link);
  errands_send (peer->errands, true);
  if (!listening_send (peer->listening))
    return;

  if (next_sweep (peer, now) <= now)
    begin_sweep (peer, now);
  else if (next_poll (peer, now) <= now)
    poll_subjects (peer, now, false);
  pager_send (peer->pager);
}

static void
remember (Peer *peer, int64_t now)
{
  RelayMemory before = peer->memory;
  Support nip77 = link_get_status (peer->link)->nip77;

  peer->memory.has_nip77 = nip77 == SUPPORT_YES;
  if (nip77 != SUPPORT_NO)
    peer->memory.lacked_nip77_at = 0;
  else if (peer->memory.lacked_nip77_at == 0)
    peer->memory.lacked_nip77_at = now;
  if (peer->caught_up && peer->sweep_unsaved) {
    peer->memory.swept_at = peer->sweep_begun_at;
    peer->sweep_unsaved = false;
  }
  peer->subjects->changed |= before.has_nip77 != peer->memory.has_nip77 ||
                             before.lacked_nip77_at != peer->memory.lacked_nip77_at ||
                             before.swept_at != peer->memory.swept_at;
}

static Millis
next_work (Peer *peer, Millis now, int64_t unix_time)
{
  if (errands_are_waiting (peer->errands, false))
    return now;
  Millis next = pager_next_work (peer->pager);
  int64_t routine = MIN (next_poll (peer, unix_time), next_sweep (peer, unix_time));
  if (routine != INT64_MAX)
    next = MIN (next, now + SECONDS (MAX (routine - unix_time, 0)));
  return next;
}

static PeerNeed
find_need (const Peer *peer, bool has_work)
{
  if (peer->forbidden != NULL)
    return NEED_NOTHING;
  if ((peer->standing && (has_work || !peer->scope->hurry)) ||
      errands_are_waiting (peer->errands, true))
    return NEED_STANDING;
  return has_work ? NEED_VISIT : NEED_NOTHING;
}

static unsigned
count_ailments (const Peer *peer)
{
  if (link_is_failing (peer->link))
    return UINT_MAX;
  unsigned count = 0;
  for (unsigned i = 0; i < peer->subjects->wanted->len; i++)
    count += pager_is_failing (wanted_at (peer, i));
  return count;
}

static void
take_stock (Peer *peer, Millis now, int64_t unix_time)
{
  Millis work = next_work (peer, now, unix_time);
  bool quiet = link_is_quiet (peer->link);
  PeerNeed need = find_need (peer, work <= now);

  if (peer->need == NEED_NOTHING || link_get_status (peer->link)->state != LINK_IDLE)
    peer->needy_since = now;
  peer->need = need;
  peer->caught_up =
      quiet && !errands_are_waiting (peer->errands, false) && pager_is_caught_up (peer->pager);
  peer->ailments = count_ailments (peer);

  bool idle = need == NEED_NOTHING && quiet && link_get_status (peer->link)->state == LINK_OPEN;
  peer->idle_since = idle ? MIN (peer->idle_since, now) : MILLIS_NEVER;

  /* Work that is due already waits for room or a connection, either of which wakes us. */
  peer->due = MIN (peer->due, work > now ? work : MILLIS_NEVER);
  peer->due = MIN (peer->due, link_finish_turn (peer->link));
  if (link_get_status (peer->link)->state == LINK_OPEN)
    peer->due = MIN (peer->due, listening_next_retry (peer->listening));
  if (idle)
    peer->due = MIN (peer->due, peer->idle_since + LINGER);
}

void
peer_take_turn (Peer *peer)
{
  SyncIo *io = peer->scope->io;
  Millis now = io->now (io);
  int64_t unix_time = io->unix_time (io);

  link_tick (peer->link);
  if (peer->forbidden != NULL ||
      (peer_is_loitering (peer) && peer->due != 0 && now - peer->idle_since >= LINGER))
    link_disconnect (peer->link, NULL);
  peer->due = MILLIS_NEVER;

  LinkState state = link_get_status (peer->link)->state;
  if (state == LINK_OPEN)
    send_requests (peer, unix_time);
  else if (state == LINK_RESTING || peer->forbidden != NULL)
    errands_fail (peer->errands);

  take_stock (peer, now, unix_time);
  remember (peer, unix_time);
}

bool
peer_is_loitering (const Peer *peer)
{
  return peer->idle_since != MILLIS_NEVER;
}

void
peer_rouse (Peer *peer)
{
  link_forgive (peer->link, true);
  listening_record (peer->listening);
  if (link_get_status (peer->link)->state == LINK_OPEN)
    poll_subjects (peer, peer->scope->io->unix_time (peer->scope->io), true);
  wake (peer);
}

Health
peer_rate (const Peer *peer, const Pubkey *person)
{
  if (link_is_failing (peer->link))
    return HEALTH_DOWN;
  const Subject *subject =
      person != NULL ? subjects_find (peer->subjects, TOPIC_NOTES, person) : NULL;
  if (subject == NULL)
    return HEALTH_UNPROVEN;
  if (pager_is_failing (subject))
    return HEALTH_DOUBTFUL;
  return subject->events > 0 ? HEALTH_DELIVERED : HEALTH_UNPROVEN;
}

bool
peer_load (Peer *peer, Text saved, GError **error)
{
  if (!positions_load (saved, peer->subjects, &peer->memory, error))
    return false;
  link_set_nip77 (peer->link, peer->memory.has_nip77              ? SUPPORT_YES
                              : peer->memory.lacked_nip77_at != 0 ? SUPPORT_NO
                                                                  : SUPPORT_UNKNOWN);
  return true;
}

char *
peer_save (Peer *peer, bool always)
{
  listening_record (peer->listening);
  if (!peer->subjects->changed && !always)
    return NULL;
  peer->subjects->changed = false;
  return positions_save (peer->subjects, &peer->memory);
}
