/* Where an event came from, and what the store made of it. */
#pragma once

#include "store/event/event.h"

typedef struct {
  Origin origin;
  uint32_t relay; /* for ORIGIN_RELAY, its number in the user state; otherwise 0 */
} Provenance;

typedef enum {
  STORE_ADDED,
  STORE_DUPLICATE,
  STORE_SUPERSEDED, /* its address has a later version */
  STORE_DELETED,    /* by NIP-09 or NIP-62 */
  STORE_EXPIRED,
  STORE_EPHEMERAL,
  STORE_FUTURE, /* dated more than LIMIT_FUTURE_SECONDS ahead, which makes it invalid */
} StoreOutcome;
