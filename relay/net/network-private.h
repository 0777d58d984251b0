/* What websocket clients and HTTP requests share. */
#pragma once

#include "relay/net/network.h"
#include "relay/net/websocket-context.h"

#define NETWORK_USER_AGENT "Roost/" ROOST_VERSION

/* Leave for one connection to go on, which a new policy can take away. */
typedef struct {
  Network *network; /* NULL unless the permit is held */
  GList link;
  const Url *url;
  NamedBy named_by;
  void (*revoked) (void *holder); /* touches no other permit */
  void *holder;
} Permit;

struct Network {
  Policy *policy;
  GQueue permits;

  /* How long a peer may take to answer. Every time limit is a multiple of it. */
  unsigned patience_ms;

  /* Each is made when it is first needed. */
  struct lws_context *context;
  struct lws_vhost *vhosts[2][2]; /* by proxied, then secure */
  GThreadPool *http_workers;
};

/* The caller has set `url`, `named_by`, `revoked` and `holder`. */
void permit_take (Permit *permit, Network *network);

/* Does nothing unless the permit is held. */
void permit_return (Permit *permit);
