/* Working out the Wishes from the settings, user state and the lists in the store. Since pulling
 * brings those lists, this is how an account leads to its follows and they to their relays. */
#pragma once

#include "daemon/config/settings.h"
#include "relay/sync/plan/wishes.h"
#include "store/state/state.h"
#include "store/store.h"

typedef struct Discovery Discovery;

/* Takes a reference to @settings, and borrows @state. */
Discovery *discovery_new (Settings *settings, State *state);
void discovery_free (Discovery *discovery);

void discovery_set_settings (Discovery *discovery, Settings *settings);
const Settings *discovery_get_settings (const Discovery *discovery);

/* Sets @out to new wishes, or to NULL if nothing can have changed since @current were made. */
bool discovery_update (Discovery *discovery, Snapshot *snapshot, const Wishes *current,
                       Wishes **out, GError **error);

/* Anyone, with the relays of their stored list. */
Person *discovery_read_person (Snapshot *snapshot, const Pubkey *key, GError **error);
