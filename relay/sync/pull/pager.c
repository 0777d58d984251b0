#include "relay/sync/pull/pager.h"

#include "relay/sync/pull/batch.h"
#include "relay/sync/pull/dig.h"
#include "relay/sync/pull/reconcile.h"

enum {
  FAILING_AFTER = 2,
  MAX_LANES = 4,
  LONG_WALK_PAGES = 3,
  STRETCH_PAGES = 16,      /* the end of each costs two small requests */
  WORTH_RECONCILING = 100, /* events in a page */
  MAX_FORGED_PAGES = 20,   /* in a row */
};

#define NO_SPAN ((Span){ 1, 0 })

struct Pager {
  const Scope *scope;
  Link *link;
  Errands *errands;
  Subjects *subjects;

  Millis now; /* the two clocks, as read for the current round of planning */
  int64_t unix_time;

  unsigned jobs;
  unsigned forged_pages;
  int64_t late_since;
};

/* A page, and then the digging that it may call for; or a reconciliation. */
typedef struct {
  Pager *pager;
  Batch batch;
  Span marked; /* as asked for, before anything was proven */
} Job;

Pager *
pager_new (const Scope *scope, Link *link, Errands *errands, Subjects *subjects)
{
  Pager *pager = g_new (Pager, 1);
  *pager = (Pager){
    .scope = scope, .link = link, .errands = errands, .subjects = subjects, .late_since = SPAN_END
  };
  return pager;
}

void
pager_free (Pager *pager)
{
  g_free (pager);
}

static void
read_clocks (Pager *pager)
{
  SyncIo *io = pager->scope->io;
  pager->now = io->now (io);
  pager->unix_time = io->unix_time (io);
}

static Job *
job_new (Pager *pager, BatchSpanFunc due)
{
  Batch batch;
  if (!batch_gather (&batch, pager->subjects, due, pager, pager->unix_time))
    return NULL;

  Job *job = g_new (Job, 1);
  *job = (Job){ pager, batch, NO_SPAN };
  batch_set_busy (&batch, true);
  pager->jobs++;
  return job;
}

static void
job_free (Job *job)
{
  job->pager->jobs--;
  batch_clear (&job->batch);
  g_free (job);
}

bool
pager_is_failing (const Subject *subject)
{
  return subject->failures >= FAILING_AFTER;
}

static bool
is_given_up (const Pager *pager, const Subject *subject)
{
  return pager->scope->hurry && pager_is_failing (subject);
}

static Span
missing (const Pager *pager, const Subject *subject)
{
  if (subject->horizon == 0 || is_given_up (pager, subject))
    return NO_SPAN;
  return subject_missing (subject, pager->scope->reach, pager->unix_time);
}

static Span
due_page (const Subject *subject, void *data)
{
  const Pager *pager = data;
  if (subject->busy >= MAX_LANES || subject->reconcile_next || subject->hold_until > pager->now)
    return NO_SPAN;

  Span span = missing (pager, subject);
  if (subject->stride > 0 && span.until - span.since > 2 * subject->stride)
    span.since = span.until - subject->stride;
  return span;
}

static Span
due_shortcut (const Subject *subject, void *data)
{
  return subject->reconcile_next && !subject->busy ? missing (data, subject) : NO_SPAN;
}

/* Evicted and pruned events would be found missing each time, so once there are any, a sweep for
 * notes looks no further back than paging would. */
static Span
due_sweep (const Subject *subject, void *data)
{
  const Pager *pager = data;
  if (!subject->sweep_due || subject->busy || !span_is_empty (missing (pager, subject)))
    return NO_SPAN;

  Span range = subject_range (subject, pager->scope->reach, pager->unix_time);
  if (pager->scope->reach.evicted_until > 0 && !topic_is_lists (subject->topic))
    range.since = MAX (range.since, pager->late_since);
  return range;
}

static void
on_dug (const DigResult *result, void *data)
{
  Job *job = data;
  if (result->answered)
    batch_cover (&job->batch, job->marked, result->crowded);
  else
    batch_mark_unasked (&job->batch, job->marked);
  job_free (job);
}

/* A page that ends in events which we have already suggests that we have most of the rest too. */
static bool
suggests_reconciling (const Pager *pager, const Page *page)
{
  SyncIo *io = pager->scope->io;
  Pointer oldest = pointer_to_event (&page->received.oldest_id);
  return page->end == PAGE_EOSE && page->received.count >= WORTH_RECONCILING &&
         page_is_full (page, &page->received) &&
         link_get_status (pager->link)->nip77 != SUPPORT_NO && io->holds (io, &oldest);
}

/* A whole stretch that fits one page shows that the events have thinned out. */
static void
learn_stride (Subject *subject, const Page *page, Span span)
{
  if (page->end == PAGE_EOSE && page->too_new == 0 && page_is_full (page, &page->received)) {
    if (++subject->full_pages >= LONG_WALK_PAGES && page->received.count > 0)
      subject->stride = STRETCH_PAGES * (page->received.newest - page->received.oldest + 1);
  } else if (span.until - span.since >= subject->stride) {
    subject->full_pages = 0;
    subject->stride = 0;
  }
}

static void
on_page_ended (const Request *request)
{
  Job *job = request->data;
  job->marked = page_judge (&request->page, &request->page.received, job->batch.span).span;
  batch_mark_unasked (&job->batch, (Span){ job->batch.span.since, job->marked.since - 1 });
  batch_set_busy (&job->batch, false);

  bool reconcile = suggests_reconciling (job->pager, &request->page);
  for (unsigned i = 0; i < job->batch.members->len; i++) {
    Subject *subject = job->batch.members->pdata[i];
    subject->reconcile_next |= reconcile && !subject->reconcile_failed;
    learn_stride (subject, &request->page, job->batch.span);
  }
}

static const char *
find_trouble (Pager *pager, const Request *request, VerdictType verdict)
{
  const Page *page = &request->page;
  if (verdict == VERDICT_SKIPPED && page->verified.count == 0)
    return ++pager->forged_pages > MAX_FORGED_PAGES ? "it sends nothing but forgeries" : NULL;
  if (page->verified.count > 0)
    pager->forged_pages = 0;

  if (verdict != VERDICT_NOTHING)
    return NULL;
  if (page->end == PAGE_QUIET)
    return "it never said that it had finished";
  return request->reason;
}

static void
on_page_settled (const Request *request)
{
  Job *job = request->data;
  Pager *pager = job->pager;
  Verdict verdict = page_judge (&request->page, &request->page.verified, job->batch.span);

  batch_mark_unasked (&job->batch, (Span){ job->marked.since, verdict.span.since - 1 });
  batch_mark_asked (&job->batch, verdict.span);

  const char *trouble = find_trouble (pager, request, verdict.type);
  if (trouble != NULL)
    batch_fail (&job->batch, pager->link, pager->scope->io->now (pager->scope->io), trouble);

  if (verdict.type == VERDICT_PROVEN) {
    batch_cover (&job->batch, verdict.span, NULL);
    if (request->page.verified.count > 1)
      link_forgive (pager->link, false);
  } else if (verdict.type == VERDICT_CROWDED) {
    g_autoptr (Filter) filter = batch_filter (&job->batch, verdict.span);
    job->marked = verdict.span;
    dig_start (pager->errands, pager->scope, filter, on_dug, job);
    return;
  }
  job_free (job);
}

static const RequestFuncs page_funcs = { NULL, on_page_ended, on_page_settled };

static void
sweep_by_paging (const Pager *pager, Subject *subject)
{
  subject->sweep_due = false;
  spans_remove (&subject->asked, (Span){ pager->late_since, SPAN_END - 1 });
}

static void
on_reconciled (bool complete, void *data)
{
  Job *job = data;
  batch_set_busy (&job->batch, false);
  if (complete)
    batch_cover (&job->batch, job->batch.span, NULL);

  for (unsigned i = 0; i < job->batch.members->len; i++) {
    Subject *subject = job->batch.members->pdata[i];
    subject->reconcile_failed = !complete;
    if (subject->reconcile_next)
      subject->reconcile_next = false;
    else if (complete)
      subject->sweep_due = false;
    else
      sweep_by_paging (job->pager, subject);
  }
  job_free (job);
}

static void
start_reconciling (Pager *pager, BatchSpanFunc due)
{
  for (Job *job; (job = job_new (pager, due)) != NULL;) {
    g_autoptr (Filter) filter = batch_filter (&job->batch, job->batch.span);
    reconcile_start (pager->errands, pager->scope, filter, on_reconciled, job);
  }
}

/* A mark that was made for a span which is no longer due would keep its subject waiting. */
static void
drop_stale_marks (Pager *pager)
{
  for (unsigned i = 0; i < pager->subjects->wanted->len; i++) {
    Subject *subject = pager->subjects->wanted->pdata[i];
    if ((!subject->sweep_due && !subject->reconcile_next) || subject->busy ||
        !span_is_empty (missing (pager, subject)))
      continue;
    subject->reconcile_next = false;
    if (span_is_empty (due_sweep (subject, pager)))
      subject->sweep_due = false;
  }
}

void
pager_send (Pager *pager)
{
  read_clocks (pager);
  drop_stale_marks (pager);
  start_reconciling (pager, due_shortcut);
  start_reconciling (pager, due_sweep);
  errands_send (pager->errands, false);

  for (Job *job; link_has_room (pager->link, false) && (job = job_new (pager, due_page)) != NULL;) {
    g_autoptr (Filter) filter = batch_filter (&job->batch, job->batch.span);
    batch_mark_asked (&job->batch, job->batch.span);
    link_request (pager->link, REQUEST_STORED, &filter, 1, &page_funcs, job);
  }
}

static bool
has_work (const Pager *pager, const Subject *subject)
{
  return subject->sweep_due || !span_is_empty (missing (pager, subject));
}

Millis
pager_next_work (Pager *pager)
{
  read_clocks (pager);
  Millis next = MILLIS_NEVER;
  for (unsigned i = 0; i < pager->subjects->wanted->len; i++) {
    const Subject *subject = pager->subjects->wanted->pdata[i];
    if (!subject->busy && subject->hold_until < next && has_work (pager, subject))
      next = subject->hold_until;
  }
  return next;
}

bool
pager_is_caught_up (Pager *pager)
{
  read_clocks (pager);
  for (unsigned i = 0; pager->jobs == 0 && i < pager->subjects->wanted->len; i++) {
    const Subject *subject = pager->subjects->wanted->pdata[i];
    if (!pager_is_failing (subject) && (subject->horizon == 0 || has_work (pager, subject)))
      return false;
  }
  return pager->jobs == 0;
}

void
pager_sweep (Pager *pager, int64_t late_since)
{
  pager->late_since = late_since;
  for (unsigned i = 0; i < pager->subjects->wanted->len; i++) {
    Subject *subject = pager->subjects->wanted->pdata[i];
    subject->sweep_due = subject->covered.count > 0;
    if (link_get_status (pager->link)->nip77 == SUPPORT_NO || pager_is_failing (subject))
      sweep_by_paging (pager, subject);
  }
}
