/* Checks of an event's id and signature. Only this module makes a VerifiedEvent, and the store
 * takes nothing else. */
#pragma once

#include "store/event/event.h"

/* An Event whose id and signature are right. It is the same memory, under another type. */
typedef struct VerifiedEvent VerifiedEvent;

static inline const Event *
verified_event_get (const VerifiedEvent *event)
{
  return (const Event *) event;
}

/* Checks the id, then the signature. The result borrows from @event. Any thread. */
const VerifiedEvent *event_verify (const Event *event, GError **error);
