#include "relay/sync/pull/listening.h"

#include "relay/sync/pull/batch.h"

enum {
  KEPT_FOR_PAGING = 3, /* of a relay's subscriptions */
  MAX_MEMBERS = ENVELOPE_FILTERS * ENVELOPE_VALUES,
};

struct Listening {
  const Scope *scope;
  Link *link;
  Subjects *subjects;
  GPtrArray *subscriptions; /* Subscription, until they have settled */
  bool stale;
  unsigned planned_capacity;
  unsigned refusals[TOPIC_COUNT];
  Millis retry_at[TOPIC_COUNT]; /* 0 unless it is put off */
};

/* Each holds one topic, so that a refusal of one costs no other. */
typedef struct {
  Listening *listening;
  Request *request; /* NULL once it has ended */
  Batch batch;      /* its span is what is yet to be recorded */
  bool replaced;
} Subscription;

Listening *
listening_new (const Scope *scope, Link *link, Subjects *subjects)
{
  Listening *listening = g_new (Listening, 1);
  *listening = (Listening){
    .scope = scope, .link = link, .subjects = subjects, .subscriptions = g_ptr_array_new ()
  };
  return listening;
}

void
listening_free (Listening *listening)
{
  g_ptr_array_unref (listening->subscriptions);
  g_free (listening);
}

void
listening_invalidate (Listening *listening)
{
  listening->stale = true;
}

static Subject *
member (const GPtrArray *members, unsigned index)
{
  return members->pdata[index];
}

static void
record (Subscription *subscription)
{
  Batch *batch = &subscription->batch;
  for (unsigned i = 0; !span_is_empty (batch->span) && i < batch->members->len; i++) {
    if (member (batch->members, i)->wanted) {
      spans_add (&member (batch->members, i)->covered, batch->span);
      spans_add (&member (batch->members, i)->asked, batch->span);
      batch->subjects->changed = true;
    }
  }
  batch->span.since = MAX (batch->span.since, batch->span.until + 1);
}

void
listening_record (Listening *listening)
{
  for (unsigned i = 0; i < listening->subscriptions->len; i++)
    record (listening->subscriptions->pdata[i]);
}

/* The event's own time counts and not that of its arrival, which may be after a night's sleep. */
static void
on_verified (const Request *request, const Event *event, StoreOutcome outcome G_GNUC_UNUSED)
{
  Subscription *subscription = request->data;
  SyncIo *io = subscription->listening->scope->io;
  Span *heard = &subscription->batch.span;
  if (request->page.end == PAGE_OPEN)
    heard->until = MAX (heard->until, MIN (event->created_at, io->unix_time (io)));
}

static void
on_ended (const Request *request)
{
  Subscription *subscription = request->data;
  Listening *listening = subscription->listening;
  const GPtrArray *members = subscription->batch.members;

  subscription->request = NULL;
  record (subscription);
  if (subscription->replaced)
    return;

  listening->stale = true;
  for (unsigned i = 0; i < members->len; i++)
    member (members, i)->listening = false;
  if (request->page.end == PAGE_REFUSED || request->page.end == PAGE_QUIET) {
    Topic topic = member (members, 0)->topic;
    listening->refusals[topic] =
        request->page.verified.count > 0 ? 1 : listening->refusals[topic] + 1;
    listening->retry_at[topic] = listening->scope->io->now (listening->scope->io) +
                                 link_back_off (listening->link, listening->refusals[topic]);
  }
}

static void
on_settled (const Request *request)
{
  Subscription *subscription = request->data;
  g_ptr_array_remove (subscription->listening->subscriptions, subscription);
  batch_clear (&subscription->batch);
  g_free (subscription);
}

static const RequestFuncs request_funcs = { on_verified, on_ended, on_settled };

static void
subscribe (Listening *listening, GPtrArray *members)
{
  const Scope *scope = listening->scope;
  int64_t now = scope->io->unix_time (scope->io);

  for (unsigned i = 0; i < members->len; i++) {
    if (!member (members, i)->listening)
      subjects_refresh (listening->subjects, member (members, i), scope->reach, now);
    member (members, i)->listening = true;
  }

  /* With the whole range, an event that reaches the relay days late is still heard of. */
  Span range = { subject_range (member (members, 0), scope->reach, now).since, SPAN_END };
  g_autoptr (GPtrArray) filters = filter_list_new ();
  for (unsigned start = 0; start < members->len; start += ENVELOPE_VALUES)
    g_ptr_array_add (filters,
                     subjects_filter ((Subject *const *) members->pdata + start,
                                      MIN (ENVELOPE_VALUES, members->len - start), range, 0));

  Subscription *subscription = g_new (Subscription, 1);
  *subscription = (Subscription){
    .listening = listening,
    .batch = { .subjects = listening->subjects,
               .members = g_ptr_array_ref (members),
               .span = { now + 1, now } },
  };
  subscription->request =
      link_request (listening->link, REQUEST_LIVE, (Filter *const *) filters->pdata, filters->len,
                    &request_funcs, subscription);
  g_ptr_array_add (listening->subscriptions, subscription);
}

static bool
is_to_be_live (const Subject *subject, Topic topic, int64_t now)
{
  return subject->topic == topic && subject->pace == PACE_LIVE &&
         (subject->mirror == NULL || subject->mirror->until >= now);
}

/* The members of each subscription that there should be. Subjects that do not fit are polled. */
static GPtrArray *
plan_groups (const Listening *listening)
{
  static const Topic by_worth[] = { TOPIC_NOTES,     TOPIC_MENTIONS, TOPIC_MIRROR,
                                    TOPIC_OWN_LISTS, TOPIC_PROFILE,  TOPIC_COMMENTS };
  const GPtrArray *wanted = listening->subjects->wanted;
  int64_t now = listening->scope->io->unix_time (listening->scope->io);
  unsigned capacity = link_get_capacity (listening->link);
  unsigned most = MAX (capacity, KEPT_FOR_PAGING + capacity / 2) - KEPT_FOR_PAGING;
  GPtrArray *groups = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);

  for (size_t rank = 0; !listening->scope->hurry && rank < G_N_ELEMENTS (by_worth); rank++) {
    Topic topic = by_worth[rank];
    GPtrArray *group = NULL;
    for (unsigned i = 0; listening->retry_at[topic] == 0 && i < wanted->len; i++) {
      if (!is_to_be_live (wanted->pdata[i], topic, now))
        continue;
      if (group == NULL || group->len == MAX_MEMBERS || topic == TOPIC_MIRROR) {
        if (groups->len == most)
          return groups;
        group = g_ptr_array_new ();
        g_ptr_array_add (groups, group);
      }
      g_ptr_array_add (group, wanted->pdata[i]);
    }
  }
  return groups;
}

static bool
take_same_group (GPtrArray *groups, const GPtrArray *members)
{
  for (unsigned i = 0; i < groups->len; i++) {
    const GPtrArray *group = groups->pdata[i];
    if (group->len == members->len &&
        memcmp (group->pdata, members->pdata, group->len * sizeof (void *)) == 0) {
      g_ptr_array_remove_index (groups, i);
      return true;
    }
  }
  return false;
}

/* Members that go on in a new subscription are listened to without a break, and need no refresh. */
static void
retire (Listening *listening, Subscription *old)
{
  for (unsigned i = 0; i < old->batch.members->len; i++)
    member (old->batch.members, i)->listening = false;
  old->replaced = true;
  link_close_request (listening->link, old->request);

  for (unsigned i = 0; i < listening->subscriptions->len; i++) {
    const Subscription *other = listening->subscriptions->pdata[i];
    for (unsigned j = 0; other->request != NULL && j < other->batch.members->len; j++)
      member (other->batch.members, j)->listening = true;
  }
}

bool
listening_send (Listening *listening)
{
  Millis now = listening->scope->io->now (listening->scope->io);
  for (Topic topic = 0; topic < TOPIC_COUNT; topic++) {
    if (listening->retry_at[topic] != 0 && listening->retry_at[topic] <= now) {
      listening->retry_at[topic] = 0;
      listening->stale = true;
    }
  }
  if (!listening->stale && listening->planned_capacity == link_get_capacity (listening->link))
    return true;
  listening->planned_capacity = link_get_capacity (listening->link);

  g_autoptr (GPtrArray) groups = plan_groups (listening);
  g_autoptr (GPtrArray) outdated = g_ptr_array_new ();
  for (unsigned i = 0; i < listening->subscriptions->len; i++) {
    Subscription *subscription = listening->subscriptions->pdata[i];
    if (subscription->request != NULL && !take_same_group (groups, subscription->batch.members))
      g_ptr_array_add (outdated, subscription);
  }

  unsigned sent = 0;
  for (; sent < groups->len && link_has_room (listening->link, true); sent++)
    subscribe (listening, groups->pdata[sent]);
  for (unsigned i = 0; i < outdated->len; i++)
    retire (listening, outdated->pdata[i]);

  listening->stale = sent < groups->len;
  return !listening->stale;
}

Millis
listening_next_retry (const Listening *listening)
{
  Millis next = MILLIS_NEVER;
  for (Topic topic = 0; topic < TOPIC_COUNT; topic++)
    if (listening->retry_at[topic] != 0)
      next = MIN (next, listening->retry_at[topic]);
  return next;
}
