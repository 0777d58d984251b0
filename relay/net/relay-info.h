/* What a relay says of itself over HTTP (NIP-11). */
#pragma once

#include "relay/net/network.h"

typedef struct {
  char *name;                 /* may be NULL, and may hold control characters */
  uint32_t max_subscriptions; /* 0 if it is not stated */
} RelayInfo;

void relay_info_free (RelayInfo *info);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RelayInfo, relay_info_free)

/* @url is the relay's ws or wss URL. Once @cancellable is cancelled, the result is always
 * G_IO_ERROR_CANCELLED. */
void relay_info_fetch (Network *network, const char *url, NamedBy named_by,
                       GCancellable *cancellable, GAsyncReadyCallback callback, void *data);
RelayInfo *relay_info_fetch_finish (GAsyncResult *result, GError **error);
