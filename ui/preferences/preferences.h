/* The preferences window. What it changes is roost.conf and user state, as `roost` would. */
#pragma once

#include <adwaita.h>

#include "ui/model/library.h"

#define ROOST_TYPE_PREFERENCES (roost_preferences_get_type ())
G_DECLARE_FINAL_TYPE (RoostPreferences, roost_preferences, ROOST, PREFERENCES, AdwPreferencesWindow)

void roost_preferences_show (GtkWindow *parent, RoostLibrary *library);
