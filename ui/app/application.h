/* The command line, the one window, and the library behind it. */
#pragma once

#include <adwaita.h>
#include <stdbool.h>

#define ROOST_TYPE_APPLICATION (roost_application_get_type ())
G_DECLARE_FINAL_TYPE (RoostApplication, roost_application, ROOST, APPLICATION, AdwApplication)

RoostApplication *roost_application_new (void);

/* Whether all that it showed was why the store or the settings could not be read. */
bool roost_application_has_failed (RoostApplication *self);
