/* Subjects that are asked for together, over one span, and what the answer does to them. */
#pragma once

#include "relay/sync/link/link.h"
#include "relay/sync/plan/subjects.h"

typedef struct {
  Subjects *subjects;
  GPtrArray *members; /* Subject, all of one topic */
  Span span;
  int64_t begun_at; /* Unix time */
  uint64_t epoch;
} Batch;

/* Says which span of a subject is due; an empty one if none is. */
typedef Span (*BatchSpanFunc) (const Subject *subject, void *data);

/* Gathers the subject that most deserves a request, by topic and then by the newest span, and all
 * that can share it. False if none is due. */
bool batch_gather (Batch *out, Subjects *subjects, BatchSpanFunc due, void *data, int64_t now);

void batch_clear (Batch *batch);

Filter *batch_filter (const Batch *batch, Span span);

void batch_set_busy (const Batch *batch, bool busy);

/* Whether @span is still to be asked for. */
void batch_mark_asked (const Batch *batch, Span span);
void batch_mark_unasked (const Batch *batch, Span span);

/* The relay has given all it has in @span, except to the members that match one of the @crowded
 * filters, for whom it is a gap. @crowded may be NULL. Nothing past the batch's beginning counts.
 */
void batch_cover (const Batch *batch, Span span, const GPtrArray *crowded);

/* Puts the members off, for longer with each failure in a row. */
void batch_fail (const Batch *batch, const Link *link, Millis now, const char *trouble);
