/* Checks of an event's id and signature. Only this module makes a VerifiedEvent, and the store
 * takes nothing else. Every result borrows from the event that was checked. Any thread. */
#pragma once

#include "store/event/event.h"

/* An Event whose id is right. It is the same memory, under another type. */
typedef struct HashedEvent HashedEvent;

/* The same for an Event whose id and signature are right. */
typedef struct VerifiedEvent VerifiedEvent;

static inline const Event *
verified_event_get (const VerifiedEvent *event)
{
  return (const Event *) event;
}

/* Checks the id, then the signature. */
const VerifiedEvent *event_verify (const Event *event, GError **error);

/* The id that @event should have, with control characters hashed as JavaScript does. */
EventId event_compute_id (const Event *event);

/* The two steps of event_verify(). An id may hash control characters in either form. */
const HashedEvent *event_verify_id (const Event *event, GError **error);
const VerifiedEvent *event_verify_signature (const HashedEvent *event, GError **error);

/* Fewer events than this are quicker checked one at a time. */
#define VERIFY_MIN_BATCH 256

/* Checks all the signatures together, and fills @out if that shows every one to be right. False
 * tells nothing of any one of them. The bigger the batch, the less each costs. */
bool event_verify_batch (const HashedEvent *const *events, size_t count, const VerifiedEvent **out);
