/* One relay's connection and the requests on it: how many at once and how fast, their deadlines,
 * AUTH, and how long to stay away after a failure. It never decides what to ask, and queues
 * nothing: its owner sends a request when there is room.
 *
 * Only events that match an open request are passed on to be checked. */
#pragma once

#include "relay/net/relay-info.h"
#include "relay/net/websocket-client.h"
#include "relay/sync/link/envelope.h"
#include "relay/sync/link/page.h"
#include "relay/sync/link/sync-io.h"
#include "relay/wire/negentropy-backlog.h"
#include "store/write/writer.h"

typedef enum {
  LINK_IDLE,
  LINK_CONNECTING,
  LINK_OPEN,
  LINK_RESTING, /* after a failure, until retry_at */
} LinkState;

typedef enum {
  SUPPORT_UNKNOWN,
  SUPPORT_YES,
  SUPPORT_NO,
} Support;

typedef enum {
  REQUEST_STORED,    /* closed at EOSE */
  REQUEST_LIVE,      /* stays open */
  REQUEST_RECONCILE, /* NIP-77 */
} RequestType;

typedef struct Request Request;

/* Any of them may be NULL. They neither send nor close requests. */
typedef struct {
  void (*verified) (const Request *request, const Event *event, StoreOutcome outcome);
  void (*ended) (const Request *request);
  /* It has ended and all of its events are checked. Always called, and always last. */
  void (*settled) (const Request *request);
} RequestFuncs;

struct Request {
  RequestType type;
  void *data;
  Page page;
  char *reason; /* the relay's words for PAGE_REFUSED, fit to show; else NULL */
  GArray *need; /* EventIds that a reconciliation has found so far; it ends as PAGE_EOSE */

  /* Private. */
  const RequestFuncs *funcs;
  uint64_t serial;
  GPtrArray *filters;
  Millis started;
  bool answered;
  uint32_t unchecked, turns;
  NegentropySet *held;
  NegentropyBacklog *backlog;
};

typedef struct {
  LinkState state;
  unsigned failures; /* in a row */
  Millis retry_at;
  char *error;       /* the last one, fit to show, or NULL */
  bool has_answered; /* in this run */
  bool omits_eose;
  Support nip77;
  char *name; /* from NIP-11, fit to show, or NULL */
  uint64_t events, first_seen, invalid, unrequested, bytes_sent, bytes_received;
} LinkStatus;

typedef struct {
  /* Something happened that may make room for a request, or change the status. */
  void (*changed) (void *data);
  void (*verified) (const Event *event, StoreOutcome outcome, void *data);
} LinkFuncs;

/* While *@hurry is true, waits after failures are short and a few failures are final. */
Link *link_new (SyncIo *io, const char *url, const bool *hurry, const LinkFuncs *funcs, void *data);

/* Settles every request, as if its unchecked events were not genuine. */
void link_free (Link *link);

const LinkStatus *link_get_status (const Link *link);
void link_set_nip77 (Link *link, Support support);

/* Only when idle. */
void link_connect (Link *link, NamedBy named_by);

/* Has the relay's NIP-11 document fetched, once in a run, for its name and limits. */
void link_ask_description (Link *link);

/* With a @reason, this counts as a failure. */
void link_disconnect (Link *link, const char *reason);

/* Forgets the failures, as after real progress; @retry_now also cuts a rest short. */
void link_forgive (Link *link, bool retry_now);

/* Whether it has failed too often to be relied on, or, in a hurry, to be tried again. */
bool link_is_failing (const Link *link);
bool link_has_given_up (const Link *link);

/* Jittered, from 5 s to 30 min, for the @failures-th failure in a row. */
Millis link_back_off (const Link *link, unsigned failures);

/* Begins a turn, in which the owner may send requests, by acting on what is due. */
void link_tick (Link *link);

/* Returns when link_tick() is next due. */
Millis link_finish_turn (Link *link);

/* How many subscriptions the relay allows, and how many requests of @type are open. */
unsigned link_get_capacity (const Link *link);
unsigned link_count (const Link *link, RequestType type);

/* Whether a request may be sent now. Any but an @urgent one leaves a subscription to spare. */
bool link_has_room (const Link *link, bool urgent);

/* Whether no request but live ones is open or awaits its checks. */
bool link_is_quiet (const Link *link);

/* Takes references to @filters. A reconciliation has just one. */
Request *link_request (Link *link, RequestType type, Filter *const *filters, size_t count,
                       const RequestFuncs *funcs, void *data);

/* Ends an open request as PAGE_CUT. */
void link_close_request (Link *link, Request *request);

/* For the Channel. */

void link_opened (Link *link);
void link_received (Link *link, Text text);
void link_received_oversized (Link *link);
void link_described (Link *link, const RelayInfo *info);
void link_ended (Link *link, const WebsocketEnd *end);

/* The store can take no more for now, or can again. Deadlines stand still meanwhile. */
void link_set_stalled (Link *link, bool stalled);

/* @event is NULL if it is not genuine. */
void link_checked (Link *link, uint64_t tag, const Event *event, StoreOutcome outcome);

/* Takes @held, which is sealed, or NULL if the store could not be read. */
void link_listed (Link *link, uint64_t tag, NegentropySet *held);
