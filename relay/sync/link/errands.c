#include "relay/sync/link/errands.h"

struct Errands {
  Link *link;
  GQueue urgent, background; /* of Errand */
  unsigned open;
};

typedef struct {
  Errands *owner;
  RequestType type;
  Filter *filter;
  bool urgent;
  const ErrandFuncs *funcs;
  void *data;
} Errand;

Errands *
errands_new (Link *link)
{
  Errands *errands = g_new0 (Errands, 1);
  errands->link = link;
  return errands;
}

void
errands_free (Errands *errands)
{
  errands_fail (errands);
  g_free (errands);
}

static GQueue *
queue_for (Errands *errands, bool urgent)
{
  return urgent ? &errands->urgent : &errands->background;
}

void
errands_add (Errands *errands, RequestType type, Filter *filter, bool urgent,
             const ErrandFuncs *funcs, void *data)
{
  Errand *errand = g_new (Errand, 1);
  *errand = (Errand){ errands, type, filter_ref (filter), urgent, funcs, data };
  g_queue_push_tail (queue_for (errands, urgent), errand);
}

bool
errands_are_waiting (const Errands *errands, bool urgent_only)
{
  return errands->urgent.length > 0 || (!urgent_only && errands->background.length > 0);
}

static void
finish (Errand *errand, const Request *request)
{
  errand->funcs->done (request, errand->filter, errand->data);
  filter_unref (errand->filter);
  g_free (errand);
}

static void
on_verified (const Request *request, const Event *event, StoreOutcome outcome)
{
  const Errand *errand = request->data;
  if (errand->funcs->verified != NULL)
    errand->funcs->verified (event, outcome, errand->data);
}

static void
on_ended (const Request *request)
{
  const Errand *errand = request->data;
  errand->owner->open--;
}

static void
on_settled (const Request *request)
{
  Errand *errand = request->data;
  if (request->page.end == PAGE_RETRY)
    g_queue_push_head (queue_for (errand->owner, errand->urgent), errand);
  else
    finish (errand, request);
}

static const RequestFuncs request_funcs = { on_verified, on_ended, on_settled };

void
errands_send (Errands *errands, bool urgent)
{
  Link *link = errands->link;
  GQueue *queue = queue_for (errands, urgent);
  unsigned share = MAX (1, (link_get_capacity (link) - link_count (link, REQUEST_LIVE)) / 2);

  for (GList *item = queue->head, *next; item != NULL; item = next) {
    next = item->next;
    Errand *errand = item->data;
    if (!link_has_room (link, urgent) || (!urgent && errands->open >= share))
      return;
    /* Each reconciliation holds a list of our events in memory. */
    if (errand->type == REQUEST_RECONCILE && link_count (link, REQUEST_RECONCILE) > 0)
      continue;

    g_queue_delete_link (queue, item);
    if (errand->type == REQUEST_RECONCILE && link_get_status (link)->nip77 == SUPPORT_NO) {
      finish (errand, NULL);
      next = queue->head;
    } else {
      errands->open++;
      link_request (link, errand->type, &errand->filter, 1, &request_funcs, errand);
    }
  }
}

void
errands_fail (Errands *errands)
{
  while (errands_are_waiting (errands, false))
    finish (g_queue_pop_head (queue_for (errands, errands->urgent.length > 0)), NULL);
}

bool
errand_was_answered (const Request *request)
{
  return request != NULL && (request->page.end == PAGE_EOSE ||
                             (request->page.end == PAGE_QUIET && request->page.received.count > 0));
}
