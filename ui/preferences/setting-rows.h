/* Ties controls to the settings that they show and change. Each lasts as long as its control. */
#pragma once

#include <adwaita.h>

#include "ui/model/library.h"
#include "ui/preferences/list-group.h"

/* An empty text brings the default back. */
void setting_bind_entry (RoostLibrary *library, const char *name, AdwEntryRow *row);

/* @values, which must last, are those of the row's choices, and end with NULL. */
void setting_bind_choice (RoostLibrary *library, const char *name, AdwComboRow *row,
                          const char *const *values);

/* Switching on sets @value, which must last, and switching off brings the default back. */
void setting_bind_switch (RoostLibrary *library, const char *name, GtkSwitch *toggle,
                          const char *value);

void setting_bind_list (RoostLibrary *library, const char *name, RoostListGroup *group);
