/* One relay's live subscriptions, which follow the subjects' wants. A subject is refreshed as it
 * begins to be listened to, so that paging takes over exactly where listening had stopped. */
#pragma once

#include "relay/sync/link/link.h"
#include "relay/sync/plan/subjects.h"

typedef struct Listening Listening;

/* All are borrowed. Free the link first. */
Listening *listening_new (const Scope *scope, Link *link, Subjects *subjects);
void listening_free (Listening *listening);

/* The wants have changed. */
void listening_invalidate (Listening *listening);

/* Opens and closes subscriptions. False if some still wait for room, which paging should leave. */
bool listening_send (Listening *listening);

/* When to call listening_send() again for a subscription that the relay refused. */
Millis listening_next_retry (const Listening *listening);

/* Moves the positions up to the newest event that each subscription has brought. */
void listening_record (Listening *listening);
