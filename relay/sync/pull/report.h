/* The state of pulling as JSON, in the forms of docs/sync.md. */
#pragma once

#include "relay/sync/pull/puller.h"

/* An object with the members `sync` and `relays`. */
json_t *report_status (const Puller *puller, bool offline);

/* The `relays` of the answer to `why`. @person need not be followed. Unless @running, nothing is
 * known but the positions. */
json_t *report_why (const Puller *puller, const Person *person, bool running);
