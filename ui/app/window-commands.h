/* The window's actions that do something other than go to a page; see window.h. */
#pragma once

#include "ui/app/window.h"

void window_commands_install (RoostWindow *window);
