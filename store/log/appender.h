/* Appending to the event log.
 *
 * Records stay in memory until a sync has succeeded. After a failed sync the kernel may have marked
 * pages clean that never reached the disk, so the next one writes them all again. */
#pragma once

#include "store/log/log.h"

typedef struct Appender Appender;

/* Appends at @length, all before which is on disk. Borrows @log, which is open for writing. */
Appender *appender_new (const Log *log, uint64_t length);
void appender_free (Appender *appender);

/* After a crash: cuts the file to @length, and puts what lies beyond @synced on the disk. */
bool appender_mend (const Log *log, uint64_t synced, uint64_t length, GError **error);

/* The offset of the next record. */
uint64_t appender_get_length (const Appender *appender);

/* Moves past @size bytes that are on disk already. Nothing may await a sync. */
void appender_skip (Appender *appender, size_t size);

/* Syncs if much is waiting. Call it before a group of appends, which then cannot fail. */
bool appender_make_room (Appender *appender, GError **error);

/* Returns the copy of @record, which may be changed until the next call of any function here. */
RecordHead *appender_append (Appender *appender, const RecordHead *record);

bool appender_sync (Appender *appender, GError **error);
