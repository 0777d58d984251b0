/* The tags that a text can call on, read once so that a token never costs a walk over all of them.
 * Where two tags say the same thing, the first counts. Results borrow from the event. */
#pragma once

#include "store/text/media.h"
#include "store/text/pointer.h"

typedef struct TagTable TagTable;

/* @event may be NULL. */
TagTable *tag_table_new (const Event *event);
void tag_table_free (TagTable *table);

/* What tag @number points to. */
Pointer tag_table_get_pointer (const TagTable *table, size_t number);

/* With what its `imeta` tag says, if it has one. */
Media tag_table_get_media (const TagTable *table, Text url);

/* The http or https URL of the custom emoji @name, or an empty text. */
Text tag_table_get_emoji (const TagTable *table, Text name);
