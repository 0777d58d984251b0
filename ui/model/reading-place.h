/* How far the user has got in one feed: the note at the top of the view, and the newest that has
 * ever been there. Both are saved a moment after they change, and when this is freed. */
#pragma once

#include "ui/model/library.h"

typedef struct ReadingPlace ReadingPlace;

/* With a NULL @name nothing is loaded or saved. */
ReadingPlace *reading_place_new (RoostLibrary *library, const char *name);
void reading_place_free (ReadingPlace *place);

/* Both are NULL until something has been in view. */
const EventPosition *reading_place_get_position (const ReadingPlace *place);
const EventPosition *reading_place_get_newest_seen (const ReadingPlace *place);

void reading_place_move (ReadingPlace *place, const EventPosition *position);

/* The same, and nothing newer counts as seen. */
void reading_place_restart (ReadingPlace *place, const EventPosition *position);
