/* Deciding when positions are saved: every few seconds while they move, off the main loop, and
 * never before the events that they speak of are on disk. */
#pragma once

#include "daemon/sync/host.h"
#include "daemon/sync/saved.h"

typedef struct Saver Saver;

/* Loads what was saved into @puller and @progress, which are borrowed and read at each save. */
Saver *saver_new (Host *host, Puller *puller, Progress *progress, GError **error);

/* After host_stop(). Saves one last time, unless events could not be written. */
void saver_free (Saver *saver);

/* Something may have changed. */
void saver_schedule (Saver *saver);

/* Forgets all positions if @stats tell of damage that is news. Returns whether it did. */
bool saver_notice_damage (Saver *saver, const StoreStats *stats);
