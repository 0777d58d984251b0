/* Where a connection's socket really goes: to the URL's host, or to the proxy. */
#pragma once

#include "relay/net/policy.h"

typedef struct {
  char *host;
  uint16_t port;
  GPtrArray *addresses; /* numeric, at least one, in the order to try; all pass the policy */
} FirstHop;

/* Applies the whole policy. With a proxy, the host of @url is not looked up. Blocks, so it is for
 * worker threads. A failed look-up is ROOST_ERROR_NOT_FOUND. */
FirstHop *first_hop_resolve (const Policy *policy, const Url *url, NamedBy named_by,
                             GCancellable *cancellable, GError **error);

void first_hop_free (FirstHop *hop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FirstHop, first_hop_free)

/* @address as it stands before a port: in brackets if it is IPv6. */
char *first_hop_bracket (const char *address);
