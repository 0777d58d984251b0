/* A file by which any program asks the writer to rebuild the indexes, and mend the log on the way.
 *
 * LMDB has no checksums, and a damaged page may crash whoever reads it. So a crash leaves the note
 * too, and a writer that finds one at its start does not read the old indexes at all. */
#pragma once

#include <stdbool.h>

/* In the store's folder, which is what @directory names below. It can be watched. */
#define DAMAGE_NOTE_NAME "damage.seen"

#define DAMAGE_NOTE_CAUSE "a program has met damage, or has crashed"

void damage_note_leave (const char *directory);
bool damage_note_exists (const char *directory);
void damage_note_remove (const char *directory);

/* From now on a crash of this process leaves the note and says so, and then takes its course. Only
 * the first call counts. */
void damage_note_leave_on_crash (const char *directory);
