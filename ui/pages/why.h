/* Why someone's notes may be missing: which relays were asked, and what each answered. */
#pragma once

#include "ui/model/library.h"

/* Opens a dialog over the window of @origin. @key is as for reference_parse_pubkey(). */
void why_show (GtkWidget *origin, RoostLibrary *library, const char *key);
