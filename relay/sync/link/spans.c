#include "relay/sync/link/spans.h"

void
spans_clear (Spans *spans)
{
  g_free (spans->items);
  *spans = (Spans){ 0 };
}

static void
push (Spans *spans, Span span)
{
  if (span_is_empty (span))
    return;
  if (spans->count > 0 && spans->items[spans->count - 1].until + 1 == span.since)
    spans->items[spans->count - 1].until = span.until;
  else
    spans->items[spans->count++] = span;
}

/* Makes every second of @span a member, or not. */
static void
assign (Spans *spans, Span span, bool member)
{
  if (span_is_empty (span))
    return;

  Spans result = { g_new (Span, spans->count + 2), 0 };
  for (size_t i = 0; i < spans->count; i++)
    push (&result, (Span){ spans->items[i].since, MIN (spans->items[i].until, span.since - 1) });
  if (member)
    push (&result, span);
  for (size_t i = 0; i < spans->count; i++)
    push (&result, (Span){ MAX (spans->items[i].since, span.until + 1), spans->items[i].until });

  g_free (spans->items);
  *spans = result;
}

void
spans_add (Spans *spans, Span span)
{
  assign (spans, span, true);
}

void
spans_add_all (Spans *spans, const Spans *others)
{
  for (size_t i = 0; i < others->count; i++)
    spans_add (spans, others->items[i]);
}

void
spans_remove (Spans *spans, Span span)
{
  assign (spans, span, false);
}

int64_t
spans_top (const Spans *spans)
{
  return spans->count > 0 ? spans->items[spans->count - 1].until : -1;
}

Span
spans_newest_missing (const Spans *spans, Span within)
{
  for (size_t i = spans->count; i-- > 0;) {
    Span item = spans->items[i];
    if (item.until < within.until)
      return (Span){ MAX (within.since, item.until + 1), within.until };
    within.until = MIN (within.until, item.since - 1);
  }
  return within;
}

int64_t
spans_measure (const Spans *spans, Span within)
{
  int64_t seconds = 0;
  for (size_t i = 0; i < spans->count; i++) {
    Span part = { MAX (spans->items[i].since, within.since),
                  MIN (spans->items[i].until, within.until) };
    if (!span_is_empty (part))
      seconds += part.until - part.since + 1;
  }
  return seconds;
}

json_t *
spans_to_json (const Spans *spans)
{
  json_t *array = json_array ();
  for (size_t i = 0; i < spans->count; i++)
    json_array_append_new (array, json_pack ("[II]", (json_int_t) spans->items[i].since,
                                             (json_int_t) spans->items[i].until));
  return array;
}

void
spans_add_json (Spans *spans, const json_t *array)
{
  for (size_t i = 0; i < json_array_size (array); i++) {
    json_int_t since = 0, until = 0;
    if (json_unpack (json_array_get (array, i), "[II]", &since, &until) == 0 && since >= 0 &&
        until <= SPAN_END)
      spans_add (spans, (Span){ since, until });
  }
}
