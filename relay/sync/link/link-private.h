/* Shared by link.c (the connection), link-requests.c (requests and their deadlines) and
 * link-messages.c (what the relay says). */
#pragma once

#include "relay/sync/link/link.h"

typedef enum {
  AUTH_UNASKED,
  AUTH_DEMANDED, /* and the challenge is yet to come */
  AUTH_SENT,
  AUTH_OVER,
} AuthState;

/* What is forgotten when the connection ends. Requests are numbered in the order of sending, so a
 * `serial` here tells those sent before some change from those sent after it. */
typedef struct {
  Millis opened_at;
  Millis heard_at;  /* anything at all */
  Millis served_at; /* an answer, or part of one */
  unsigned retries; /* requests turned away in a row */
  uint32_t burst;   /* stored events since it was last quiet */

  AuthState auth;
  char *challenge;
  EventId auth_id;
  uint64_t auth_serial;

  unsigned junk; /* useless messages since junk_since */
  Millis junk_since;
  Millis throttled_until;
} LinkSession;

struct Link {
  SyncIo *io;
  Channel *channel;
  char *url;
  const bool *hurry;
  const LinkFuncs *funcs;
  void *data;

  LinkStatus status;
  LinkSession session;
  bool told_off; /* the last failure was an HTTP 429 */
  bool is_described;
  unsigned stated_capacity;
  bool stalled, paused, backlog;
  Millis paused_at, turn_began;

  GPtrArray *open;      /* Request, oldest first */
  GPtrArray *unsettled; /* Request; owns them, the open ones too */
  uint64_t last_serial;

  /* Learned from the relay's refusals. */
  bool sends_eose;
  unsigned capacity;
  uint32_t largest_page;
  Millis spacing, next_send;
  uint64_t slowed_serial;
};

void link_send (Link *link, const GString *message);
void link_set_error (Link *link, const char *text);
void link_update_pause (Link *link);

/* Counts useless work that the relay has caused, in messages. */
void link_charge_junk (Link *link, unsigned cost);

/* The request with this subscription id, if it is open. */
Request *link_find_request (const Link *link, const char *subscription);

/* Tells the relay too if @close. @reason may be NULL. */
void link_end_request (Link *link, Request *request, PageEnd end, const char *reason, bool close);

void link_continue_reconciling (Link *link, Request *request, GBytes *frame);
void link_expire_requests (Link *link);
Millis link_next_deadline (const Link *link);
void link_abandon_requests (Link *link);
