/* One relay's live subscriptions, which follow the subjects' wants. A subject is refreshed as it
 * begins to be listened to, so that paging takes over exactly where listening had stopped. */
#pragma once

#include "relay/sync/link.h"
#include "relay/sync/subjects.h"

typedef struct Live Live;

/* All are borrowed. Free the link first. */
Live *live_new (const Scope *scope, Link *link, Subjects *subjects);
void live_free (Live *live);

/* The wants have changed. */
void live_invalidate (Live *live);

/* Opens and closes subscriptions. False if some still wait for room, which paging should leave. */
bool live_send (Live *live);

/* When to call live_send() again for a subscription that the relay refused. */
Millis live_next_retry (const Live *live);

/* Moves the positions up to the newest event that each subscription has brought. */
void live_record (Live *live);
