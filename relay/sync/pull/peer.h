/* All our dealings with one relay: its link, its subjects, and the order in which errands, live
 * subscriptions and pages get its attention. When it may connect is the Puller's decision. */
#pragma once

#include "relay/sync/plan/routes.h"
#include "relay/sync/pull/listening.h"
#include "relay/sync/pull/pager.h"
#include "relay/sync/pull/positions.h"

typedef enum {
  NEED_NOTHING,
  NEED_VISIT,    /* a connection, for background work */
  NEED_STANDING, /* a connection, at once: it is to stay live, or someone waits */
} PeerNeed;

typedef struct Peer Peer;

/* It has work to do, or what routing makes of it has changed. Must not call into the peer. */
typedef void (*PeerChangedFunc) (Peer *peer, void *data);

/* The fields are there to be read. */
struct Peer {
  char *url;
  Link *link;
  Subjects *subjects;
  Errands *errands; /* add to it through peer_add_errand() */
  Roles roles;
  bool standing;
  char *forbidden; /* why it must not be contacted, or NULL */

  /* As of its last turn. */
  Millis due; /* when it wants another */
  PeerNeed need;
  bool caught_up;     /* and nothing is under way */
  unsigned ailments;  /* how many subjects it fails; UINT_MAX if it cannot be reached */
  Millis needy_since; /* for fairness among those that wait for a connection */

  /* Private. */
  const Scope *scope;
  Pager *pager;
  Listening *listening;
  RelayMemory memory;
  int64_t sweep_begun_at;
  bool sweep_unsaved;
  Millis idle_since;
  PeerChangedFunc changed;
  void *data;
};

Peer *peer_new (const Scope *scope, const char *url, PeerChangedFunc changed, void *data);
void peer_free (Peer *peer);

/* @route is NULL if it has none. @forbidden may be NULL. */
void peer_set_route (Peer *peer, const Route *route, const char *forbidden);

void peer_add_errand (Peer *peer, Filter *filter, bool urgent, const ErrandFuncs *funcs,
                      void *data);

/* Does all that is due and that the state of its link allows. */
void peer_take_turn (Peer *peer);

/* Whether it is connected for nothing. */
bool peer_is_loitering (const Peer *peer);

/* After sleep or a change of network: tries again at once, and catches up, which tests the link. */
void peer_rouse (Peer *peer);

Health peer_rate (const Peer *peer, const Pubkey *person);

bool peer_load (Peer *peer, Text saved, GError **error);

/* NULL if nothing has changed, unless @always. Free it with free(). */
char *peer_save (Peer *peer, bool always);
