/* New events for the open REQs: one walk of the store's arrivals, shared by all that keep up. */
#pragma once

#include "daemon/session/subscription.h"

Live *live_new (Store *store);
void live_free (Live *live);

void live_add (Live *live, Subscription *subscription);
void live_remove (Live *live, Subscription *subscription);

/* To begin following, its horizon must be the last arrival of a snapshot taken just now. */
void live_set_following (Live *live, Subscription *subscription, bool is_following);

void live_notify_commit (Live *live);
bool live_has_work (const Live *live);
void live_work (Live *live, int64_t deadline);

/* An ephemeral event cannot be read again, so it goes out at once to every REQ that wants it. */
void live_send_ephemeral (Live *live, const Event *event);
