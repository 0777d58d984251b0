/* What can be done with a note. */
#pragma once

#include "ui/model/library.h"
#include "ui/model/note-card.h"

/* Gives @button the menu as it is now. @card is NOTE_SHOWN, and is needed only during the call. */
void note_menu_fill (GtkMenuButton *button, RoostLibrary *library, const NoteCard *card);
