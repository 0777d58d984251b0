/* What a relay says of itself over HTTP (NIP-11). */
#pragma once

#include "relay/net/network.h"

/* Strings may be NULL, and may hold control characters. A limit that is not stated is 0. */
typedef struct {
  char *name;
  char *software;
  GArray *nips; /* of unsigned */
  uint32_t max_message_length;
  uint32_t max_subscriptions;
  uint32_t max_filters;
  uint32_t max_limit;
  bool auth_required;
  bool payment_required;
} RelayInfo;

void relay_info_free (RelayInfo *info);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RelayInfo, relay_info_free)

bool relay_info_supports (const RelayInfo *info, unsigned nip);

/* @url is the relay's ws or wss URL. Once @cancellable is cancelled, the result is always
 * G_IO_ERROR_CANCELLED. */
void relay_info_fetch (Network *network, const char *url, NamedBy named_by,
                       GCancellable *cancellable, GAsyncReadyCallback callback, void *data);
RelayInfo *relay_info_fetch_finish (GAsyncResult *result, GError **error);
