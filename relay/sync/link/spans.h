/* Sets of seconds. All that is known of a relay's history is kept as these, so that pages may be
 * confirmed, or turn out worthless, in any order. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "store/error.h"

#define SPAN_END (INT64_MAX - 1)

/* Both ends are included, and lie in 0..SPAN_END. Empty if since > until. */
typedef struct {
  int64_t since, until;
} Span;

/* Ascending, and never touching. All zeros is the empty set. */
typedef struct {
  Span *items;
  size_t count;
} Spans;

static inline bool
span_is_empty (Span span)
{
  return span.since > span.until;
}

void spans_clear (Spans *spans);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Spans, spans_clear)

void spans_add (Spans *spans, Span span);
void spans_add_all (Spans *spans, const Spans *others);
void spans_remove (Spans *spans, Span span);

/* The last second in the set, or -1. */
int64_t spans_top (const Spans *spans);

/* The newest stretch of @within that is not in the set; empty if there is none. */
Span spans_newest_missing (const Spans *spans, Span within);

/* How many seconds of @within are in the set. */
int64_t spans_measure (const Spans *spans, Span within);

/* As [[since, until], ...]. Reading adds to @spans, and skips what is malformed. */
json_t *spans_to_json (const Spans *spans);
void spans_add_json (Spans *spans, const json_t *array);
