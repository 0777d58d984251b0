/* What all sessions share, and the scheduler that keeps them fair.
 *
 * No work on the loop goes on for longer than a slice. A session that has more to do queues for
 * another turn, and between turns the loop looks at its sockets again. */
#pragma once

#include "daemon/commands/commands.h"
#include "daemon/config/settings.h"
#include "daemon/ingest/ingest.h"
#include "daemon/session/message-parser.h"
#include "daemon/sync/sync.h"

#define HUB_SLICE_USEC 500

typedef struct Live Live;
typedef struct Session Session;

typedef struct {
  GSource source;

  /* All borrowed. The daemon keeps `settings` up to date. */
  Store *store;
  Ingest *ingest;
  Commands *commands;
  Sync *sync;
  const Settings *settings;

  Live *live;
  MessageParser *parser;
  GQueue sessions; /* Session */
  GQueue waiting;  /* Session, for a turn */
  bool is_resting;
} Hub;

typedef struct {
  unsigned unix_clients, websocket_clients, subscriptions;
} HubCounts;

Hub *hub_new (Store *store, Ingest *ingest, Commands *commands, Sync *sync,
              const Settings *settings);

/* Free the sessions first. */
void hub_free (Hub *hub);

HubCounts hub_count (const Hub *hub);

/* Sends whatever is ready to be sent, without waiting for a turn. */
void hub_flush (Hub *hub);

void hub_close_websockets (Hub *hub);
