/* The list of keyboard shortcuts. GtkShortcutsWindow is too wide for a narrow screen. */
#pragma once

#include <gtk/gtk.h>

void shortcuts_show (GtkWidget *origin);
