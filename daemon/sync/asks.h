/* The ROOST commands of pulling: reading their arguments, and answering when the fetch is over. */
#pragma once

#include "daemon/sync/host.h"
#include "daemon/sync/sync.h"
#include "relay/sync/pull/puller.h"

typedef struct Asks Asks;

/* Both are borrowed. Free the Puller first. */
Asks *asks_new (Host *host, Puller *puller);
void asks_free (Asks *asks);

/* Answers all that are open with an error. */
void asks_cancel (Asks *asks);

/* As sync_command_name() and sync_run_command(). */
const char *asks_command_name (size_t index);
bool asks_run (Asks *asks, const char *command, const json_t *arguments, SyncReplyFunc reply,
               void *data, GError **error);
