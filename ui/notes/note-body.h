/* What a note says: its text, pictures and quote, behind its content warning if it has one. Nothing
 * is fetched for a note that is still covered. The signal "unfold" asks for more of the text, and
 * "revealed" asks to be shown again, now without the cover. */
#pragma once

#include "ui/model/library.h"
#include "ui/model/note-card.h"

#define ROOST_TYPE_NOTE_BODY (roost_note_body_get_type ())
G_DECLARE_FINAL_TYPE (RoostNoteBody, roost_note_body, ROOST, NOTE_BODY, GtkBox)

/* @card is NOTE_SHOWN. It and @terms, which may be NULL, must last until the next call. */
void roost_note_body_show (RoostNoteBody *self, RoostLibrary *library, const NoteCard *card,
                           NoteLength length, const SearchTerms *terms);

void roost_note_body_set_selectable (RoostNoteBody *self);

/* What is on view, for screen readers. */
const char *roost_note_body_get_text (RoostNoteBody *self);
