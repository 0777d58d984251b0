#include "relay/sync/pull/batch.h"

/* Reaching this much further back than needed is cheaper than another request. */
#define SLACK_SECONDS ((int64_t) 15 * 60)

static bool
precedes (const Subject *a, Span a_span, const Subject *b, Span b_span)
{
  if (a->topic != b->topic)
    return a->topic < b->topic;
  if (a_span.until != b_span.until)
    return a_span.until > b_span.until;
  return a_span.since > b_span.since;
}

bool
batch_gather (Batch *out, Subjects *subjects, BatchSpanFunc due, void *data, int64_t now)
{
  const GPtrArray *wanted = subjects->wanted;
  Subject *first = NULL;
  Span lead = { 0 };
  for (unsigned i = 0; i < wanted->len; i++) {
    Subject *subject = wanted->pdata[i];
    g_assert (subject != NULL);
    Span span = due (subject, data);
    if (!span_is_empty (span) && (first == NULL || precedes (subject, span, first, lead))) {
      first = subject;
      lead = span;
    }
  }
  if (first == NULL)
    return false;

  *out = (Batch){ subjects, g_ptr_array_new (), lead, now, subjects->epoch };
  g_ptr_array_add (out->members, first);
  unsigned room = first->topic == TOPIC_MIRROR ? 1 : ENVELOPE_VALUES;
  for (unsigned i = 0; i < wanted->len && out->members->len < room; i++) {
    Subject *subject = wanted->pdata[i];
    if (subject == first || subject->topic != first->topic)
      continue;
    Span span = due (subject, data);
    if (!span_is_empty (span) && span.until == lead.until &&
        ABS (span.since - lead.since) <= SLACK_SECONDS) {
      g_ptr_array_add (out->members, subject);
      out->span.since = MIN (out->span.since, span.since);
    }
  }
  return true;
}

void
batch_clear (Batch *batch)
{
  g_clear_pointer (&batch->members, g_ptr_array_unref);
}

Filter *
batch_filter (const Batch *batch, Span span)
{
  return subjects_filter ((Subject *const *) batch->members->pdata, batch->members->len, span,
                          ENVELOPE_PAGE);
}

void
batch_set_busy (const Batch *batch, bool busy)
{
  for (unsigned i = 0; i < batch->members->len; i++)
    ((Subject *) batch->members->pdata[i])->busy += busy ? 1 : -1;
}

void
batch_mark_asked (const Batch *batch, Span span)
{
  for (unsigned i = 0; i < batch->members->len; i++) {
    Subject *subject = batch->members->pdata[i];
    /* A refresh since the request wants to hear of what came after it. */
    int64_t end = subject->epoch > batch->epoch ? batch->begun_at - 1 : SPAN_END;
    spans_add (&subject->asked, (Span){ span.since, MIN (span.until, end) });
  }
}

void
batch_mark_unasked (const Batch *batch, Span span)
{
  for (unsigned i = 0; i < batch->members->len; i++)
    spans_remove (&((Subject *) batch->members->pdata[i])->asked, span);
}

static bool
is_crowded_out (const Subject *subject, const GPtrArray *crowded)
{
  for (unsigned i = 0; crowded != NULL && i < crowded->len; i++) {
    const Filter *filter = crowded->pdata[i];
    if (subject->mirror != NULL || filter->authors == NULL ||
        key_set_contains (filter->authors, &subject->key))
      return true;
  }
  return false;
}

void
batch_cover (const Batch *batch, Span span, const GPtrArray *crowded)
{
  batch_mark_asked (batch, span);
  span.until = MIN (span.until, batch->begun_at);

  for (unsigned i = 0; i < batch->members->len; i++) {
    Subject *subject = batch->members->pdata[i];
    if (!subject->wanted)
      continue;
    bool gap = is_crowded_out (subject, crowded);
    spans_add (gap ? &subject->gaps : &subject->covered, span);
    if ((gap ? &subject->covered : &subject->gaps)->count > 0)
      spans_remove (gap ? &subject->covered : &subject->gaps, span);
    subject->failures = 0;
    g_clear_pointer (&subject->trouble, g_ref_string_release);
  }
  batch->subjects->changed = true;
}

void
batch_fail (const Batch *batch, const Link *link, Millis now, const char *trouble)
{
  const Subject *first = batch->members->pdata[0];
  Millis until = now + link_back_off (link, first->failures + 1);

  for (unsigned i = 0; i < batch->members->len; i++) {
    Subject *subject = batch->members->pdata[i];
    subject->failures++;
    subject->hold_until = until;
    subject->stuck_at = batch->span.since;
    g_clear_pointer (&subject->trouble, g_ref_string_release);
    subject->trouble = g_ref_string_new_intern (trouble);
  }
}
