/* The main window: the sidebar and the present page, or the welcome at the first start. Its "win."
 * actions are how every part of the reader gets things done:
 *
 *   open (s)     a route; see ui/model/route.h
 *   list (usb)   puts an item on a StateList, or takes it off
 *   copy (s)     text for the clipboard
 *   details (s)  a note's route: its relays and JSON
 *   why (s)      a person's key: why their notes may be missing */
#pragma once

#include <adwaita.h>

#include "ui/model/library.h"

#define ROOST_TYPE_WINDOW (roost_window_get_type ())
G_DECLARE_FINAL_TYPE (RoostWindow, roost_window, ROOST, WINDOW, AdwApplicationWindow)

/* @library must outlive the window. */
GtkWindow *roost_window_new (GtkApplication *application, RoostLibrary *library);

RoostLibrary *roost_window_get_library (RoostWindow *self);

/* Takes over @toast. */
void roost_window_add_toast (RoostWindow *self, AdwToast *toast);
