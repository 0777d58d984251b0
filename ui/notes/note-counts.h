/* How many answered a note, as icons and numbers. */
#pragma once

#include <gtk/gtk.h>

#include "store/views/counts.h"

#define ROOST_TYPE_NOTE_COUNTS (roost_note_counts_get_type ())
G_DECLARE_FINAL_TYPE (RoostNoteCounts, roost_note_counts, ROOST, NOTE_COUNTS, GtkBox)

void roost_note_counts_show (RoostNoteCounts *self, const NoteCounts *counts);
