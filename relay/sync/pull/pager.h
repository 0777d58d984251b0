/* Walking one relay's history, newest first, until every subject is covered.
 *
 * There is no cursor. Each page asks for the newest span that is still missing, and its end marks
 * what it brought as asked for, so the next goes out without waiting for signatures. When the
 * checks are in, the span that the genuine events prove is covered, and whatever a forgery made us
 * skip is simply missing again. A long walk is cut into stretches, a few of which are walked at
 * once, so that round trips do not set its pace. */
#pragma once

#include "relay/sync/link/errands.h"
#include "relay/sync/plan/subjects.h"

typedef struct Pager Pager;

/* All are borrowed. Free the link and the errands before the pager. */
Pager *pager_new (const Scope *scope, Link *link, Errands *errands, Subjects *subjects);
void pager_free (Pager *pager);

/* Asks for as much as is due and there is room for. */
void pager_send (Pager *pager);

/* When it next has something to ask for: a time that has come, a later one, or MILLIS_NEVER. */
Millis pager_next_work (Pager *pager);

/* Whether nothing is missing or under way, except for subjects that the relay keeps failing. */
bool pager_is_caught_up (Pager *pager);

/* Has what is covered looked at again, for events that reached the relay late: all of it by NIP-77,
 * or else by paging from @late_since on, which may be SPAN_END. */
void pager_sweep (Pager *pager, int64_t late_since);

/* Whether the relay keeps refusing @subject, or never finishes answering for it. */
bool pager_is_failing (const Subject *subject);
