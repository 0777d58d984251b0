/* Finding the key behind an address such as bob@example.com (NIP-05). */
#pragma once

#include "relay/net/network.h"
#include "store/event/bytes32.h"

typedef struct {
  Pubkey pubkey;
  GPtrArray *relays; /* a few normalised URLs, as the host named them */
} Nip05Record;

void nip05_record_free (Nip05Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Nip05Record, nip05_record_free)

/* Case does not matter, and a bare domain stands for "_@domain". */
void nip05_resolve (Network *network, const char *address, NamedBy named_by,
                    GCancellable *cancellable, GAsyncReadyCallback callback, void *data);

/* ROOST_ERROR_NOT_FOUND means that the host answered, and does not know the name. */
Nip05Record *nip05_resolve_finish (GAsyncResult *result, GError **error);
