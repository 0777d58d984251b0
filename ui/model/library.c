#include "ui/model/library.h"

#include "daemon/client/current-viewer.h"
#include "store/system/damage-note.h"
#include "store/system/watch.h"
#include "ui/model/idioms.h"
#include "ui/text/wording.h"

enum {
  CHANGE_INTERVAL_MS = 400,
  CLOCK_SECONDS = 60, /* ages move on and notes expire without any commit */
};

struct _RoostLibrary {
  GObject parent_instance;

  Paths *paths;
  Settings *settings;
  Store *store;
  State *state;
  Viewer *viewer;
  Edits *edits;
  RoostService *service;
  ImageCache *images;
  Watch *events_watch, *state_watch;
  GFileMonitor *settings_monitor;
  guint clock, pause;
  bool changed_in_pause;
};

G_DEFINE_FINAL_TYPE (RoostLibrary, roost_library, G_TYPE_OBJECT)

static void on_changed (void *data);

static bool
load_settings (RoostLibrary *self, GError **error)
{
  g_autoptr (Settings) settings = settings_load (self->paths->settings, NULL, error);
  g_autoptr (Snapshot) snapshot = settings != NULL ? store_snapshot (self->store, error) : NULL;
  if (snapshot == NULL)
    return false;

  Viewer *viewer = current_viewer_load (self->paths, settings, self->state, snapshot, error);
  if (viewer == NULL)
    return false;

  g_clear_pointer (&self->viewer, viewer_unref);
  g_clear_pointer (&self->settings, settings_unref);
  self->viewer = viewer;
  self->settings = g_steal_pointer (&settings);
  return true;
}

/* A store that cannot be read just now is reported by the page that tries to. */
static bool
refresh_viewer (RoostLibrary *self)
{
  bool changed = false;
  g_autoptr (Snapshot) snapshot = store_snapshot (self->store, NULL);
  return snapshot != NULL &&
         viewer_refresh (&self->viewer, self->state, snapshot, &changed, NULL) && changed;
}

static gboolean
end_pause (void *data)
{
  RoostLibrary *self = data;
  self->pause = 0;
  if (self->changed_in_pause)
    on_changed (self);
  return G_SOURCE_REMOVE;
}

static void
announce (RoostLibrary *self)
{
  if (refresh_viewer (self))
    g_signal_emit_by_name (self, "viewer-changed");
  g_signal_emit_by_name (self, "changed");
}

static void
on_changed (void *data)
{
  RoostLibrary *self = data;
  self->changed_in_pause = self->pause != 0;
  if (self->pause == 0) {
    self->pause = g_timeout_add (CHANGE_INTERVAL_MS, end_pause, self);
    announce (self);
  }
}

static gboolean
on_clock (void *data)
{
  on_changed (data);
  return G_SOURCE_CONTINUE;
}

static void
on_edited (EditTarget target, const GError *failure, void *data)
{
  RoostLibrary *self = data;
  g_autoptr (GError) error = failure != NULL ? g_error_copy (failure) : NULL;
  if (error == NULL && target == EDIT_SETTING && load_settings (self, &error))
    g_signal_emit_by_name (self, "viewer-changed");
  if (target == EDIT_SETTING)
    g_signal_emit_by_name (self, "settings-changed");
  if (target != EDIT_MEMORY)
    announce (self);
  if (error != NULL)
    roost_library_report (self, error);
}

static void
reload_settings (RoostLibrary *self)
{
  on_edited (EDIT_SETTING, NULL, self);
}

static void
on_settings_file_changed (RoostLibrary *self, GFile *file G_GNUC_UNUSED, GFile *other G_GNUC_UNUSED,
                          GFileMonitorEvent event)
{
  if (event == G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT || event == G_FILE_MONITOR_EVENT_DELETED)
    reload_settings (self);
}

static bool
watch_settings (RoostLibrary *self, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (self->paths->settings);
  self->settings_monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, error);
  if (self->settings_monitor != NULL)
    listen_to (self->settings_monitor, "changed", on_settings_file_changed, self);
  return self->settings_monitor != NULL;
}

void
roost_library_report (RoostLibrary *self, const GError *error)
{
  g_autofree char *message = wording_error (error);
  g_signal_emit_by_name (self, "failed", message);
}

static void
roost_library_finalize (GObject *object)
{
  RoostLibrary *self = ROOST_LIBRARY (object);
  g_clear_handle_id (&self->clock, g_source_remove);
  g_clear_handle_id (&self->pause, g_source_remove);
  g_clear_pointer (&self->events_watch, watch_free);
  g_clear_pointer (&self->state_watch, watch_free);
  g_clear_object (&self->settings_monitor);
  g_clear_pointer (&self->edits, edits_free);
  g_clear_pointer (&self->images, image_cache_free);
  g_clear_object (&self->service);
  g_clear_pointer (&self->viewer, viewer_unref);
  g_clear_pointer (&self->state, state_unref);
  g_clear_pointer (&self->store, store_unref);
  g_clear_pointer (&self->settings, settings_unref);
  paths_free (self->paths);
  G_OBJECT_CLASS (roost_library_parent_class)->finalize (object);
}

static void
roost_library_class_init (RoostLibraryClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = roost_library_finalize;
  declare_signal (ROOST_TYPE_LIBRARY, "changed");
  declare_signal (ROOST_TYPE_LIBRARY, "viewer-changed");
  declare_signal (ROOST_TYPE_LIBRARY, "settings-changed");
  declare_text_signal (ROOST_TYPE_LIBRARY, "failed");
}

static void
roost_library_init (RoostLibrary *self G_GNUC_UNUSED)
{
}

RoostLibrary *
roost_library_open (const char *data_dir, bool offline, GError **error)
{
  g_autoptr (RoostLibrary) self = g_object_new (ROOST_TYPE_LIBRARY, NULL);
  self->paths = paths_new (data_dir);
  const char *folder = self->paths->store;
  damage_note_leave_on_crash (folder);

  /* The watches come first, so that no commit falls between reading and watching. */
  if ((self->events_watch = watch_new (folder, WATCH_EVENTS, on_changed, self, error)) == NULL ||
      (self->state_watch = watch_new (folder, WATCH_STATE, on_changed, self, error)) == NULL ||
      !watch_settings (self, error) || (self->store = store_open (folder, error)) == NULL ||
      (self->state = state_open (folder, error)) == NULL || !load_settings (self, error))
    return NULL;

  self->edits = edits_new (self->paths, self->state, on_edited, self);
  self->service = roost_service_new (self->paths, offline);
  listen_to (self->service, "connected", reload_settings, self); /* its flags now count */
  self->images = image_cache_new ();
  self->clock = g_timeout_add_seconds (CLOCK_SECONDS, on_clock, self);
  return g_steal_pointer (&self);
}

const Paths *
roost_library_get_paths (RoostLibrary *self)
{
  return self->paths;
}

const Settings *
roost_library_get_settings (RoostLibrary *self)
{
  return self->settings;
}

Store *
roost_library_get_store (RoostLibrary *self)
{
  return self->store;
}

State *
roost_library_get_state (RoostLibrary *self)
{
  return self->state;
}

Viewer *
roost_library_get_viewer (RoostLibrary *self)
{
  return self->viewer;
}

Edits *
roost_library_get_edits (RoostLibrary *self)
{
  return self->edits;
}

RoostService *
roost_library_get_service (RoostLibrary *self)
{
  return self->service;
}

ImageCache *
roost_library_get_images (RoostLibrary *self)
{
  return self->images;
}

bool
roost_library_is_blank (RoostLibrary *self)
{
  g_autoptr (Snapshot) snapshot = store_snapshot (self->store, NULL);
  return snapshot != NULL && snapshot_get_stats (snapshot).events == 0 &&
         viewer_get_account (self->viewer) == NULL &&
         viewer_get_follows (self->viewer)->count == 0 && self->settings->mirrors->len == 0;
}

static void
refresh_if_mapped (GtkWidget *widget)
{
  void (*refresh) (GtkWidget *) = g_object_get_data (G_OBJECT (widget), "roost-refresh");
  if (gtk_widget_get_mapped (widget))
    refresh (widget);
}

void
roost_library_keep_fresh (RoostLibrary *self, GtkWidget *widget, GCallback refresh)
{
  g_object_set_data (G_OBJECT (widget), "roost-refresh", refresh);
  listen_to (self, "changed", refresh_if_mapped, widget);
  g_signal_connect_after (widget, "map", refresh, NULL);
}
