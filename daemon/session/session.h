/* One client, on the Unix socket or a websocket (docs/socket.md). All of it runs on the loop.
 *
 * A session is bounded in time by the hub's slices, and in memory by its backlog: past the marks
 * below it first stops reading results from the store, then falls behind on new events, to catch up
 * from the store later, and at last stops listening to the client. */
#pragma once

#include "daemon/session/access.h"
#include "daemon/session/hub.h"
#include "daemon/session/transport.h"
#include "relay/wire/client-message.h"

enum {
  BACKLOG_STOPS_RESULTS = 256 << 10,
  BACKLOG_STOPS_LIVE = 1 << 20,
  BACKLOG_STOPS_INPUT = 4 << 20,
};

/* Of all the open subscriptions of one session together. */
enum {
  SESSION_MAX_REQUEST_BYTES = 32 << 20,
  SESSION_MAX_RECONCILED_EVENTS = 2000000,
};

struct Session {
  Hub *hub;
  Transport transport;
  Access access;
  GList in_hub, in_waiting;
  bool is_waiting;

  /* subscription.c */
  GHashTable *subscriptions; /* a set of Subscription */
  GQueue working;            /* those that have something to read from the store */
  size_t request_bytes;      /* of the messages that opened them */
  size_t reconciled_events;  /* in their NIP-77 sets */

  GCancellable *parsing; /* while a long message is with the parser, and input waits for it */

  IngestSource *source; /* NULL before the first EVENT */
  size_t unanswered;    /* EVENTs and NEG-OPENs whose answers are being made on other threads */

  /* session-calls.c */
  GQueue calls;
  bool awaits_call;

  int64_t iteration; /* the loop's time when the present slice began */
  int64_t deadline;  /* when it ends */
  bool is_out_of_time;
  bool has_ended; /* the client has closed its sending side */

  unsigned stall_timer;
  size_t stall_backlog; /* the largest since that was set */
};

/* @is_exposed tells whether other machines can reach the transport. */
Session *session_new (Hub *hub, Transport transport, bool is_exposed);
void session_free (Session *session);

/* The transport's handlers; @data is a Session. */
void session_receive (void *data, Text message);
void session_drained (void *data);
void session_end_input (void *data);

/* Asks for a turn, in which what was written is flushed too. */
void session_wake (Session *session);

/* For the hub: works for one slice, and leaves the queue unless there is more to do. */
void session_take_turn (Session *session);

/* Turns @message down. An AUTH challenge goes first, if that is the cure. */
void session_refuse (Session *session, const ClientMessage *message, Reason reason,
                     const char *detail);

/* Sends the AUTH challenge, unless the client has it. */
void session_challenge (Session *session);
