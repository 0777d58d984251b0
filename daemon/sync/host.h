/* The real world behind relay/sync's SyncIo: GLib's clocks, the network, the Ingest and the store.
 */
#pragma once

#include "daemon/ingest/ingest.h"
#include "daemon/sync/worker.h"
#include "relay/net/network.h"
#include "relay/sync/link/sync-io.h"
#include "store/state/state.h"

/* The fields are for channel.c too. */
typedef struct {
  SyncIo io;
  Store *store;
  State *state;
  Ingest *ingest;
  Network *network;

  GSource *alarm;
  Worker *writer; /* of user state */
  Worker *lister; /* of stored events, which can take long */
  GPtrArray *channels;
  GCancellable *stopping;
} Host;

/* All are borrowed. @tick is called when the Puller has asked for it. */
Host *host_new (Store *store, State *state, Ingest *ingest, Network *network, void (*tick) (void *),
                void *data);

/* Waits for the workers, which must not be given more. Call it before the Puller is freed. */
void host_stop (Host *host);

/* After the Puller. */
void host_free (Host *host);

/* Whether some event from a relay is not yet known to be on disk. */
bool host_has_unflushed (const Host *host);

/* Calls @done, if it is not NULL, once all events so far are on disk, and with @hurry has them put
 * there now. Returns false, and calls nothing, if they are already. */
bool host_flush (Host *host, bool hurry, IngestDoneFunc done, void *data);
