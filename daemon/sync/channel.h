/* One relay's websocket and its way into the Ingest, on behalf of a Link. */
#pragma once

#include "daemon/sync/host.h"

/* Sets the functions of @io that concern channels. @io is that of a Host. */
void channel_fill_io (SyncIo *io);

/* As host_has_unflushed() and host_flush(), for one relay. */
bool channel_has_unflushed (const Channel *channel);
bool channel_flush (Channel *channel, bool hurry, IngestDoneFunc done, void *data);
