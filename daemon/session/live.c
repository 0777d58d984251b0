#include "daemon/session/live.h"

struct Live {
  Store *store;
  MatchIndex *index;

  /* Most REQs are closed before any event comes, so they enter the index only when one does. */
  GQueue unindexed, indexed;

  unsigned followers;
  uint64_t walked; /* the arrival number up to which the followers have been served */
  bool is_behind;
  int64_t deadline;
  GPtrArray *candidates;
};

Live *
live_new (Store *store)
{
  Live *live = g_new (Live, 1);

  *live = (Live){ .store = store, .index = match_index_new (), .candidates = g_ptr_array_new () };
  return live;
}

void
live_free (Live *live)
{
  match_index_free (live->index);
  g_ptr_array_unref (live->candidates);
  g_free (live);
}

void
live_add (Live *live, Subscription *subscription)
{
  subscription->in_live.data = subscription;
  g_queue_push_tail_link (&live->unindexed, &subscription->in_live);
}

void
live_remove (Live *live, Subscription *subscription)
{
  live_set_following (live, subscription, false);
  g_queue_unlink (subscription->entries != NULL ? &live->indexed : &live->unindexed,
                  &subscription->in_live);
  if (subscription->entries != NULL)
    match_index_remove (live->index, g_steal_pointer (&subscription->entries));
}

void
live_set_following (Live *live, Subscription *subscription, bool is_following)
{
  if (is_following && live->followers == 0)
    live->walked = subscription->horizon;
  live->followers += is_following - subscription->is_following;
  subscription->is_following = is_following;
}

void
live_notify_commit (Live *live)
{
  live->is_behind = live->followers > 0;
}

bool
live_has_work (const Live *live)
{
  return live->is_behind && live->followers > 0;
}

static bool
update_index (Live *live, int64_t deadline)
{
  while (live->unindexed.length > 0 && g_get_monotonic_time () < deadline) {
    GList *link = g_queue_pop_head_link (&live->unindexed);
    Subscription *subscription = link->data;

    subscription->entries = match_index_add (live->index, subscription->filters, subscription);
    g_queue_push_tail_link (&live->indexed, link);
  }
  return live->unindexed.length == 0;
}

static bool
deliver (const Event *event, void *data)
{
  Live *live = data;

  match_index_find (live->index, event, live->candidates);
  for (unsigned i = 0; i < live->candidates->len; i++) {
    Subscription *subscription = live->candidates->pdata[i];
    Session *session = subscription->session;

    if (!subscription->is_following || event->arrival <= subscription->horizon ||
        !subscription_wants (subscription, event))
      continue;

    if (transport_get_backlog (session->transport) < BACKLOG_STOPS_LIVE) {
      subscription_send (subscription, event);
      session_wake (session);
    } else {
      subscription->horizon = event->arrival - 1;
      subscription_fall_behind (subscription);
    }
  }

  live->walked = event->arrival;
  live->is_behind = live->followers == 0 || g_get_monotonic_time () >= live->deadline;
  return !live->is_behind;
}

/* The followers would wait in vain, so they are told. */
static void
fail_followers (Live *live, const GError *error)
{
  g_warning ("cannot read new events: %s", error->message);
  for (GList *link = live->indexed.head, *next = NULL; link != NULL; link = next) {
    Subscription *subscription = link->data;

    next = link->next;
    if (subscription->is_following)
      subscription_fail (subscription, REASON_ERROR, error->message);
  }
}

void
live_work (Live *live, int64_t deadline)
{
  if (!update_index (live, deadline))
    return;

  g_autoptr (GError) error = NULL;
  g_autoptr (Snapshot) snapshot = store_snapshot (live->store, &error);

  live->deadline = deadline;
  live->is_behind = false;
  if (snapshot == NULL || !snapshot_walk_arrivals (snapshot, live->walked, deliver, live, &error))
    fail_followers (live, error);
}

void
live_send_ephemeral (Live *live, const Event *event)
{
  update_index (live, INT64_MAX);
  match_index_find (live->index, event, live->candidates);

  for (unsigned i = 0; i < live->candidates->len; i++) {
    Subscription *subscription = live->candidates->pdata[i];
    Session *session = subscription->session;

    if (!subscription_wants (subscription, event))
      continue;

    session_wake (session);
    if (transport_get_backlog (session->transport) < BACKLOG_STOPS_INPUT)
      subscription_send (subscription, event);
    else
      subscription_fail (subscription, REASON_ERROR, "you read too slowly for ephemeral events");
  }
}
