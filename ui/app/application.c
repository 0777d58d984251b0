#include "ui/app/application.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

#include "store/event/reference.h"
#include "ui/app/sibling.h"
#include "ui/app/window.h"
#include "ui/model/idioms.h"
#include "ui/text/wording.h"
#include "ui/widgets/widget-tools.h"

#define APPLICATION_ID "app.roost.Reader"

enum {
  EXIT_USAGE = 2,
};

struct _RoostApplication {
  AdwApplication parent_instance;

  char *data_dir;
  gboolean offline;
  bool has_failed, has_repaired;
  RoostLibrary *library;
  GtkWindow *window;
};

G_DEFINE_FINAL_TYPE (RoostApplication, roost_application, ADW_TYPE_APPLICATION)

static const struct {
  const char *action;
  const char *keys[3];
} ACCELERATORS[] = {
  { "app.quit", { "<Control>q" } },
  { "window.close", { "<Control>w" } },
  { "win.preferences", { "<Control>comma" } },
  { "win.shortcuts", { "<Control>question" } },
  { "win.back", { "<Alt>Left" } },
  { "win.forward", { "<Alt>Right" } },
  { "win.sidebar", { "F9" } },
  { "win.open::home", { "<Alt>1", "<Alt>Home" } },
  { "win.open::mentions", { "<Alt>2" } },
  { "win.open::bookmarks", { "<Alt>3" } },
  { "win.open::search", { "<Control>f", "<Alt>4" } },
  { "win.open::relays", { "<Alt>5" } },
};

static int
roost_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  if (g_variant_dict_contains (options, "version")) {
    g_print ("roost-reader %s\n", ROOST_VERSION);
    return EXIT_SUCCESS;
  }

  g_autofree const char **uris = NULL;
  g_autoptr (GError) error = NULL;
  g_variant_dict_lookup (options, G_OPTION_REMAINING, "^a&s", &uris);
  for (size_t i = 0; uris != NULL && uris[i] != NULL; i++) {
    g_autoptr (Reference) reference = reference_parse (uris[i], REFERENCE_EVENT, &error);
    if (reference == NULL) {
      g_printerr ("roost-reader: %s\n", error->message);
      return EXIT_USAGE;
    }
  }

  /* Only the reader of the usual store takes over from a second start. */
  g_autoptr (Paths) paths = paths_new (ROOST_APPLICATION (application)->data_dir);
  if (paths->data_dir != NULL)
    g_application_set_flags (application,
                             g_application_get_flags (application) | G_APPLICATION_NON_UNIQUE);
  return -1;
}

static GtkWindow *
status_window_new (RoostApplication *self, const char *icon, const char *title, const char *message)
{
  g_autoptr (GtkBuilder) parts = gtk_builder_new_from_resource (RESOURCE ("app/status-window.ui"));
  g_autofree char *markup = g_markup_escape_text (message, -1);
  g_object_set (gtk_builder_get_object (parts, "status"), "icon-name", icon, "title", title,
                "description", markup, NULL);

  GtkWindow *window = GTK_WINDOW (gtk_builder_get_object (parts, "window"));
  gtk_window_set_application (window, GTK_APPLICATION (self));
  return window;
}

/* Whatever is still wrong shows when the store is opened again. */
static void
on_repaired (const GError *error G_GNUC_UNUSED, void *data)
{
  RoostApplication *self = data;
  GtkWindow *waiting = self->window;
  if (waiting == NULL)
    return;
  g_clear_weak_pointer (&self->window);
  g_application_activate (G_APPLICATION (self));
  gtk_window_destroy (waiting);
}

static void
start_repair (void *data)
{
  RoostApplication *self = data;
  const char *command[] = { "roost", "reindex", self->data_dir != NULL ? "--data-dir" : NULL,
                            self->data_dir, NULL };
  sibling_run (command, "daemon/cli", NULL, on_repaired, self);
}

static GtkWindow *
open_window (RoostApplication *self)
{
  g_autoptr (GError) error = NULL;
  if (self->library == NULL)
    self->library = roost_library_open (self->data_dir, self->offline, &error);
  if (error == NULL)
    return roost_window_new (GTK_APPLICATION (self), self->library);

  g_printerr ("roost-reader: %s\n", error->message);
  if (roost_error_is_damage (error) && !self->has_repaired) {
    self->has_repaired = true;
    g_idle_add_once (start_repair, self);
    return status_window_new (self, "drive-harddisk-symbolic", _ ("Repairing the Store"),
                              _ ("This takes a few seconds for each million events."));
  }
  self->has_failed = true;
  g_autofree char *message = wording_error (error);
  return status_window_new (self, "dialog-warning-symbolic", _ ("Roost Could Not Start"), message);
}

static void
roost_application_activate (GApplication *application)
{
  RoostApplication *self = ROOST_APPLICATION (application);
  if (self->window == NULL)
    g_set_weak_pointer (&self->window, open_window (self));
  gtk_window_present (self->window);
}

static int
roost_application_command_line (GApplication *application, GApplicationCommandLine *command_line)
{
  RoostApplication *self = ROOST_APPLICATION (application);
  g_application_activate (application);

  g_autofree const char **uris = NULL;
  g_variant_dict_lookup (g_application_command_line_get_options_dict (command_line),
                         G_OPTION_REMAINING, "^a&s", &uris);
  for (size_t i = 0; uris != NULL && uris[i] != NULL; i++)
    open_route (self->window, uris[i]);
  return self->has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* Closing the windows, where just leaving the loop would lose the reading positions. */
static gboolean
quit (void *application)
{
  for (GList *windows; (windows = gtk_application_get_windows (application)) != NULL;)
    gtk_window_destroy (windows->data);
  return G_SOURCE_CONTINUE;
}

static void
show_about (RoostApplication *self)
{
  adw_show_about_window (self->window, "application-name", _ ("Roost"), "application-icon",
                         APPLICATION_ID, "version", ROOST_VERSION, "comments",
                         _ ("Your Nostr feed, kept on your own disk"), "license-type",
                         GTK_LICENSE_MIT_X11, NULL);
}

static void
add_action (RoostApplication *self, const char *name, GCallback method)
{
  g_autoptr (GSimpleAction) action = g_simple_action_new (name, NULL);
  g_signal_connect_swapped (action, "activate", method, self);
  g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (action));
}

static void
roost_application_startup (GApplication *application)
{
  RoostApplication *self = ROOST_APPLICATION (application);
  G_APPLICATION_CLASS (roost_application_parent_class)->startup (application);
  add_action (self, "quit", G_CALLBACK (quit));
  add_action (self, "about", G_CALLBACK (show_about));
  for (size_t i = 0; i < G_N_ELEMENTS (ACCELERATORS); i++)
    gtk_application_set_accels_for_action (GTK_APPLICATION (self), ACCELERATORS[i].action,
                                           ACCELERATORS[i].keys);
  g_unix_signal_add (SIGINT, quit, self);
  g_unix_signal_add (SIGTERM, quit, self);
}

static void
roost_application_shutdown (GApplication *application)
{
  RoostApplication *self = ROOST_APPLICATION (application);
  if (self->library != NULL)
    edits_flush (roost_library_get_edits (self->library));
  G_APPLICATION_CLASS (roost_application_parent_class)->shutdown (application);
}

static void
roost_application_finalize (GObject *object)
{
  RoostApplication *self = ROOST_APPLICATION (object);
  g_clear_weak_pointer (&self->window);
  g_clear_object (&self->library);
  g_free (self->data_dir);
  G_OBJECT_CLASS (roost_application_parent_class)->finalize (object);
}

static void
roost_application_class_init (RoostApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = roost_application_finalize;
  application_class->handle_local_options = roost_application_handle_local_options;
  application_class->startup = roost_application_startup;
  application_class->command_line = roost_application_command_line;
  application_class->activate = roost_application_activate;
  application_class->shutdown = roost_application_shutdown;
}

static void
roost_application_init (RoostApplication *self)
{
  const GOptionEntry options[] = {
    { "data-dir", 0, 0, G_OPTION_ARG_FILENAME, &self->data_dir,
      _ ("Keep the store, the settings and the socket in DIR"), _ ("DIR") },
    { "offline", 0, 0, G_OPTION_ARG_NONE, &self->offline,
      _ ("Fetch nothing, and start roostd with no outgoing connections"), NULL },
    { "version", 0, 0, G_OPTION_ARG_NONE, NULL, _ ("Print the version"), NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_STRING_ARRAY, NULL, NULL, "[nostr:URI]" },
    { 0 },
  };
  g_application_add_main_option_entries (G_APPLICATION (self), options);
  g_application_set_option_context_summary (G_APPLICATION (self), _ ("Read your Nostr feed."));
}

bool
roost_application_has_failed (RoostApplication *self)
{
  return self->has_failed;
}

RoostApplication *
roost_application_new (void)
{
  return g_object_new (ROOST_TYPE_APPLICATION, "application-id", APPLICATION_ID, "flags",
                       G_APPLICATION_HANDLES_COMMAND_LINE, NULL);
}
