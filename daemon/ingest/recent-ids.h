/* The ids of events on their way to the store, so that copies from several relays are verified once
 * although none is committed yet. It forgets, and may be wrong: the writer asks the store about
 * each event that was waved through, and verifies it after all if it is not there. Any thread. */
#pragma once

#include "store/event/bytes32.h"

typedef struct RecentIds RecentIds;

RecentIds *recent_ids_new (void);
void recent_ids_free (RecentIds *ids);

/* True if @id was seen in batch number @batch or an earlier one. Otherwise notes it. */
bool recent_ids_check (RecentIds *ids, const EventId *id, uint32_t batch);

/* Gives the memory back. */
void recent_ids_clear (RecentIds *ids);
