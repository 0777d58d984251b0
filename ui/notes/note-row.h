/* One note as a card: in a feed, in a thread, or quoted inside another. A click or Enter opens it.
 */
#pragma once

#include "ui/model/library.h"
#include "ui/model/note-card.h"

#define ROOST_TYPE_NOTE_ROW (roost_note_row_get_type ())
G_DECLARE_FINAL_TYPE (RoostNoteRow, roost_note_row, ROOST, NOTE_ROW, GtkWidget)

GtkWidget *roost_note_row_new_in_feed (RoostLibrary *library, const EventId *id,
                                       Timeline *timeline);

/* @is_focus marks the note that the thread was opened for. */
GtkWidget *roost_note_row_new_in_thread (RoostLibrary *library, const Pointer *pointer,
                                         bool is_focus);

/* Reads the note again, and changes only what differs. */
void roost_note_row_refresh (RoostNoteRow *self);

/* A quote shows the card that it is given, which must last until it is given the next. */
GtkWidget *roost_note_row_new_quote (RoostLibrary *library);
void roost_note_row_show_quote (RoostNoteRow *self, const NoteCard *card);
