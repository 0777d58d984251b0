/* All that the reader shows comes from here: the store, user state, the settings and the line to
 * roostd. Main thread only. Signals:
 *
 *   "changed"           events have come or gone, or a minute has passed; a few a second at most
 *   "viewer-changed"    the account, follows, mutes or bookmarks may differ, as they may with new
 *                       settings or a new daemon; "changed" follows
 *   "settings-changed"
 *   "failed"            with a message for the user: something they asked for was not done */
#pragma once

#include <gtk/gtk.h>

#include "daemon/config/settings.h"
#include "store/state/state.h"
#include "store/views/viewer.h"
#include "ui/media/image-cache.h"
#include "ui/model/edits.h"
#include "ui/model/service.h"

#define ROOST_TYPE_LIBRARY (roost_library_get_type ())
G_DECLARE_FINAL_TYPE (RoostLibrary, roost_library, ROOST, LIBRARY, GObject)

/* @data_dir is as for paths_new(). */
RoostLibrary *roost_library_open (const char *data_dir, bool offline, GError **error);

/* All borrowed: the viewer and the settings until their signals, the others for good. */
const Paths *roost_library_get_paths (RoostLibrary *self);
const Settings *roost_library_get_settings (RoostLibrary *self);
Store *roost_library_get_store (RoostLibrary *self);
State *roost_library_get_state (RoostLibrary *self);
Viewer *roost_library_get_viewer (RoostLibrary *self);
Edits *roost_library_get_edits (RoostLibrary *self);
RoostService *roost_library_get_service (RoostLibrary *self);
ImageCache *roost_library_get_images (RoostLibrary *self);

/* Whether there is nothing to read and nobody to ask for, as at the first start. */
bool roost_library_is_blank (RoostLibrary *self);

/* Emits "failed". */
void roost_library_report (RoostLibrary *self, const GError *error);

/* Calls `@refresh (@widget)` whenever @widget is mapped, and at each "changed" while it is. */
void roost_library_keep_fresh (RoostLibrary *self, GtkWidget *widget, GCallback refresh);
