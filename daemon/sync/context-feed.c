#include "daemon/sync/context-feed.h"

#include "store/event/kinds.h"
#include "store/query/query.h"
#include "store/stated-limits.h"

#define RECENT_SECONDS (2 * DAY_SECONDS)
#define RESPONSE_INTERVAL ((int64_t) 15 * 60)

enum {
  SLICE_EVENTS = 500,
  MAX_RECENT = 1000, /* of the follows, and as many again of strangers */
};

typedef struct {
  ContextFeed *feed;
  unsigned left;
} Slice;

static bool
show_event (const Event *event, void *data)
{
  Slice *slice = data;
  context_examine (slice->feed->context, event);
  slice->feed->shown = event->arrival;
  return --slice->left > 0;
}

typedef struct {
  ContextFeed *feed;
  unsigned follows, strangers, seen;
} Recent;

static bool
show_recent (const Event *event, void *data)
{
  Recent *recent = data;
  const Progress *progress = recent->feed->progress;
  const Wishes *wishes = puller_get_wishes (recent->feed->puller);
  unsigned *count =
      wishes_find_person (wishes, &event->pubkey) != NULL ? &recent->follows : &recent->strangers;

  /* A response can be dated a little before it reaches the relay. */
  int64_t since = event->arrival <= progress->responded
                      ? MAX (progress->responded_at - LIMIT_FUTURE_SECONDS, 0)
                      : 0;
  if (++*count <= MAX_RECENT)
    context_add_recent (recent->feed->context, event, since);
  return recent->follows < MAX_RECENT && ++recent->seen < 20 * MAX_RECENT;
}

static bool
ask_for_responses (ContextFeed *feed, Snapshot *snapshot, GError **error)
{
  static const uint16_t kinds[] = { KIND_NOTE, KIND_COMMENT, KIND_ARTICLE };
  int64_t now = snapshot_get_time (snapshot);
  g_autoptr (Filter) filter = filter_new ();
  filter_set_kinds (filter, kinds, G_N_ELEMENTS (kinds));
  filter->since =
      MAX (now - RECENT_SECONDS, reach_floor (puller_get_wishes (feed->puller)->reach, now));

  if (!query_run (filter, snapshot, show_recent, &(Recent){ .feed = feed }, error))
    return false;
  feed->progress->responded = snapshot_get_stats (snapshot).last_arrival;
  feed->progress->responded_at = now;
  feed->has_asked = true;
  return true;
}

bool
context_feed_step (ContextFeed *feed, Snapshot *snapshot, Millis *next, GError **error)
{
  *next = MILLIS_NEVER;
  if (puller_get_wishes (feed->puller)->people->len == 0 || !puller_is_online (feed->puller))
    return true;
  if (context_is_idle (feed->context))
    feed->progress->examined = feed->shown;
  if (context_is_crowded (feed->context))
    return true;

  Slice slice = { feed, SLICE_EVENTS };
  if (!snapshot_walk_arrivals (snapshot, feed->shown, show_event, &slice, error))
    return false;
  if (slice.left < SLICE_EVENTS) {
    *next = 0;
    return true;
  }

  int64_t wait = feed->progress->responded_at + RESPONSE_INTERVAL - snapshot_get_time (snapshot);
  bool due = feed->has_asked ? wait <= 0 || wait > RESPONSE_INTERVAL : feed->may_ask;
  if (due && context_is_idle (feed->context)) {
    *next = SECONDS (RESPONSE_INTERVAL);
    return ask_for_responses (feed, snapshot, error);
  }
  if (feed->has_asked && !due)
    *next = SECONDS (wait);
  return true;
}
