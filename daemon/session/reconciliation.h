/* The part of a subscription that is NIP-77: its set of events, and the answers drawn from it. */
#pragma once

#include "daemon/session/subscription.h"

/* Takes over @first_frame, which is answered once the set is complete. */
Reconciliation *reconciliation_new (Subscription *subscription, GBytes *first_frame);
void reconciliation_free (Reconciliation *reconciliation);

/* Fails when the session's sets are full. */
bool reconciliation_add (Reconciliation *reconciliation, const Event *event, GError **error);

/* After the last add. The answer follows later. */
void reconciliation_complete (Reconciliation *reconciliation);

/* Answers a NEG-MSG. A bad one ends the subscription. */
void reconciliation_answer (Reconciliation *reconciliation, GBytes *frame);
