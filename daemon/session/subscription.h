/* What a REQ, COUNT or NEG-OPEN opens: a query that is read in slices.
 *
 * A REQ then goes on with what arrives. Its horizon is the arrival number up to which it has dealt
 * with everything, first by its query and then event by event, so nothing is lost or sent twice and
 * no event is ever held for it. It either follows the shared walk of new events (live.h) or, being
 * behind that, walks them by itself. */
#pragma once

#include "daemon/session/match-index.h"
#include "daemon/session/session.h"
#include "store/query/query.h"

typedef struct Reconciliation Reconciliation;

typedef struct {
  ClientMessageType type; /* REQ, COUNT and NEG-OPEN each have their own ids */
  char *id;
  Session *session;
  GPtrArray *filters;
  size_t request_bytes;

  Query *query; /* NULL once the stored part is done */
  uint64_t found;
  GList in_working;
  bool is_working;

  /* REQ */
  bool has_horizon;
  uint64_t horizon;
  bool is_following;
  GList in_live;
  MatchEntries *entries; /* NULL until it is in the index */

  Reconciliation *reconciliation; /* of a NEG-OPEN */
} Subscription;

/* For Session.subscriptions. */
GHashTable *subscription_table_new (void);

/* Replaces any of the same type and id. May steal from @message, which was @size bytes long. */
void subscription_open (Session *session, ClientMessage *message, size_t size);

/* It is no error if there is none. */
void subscription_close (Session *session, ClientMessageType type, const char *id);

/* Tells the client why, and frees @subscription. */
void subscription_fail (Subscription *subscription, Reason reason, const char *detail);

/* Answers a NEG-MSG. */
void subscription_reconcile (Session *session, const ClientMessage *message);

/* Reads on until @deadline or the session's backlog stops it, and goes to the back of the session's
 * queue if there is more. It may free @subscription. */
void subscription_work (Subscription *subscription, int64_t deadline);

/* Whether a new @event is for @subscription. */
bool subscription_wants (Subscription *subscription, const Event *event);

void subscription_send (Subscription *subscription, const Event *event);

/* Stops following, to read all that is above its horizon by itself. */
void subscription_fall_behind (Subscription *subscription);
