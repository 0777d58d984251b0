#include "relay/sync/link/link-private.h"

#define FIRST_BACK_OFF SECONDS (5)
#define LAST_BACK_OFF MINUTES (30)
#define HURRIED_BACK_OFF 100
#define STABLE_AFTER MINUTES (1)
#define BACKLOG_LAPSE SECONDS (1)

enum {
  FAILING_AFTER = 2,
  GIVE_UP_AFTER = 3,
  TOLD_OFF_FACTOR = 12, /* makes the first wait after an HTTP 429 a minute */
  BACKLOG_EVENTS = 200,
};

Link *
link_new (SyncIo *io, const char *url, const bool *hurry, const LinkFuncs *funcs, void *data)
{
  Link *link = g_new (Link, 1);
  *link = (Link){ .io = io,
                  .url = g_strdup (url),
                  .hurry = hurry,
                  .funcs = funcs,
                  .data = data,
                  .open = g_ptr_array_new (),
                  .unsettled = g_ptr_array_new (),
                  .stated_capacity = ENVELOPE_SUBSCRIPTIONS,
                  .capacity = ENVELOPE_SUBSCRIPTIONS };
  link->channel = io->channel_new (io, link, url);
  return link;
}

void
link_free (Link *link)
{
  link_disconnect (link, NULL);
  link_abandon_requests (link);
  link->io->channel_free (link->channel);
  g_ptr_array_unref (link->open);
  g_ptr_array_unref (link->unsettled);
  g_free (link->status.error);
  g_free (link->status.name);
  g_free (link->url);
  g_free (link);
}

const LinkStatus *
link_get_status (const Link *link)
{
  return &link->status;
}

void
link_set_nip77 (Link *link, Support support)
{
  link->status.nip77 = support;
}

void
link_set_error (Link *link, const char *text)
{
  g_free (link->status.error);
  link->status.error = g_strdup (text);
}

void
link_send (Link *link, const GString *message)
{
  link->status.bytes_sent += message->len;
  link->io->send (link->channel, (Text){ message->str, message->len });
}

void
link_connect (Link *link, NamedBy named_by)
{
  g_return_if_fail (link->status.state == LINK_IDLE);
  link->status.state = LINK_CONNECTING;
  link->io->connect (link->channel, named_by);
}

void
link_opened (Link *link)
{
  link->status.state = LINK_OPEN;
  link->session.opened_at = link->io->now (link->io);
  link->capacity = link->stated_capacity;
  link_update_pause (link);
  link->funcs->changed (link->data);
}

void
link_ask_description (Link *link)
{
  if (!link->is_described)
    link->io->describe (link->channel);
  link->is_described = true;
}

Millis
link_back_off (const Link *link, unsigned failures)
{
  Millis first = *link->hurry ? HURRIED_BACK_OFF : FIRST_BACK_OFF;
  Millis wait = MIN (first << MIN (MAX (failures, 1) - 1, 16), LAST_BACK_OFF * 2 / 3);
  return wait + (Millis) ((double) wait / 2 * link->io->random (link->io));
}

static void
rest (Link *link, const char *reason)
{
  Millis wait = link_back_off (link, ++link->status.failures);
  if (link->told_off)
    wait = MIN (wait * TOLD_OFF_FACTOR, LAST_BACK_OFF);
  link->status.state = LINK_RESTING;
  link->status.retry_at = link->io->now (link->io) + wait;
  link_set_error (link, reason);
}

static void
hang_up (Link *link, const char *reason, bool told_off)
{
  LinkState before = link->status.state;
  if (before != LINK_CONNECTING && before != LINK_OPEN)
    return;

  bool was_stable = link->io->now (link->io) - link->session.opened_at >= STABLE_AFTER;
  if (before == LINK_OPEN && (reason == NULL || was_stable))
    link->status.failures = 0;
  link->io->disconnect (link->channel);
  link->status.state = LINK_IDLE;
  link->paused = false;
  link->told_off = told_off;
  if (reason != NULL)
    rest (link, reason);

  while (link->open->len > 0)
    link_end_request (link, link->open->pdata[0], PAGE_CUT, NULL, false);
  g_free (link->session.challenge);
  link->session = (LinkSession){ 0 };
  link->funcs->changed (link->data);
}

void
link_disconnect (Link *link, const char *reason)
{
  hang_up (link, reason, false);
}

void
link_ended (Link *link, const WebsocketEnd *end)
{
  hang_up (link, end->message, end->kind == WEBSOCKET_END_HTTP && end->http_status == 429);
}

void
link_forgive (Link *link, bool retry_now)
{
  link->status.failures = 0;
  if (retry_now && link->status.state == LINK_RESTING && !link->told_off)
    link->status.state = LINK_IDLE;
}

bool
link_is_failing (const Link *link)
{
  return link->status.failures >= FAILING_AFTER;
}

bool
link_has_given_up (const Link *link)
{
  return *link->hurry && link->status.state == LINK_RESTING &&
         link->status.failures >= GIVE_UP_AFTER;
}

/* The time for which we did not listen is not held against the relay. */
static void
postpone_deadlines (Link *link, Millis now)
{
  Millis pause = now - link->paused_at;
  link->session.served_at = MIN (now, link->session.served_at + pause);
  link->session.heard_at = now;
  for (unsigned i = 0; i < link->open->len; i++) {
    Request *request = link->open->pdata[i];
    request->started = MIN (now, request->started + pause);
  }
}

void
link_update_pause (Link *link)
{
  Millis now = link->io->now (link->io);
  bool paused = link->stalled || link->session.throttled_until > now;
  if (link->status.state != LINK_OPEN || paused == link->paused)
    return;

  if (paused)
    link->paused_at = now;
  else
    postpone_deadlines (link, now);
  link->paused = paused;
  link->io->set_paused (link->channel, paused);
  link->funcs->changed (link->data);
}

void
link_set_stalled (Link *link, bool stalled)
{
  link->stalled = stalled;
  link_update_pause (link);
}

void
link_tick (Link *link)
{
  Millis now = link->io->now (link->io);
  link->turn_began = now;
  if (link->status.state == LINK_RESTING && now >= link->status.retry_at &&
      !link_has_given_up (link))
    link->status.state = LINK_IDLE;
  if (link->status.state != LINK_OPEN)
    return;

  if (now - link->session.opened_at >= STABLE_AFTER)
    link->status.failures = 0;
  link_update_pause (link);
  link_expire_requests (link);
}

/* A backlog counts only while the relay keeps delivering, since it delays others' commits. */
static Millis
update_backlog (Link *link, Millis now)
{
  if (link_count (link, REQUEST_STORED) == 0)
    link->session.burst = 0;

  Millis lapse = link->paused ? MILLIS_NEVER : link->session.served_at + BACKLOG_LAPSE;
  bool backlog = link->session.burst >= BACKLOG_EVENTS && now < lapse;
  if (backlog != link->backlog)
    link->io->set_backlog (link->channel, backlog);
  link->backlog = backlog;
  return backlog ? lapse : MILLIS_NEVER;
}

Millis
link_finish_turn (Link *link)
{
  Millis now = link->io->now (link->io);
  Millis due = update_backlog (link, now);

  if (link->status.state == LINK_RESTING && !link_has_given_up (link))
    return link->status.retry_at;
  if (link->status.state != LINK_OPEN)
    return due;

  if (link->paused && !link->stalled)
    due = MIN (due, link->session.throttled_until);
  if (link->status.failures > 0)
    due = MIN (due, link->session.opened_at + STABLE_AFTER);
  if (link->next_send > link->turn_began)
    due = MIN (due, link->next_send);
  return MIN (due, link_next_deadline (link));
}
