/* The note that a repost shows (NIP-18). */
#pragma once

#include "store/store.h"

/* Sets @out to a copy of the stored target, or else to the one embedded in @repost, provided that
 * it verifies, is the event that the tags name, and is not deleted, superseded or expired. NULL
 * when there is neither; note_target() then says what to fetch. */
bool repost_load_target (Snapshot *snapshot, const Event *repost, Event **out, GError **error);
