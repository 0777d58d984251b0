/* The "store" member of `status` (docs/socket.md), which needs no daemon. */
#pragma once

#include <jansson.h>

#include "store/store.h"

/* @max_size is the setting of that name. */
json_t *store_status_new (Snapshot *snapshot, uint64_t max_size, GError **error);
