/* Where a note came from, and its JSON. */
#pragma once

#include "ui/model/library.h"

/* Opens a dialog over the window of @origin. */
bool note_details_show (GtkWidget *origin, RoostLibrary *library, const Pointer *pointer,
                        GError **error);
