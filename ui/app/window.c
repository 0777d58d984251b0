#include "ui/app/window.h"

#include "ui/app/history.h"
#include "ui/app/sidebar.h"
#include "ui/app/timing.h"
#include "ui/app/welcome.h"
#include "ui/app/window-commands.h"
#include "ui/model/idioms.h"
#include "ui/widgets/widget-tools.h"

enum {
  USUAL_WIDTH = 960,
  USUAL_HEIGHT = 760,
  NARROW_WIDTH = 700,
  BUTTON_BACK = 8,
  BUTTON_FORWARD = 9,
};

struct _RoostWindow {
  AdwApplicationWindow parent_instance;

  AdwToastOverlay *toasts;
  AdwFlap *flap;
  RoostSidebar *sidebar;
  AdwBin *content, *tool;
  GtkWidget *forward;
  GtkProgressBar *progress;

  RoostLibrary *library;
  History *history;
  GBindingGroup *page_bindings;
  guint starting;
};

G_DEFINE_FINAL_TYPE (RoostWindow, roost_window, ADW_TYPE_APPLICATION_WINDOW)

RoostLibrary *
roost_window_get_library (RoostWindow *self)
{
  return self->library;
}

void
roost_window_add_toast (RoostWindow *self, AdwToast *toast)
{
  adw_toast_overlay_add_toast (self->toasts, toast);
}

static void
show_message (RoostWindow *self, const char *message)
{
  roost_window_add_toast (self, plain_toast_new (message));
}

static void
enable_action (RoostWindow *self, const char *name, bool is_enabled)
{
  g_simple_action_set_enabled (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), name)), is_enabled);
}

static gboolean
start_daemon (void *data)
{
  RoostWindow *self = data;
  self->starting = 0;
  roost_service_keep_running (roost_library_get_service (self->library));
  return G_SOURCE_REMOVE;
}

static void
fit_tool (RoostWindow *self)
{
  RoostPage *page = history_get_page (self->history);
  if (page != NULL)
    roost_page_fit_tool (page,
                         adw_flap_get_fold_policy (self->flap) == ADW_FLAP_FOLD_POLICY_ALWAYS);
}

static void
show_page (RoostWindow *self, bool is_again)
{
  RoostPage *page = history_get_page (self->history);
  if (adw_toast_overlay_get_child (self->toasts) != GTK_WIDGET (self->flap)) {
    timing_watch (roost_page_get_list (page));
    adw_toast_overlay_set_child (self->toasts, GTK_WIDGET (self->flap));
    /* Not at once, so that the first notes need not share the processor with it. */
    self->starting = g_timeout_add_full (G_PRIORITY_LOW, 100, start_daemon, self, NULL);
  }

  if (!is_again)
    gtk_window_set_focus (GTK_WINDOW (self), NULL);
  adw_bin_set_child (self->content, GTK_WIDGET (page));
  fit_tool (self);
  adw_bin_set_child (self->tool, roost_page_get_tool (page));
  g_binding_group_set_source (self->page_bindings, page);
  roost_sidebar_select (self->sidebar, roost_page_get_route (page)->name);
  enable_action (self, "back", history_can_step (self->history, -1));
  enable_action (self, "forward", history_can_step (self->history, 1));
  gtk_widget_set_visible (self->forward, history_can_step (self->history, 1));
  if (adw_flap_get_folded (self->flap))
    adw_flap_set_reveal_flap (self->flap, FALSE);
  roost_page_enter (page, is_again);
}

static void
on_open (GSimpleAction *action G_GNUC_UNUSED, GVariant *target, void *data)
{
  RoostWindow *self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (Route) route = route_parse (g_variant_get_string (target, NULL), &error);
  if (route == NULL)
    roost_library_report (self->library, error);
  else if (route->type == ROUTE_WEB)
    gtk_show_uri (GTK_WINDOW (self), route->name, GDK_CURRENT_TIME);
  else
    show_page (self, !history_go (self->history, g_steal_pointer (&route)));
}

static void
on_step (GSimpleAction *action, GVariant *target G_GNUC_UNUSED, void *data)
{
  RoostWindow *self = data;
  history_step (self->history,
                g_str_equal (g_action_get_name (G_ACTION (action)), "back") ? -1 : 1);
  show_page (self, false);
}

static void
activate_action (GAction *action)
{
  g_action_activate (action, NULL);
}

static void
bind_mouse_button (RoostWindow *self, guint button, const char *name)
{
  GtkGesture *click = gtk_gesture_click_new ();
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), button);
  g_signal_connect_swapped (click, "released", G_CALLBACK (activate_action),
                            g_action_map_lookup_action (G_ACTION_MAP (self), name));
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
}

static gboolean
move_focus (GtkWidget *widget, GVariant *step, void *data G_GNUC_UNUSED)
{
  RoostPage *page = history_get_page (ROOST_WINDOW (widget)->history);
  if (page != NULL)
    roost_row_list_move_focus (roost_page_get_list (page), g_variant_get_int32 (step));
  return page != NULL;
}

static void
show_progress (RoostWindow *self)
{
  RoostService *service = roost_library_get_service (self->library);
  gtk_widget_set_visible (GTK_WIDGET (self->progress),
                          roost_service_get_mode (service) == SERVICE_CATCHING_UP);
  gtk_progress_bar_set_fraction (
      self->progress, json_number_value (roost_service_get_status (service, "sync", "progress")));
}

/* Left to itself, the flap would fold only once the page had been squeezed to its least width, and
 * in the middle of allocation, when widgets must not come and go. */
static void
adapt_to_width (RoostWindow *self, int width)
{
  bool is_narrow = width < NARROW_WIDTH;
  if (is_narrow == (adw_flap_get_fold_policy (self->flap) == ADW_FLAP_FOLD_POLICY_ALWAYS))
    return;

  adw_flap_set_fold_policy (self->flap,
                            is_narrow ? ADW_FLAP_FOLD_POLICY_ALWAYS : ADW_FLAP_FOLD_POLICY_NEVER);
  /* NEVER has unfolded it. To stay so would make the sidebar part of the window's least width. */
  if (!is_narrow)
    adw_flap_set_fold_policy (self->flap, ADW_FLAP_FOLD_POLICY_AUTO);
  fit_tool (self);
}

/* Unlike the default size, the surface also follows tiling and maximizing. */
static void
on_surface_resized (RoostWindow *self, GParamSpec *spec G_GNUC_UNUSED, GdkSurface *surface)
{
  double shadow_x, shadow_y;
  gtk_native_get_surface_transform (GTK_NATIVE (self), &shadow_x, &shadow_y);
  adapt_to_width (self, gdk_surface_get_width (surface) - 2 * (int) shadow_x);
}

static void
roost_window_realize (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (roost_window_parent_class)->realize (widget);
  listen_to (gtk_native_get_surface (GTK_NATIVE (widget)), "notify::width", on_surface_resized,
             widget);
}

static void
remember_size (RoostWindow *self)
{
  Edits *edits = roost_library_get_edits (self->library);
  int width, height;
  gtk_window_get_default_size (GTK_WINDOW (self), &width, &height);
  if (width != edits_recall (edits, "width", USUAL_WIDTH))
    edits_remember (edits, "width", width);
  if (height != edits_recall (edits, "height", USUAL_HEIGHT))
    edits_remember (edits, "height", height);
}

/* Not left to dispose, which waits for whoever else holds the window. */
static void
roost_window_unrealize (GtkWidget *widget)
{
  RoostWindow *self = ROOST_WINDOW (widget);
  GTK_WIDGET_CLASS (roost_window_parent_class)->unrealize (widget);
  remember_size (self);
  g_clear_handle_id (&self->starting, g_source_remove);
  g_clear_object (&self->page_bindings);
  gtk_window_set_focus (GTK_WINDOW (self), NULL);
  adw_bin_set_child (self->content, NULL);
  g_clear_pointer (&self->history, history_free);
}

static void
roost_window_class_init (RoostWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  widget_class->realize = roost_window_realize;
  widget_class->unrealize = roost_window_unrealize;
  gtk_widget_class_add_binding (widget_class, GDK_KEY_j, 0, move_focus, "i", 1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_k, 0, move_focus, "i", -1);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_slash, 0, "win.open", "s",
                                       ROUTE_NAME_SEARCH);

  g_type_ensure (ROOST_TYPE_SIDEBAR);
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE ("app/window.ui"));
  gtk_widget_class_bind_template_child (widget_class, RoostWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, RoostWindow, flap);
  gtk_widget_class_bind_template_child (widget_class, RoostWindow, sidebar);
  gtk_widget_class_bind_template_child (widget_class, RoostWindow, content);
  gtk_widget_class_bind_template_child (widget_class, RoostWindow, tool);
  gtk_widget_class_bind_template_child (widget_class, RoostWindow, forward);
  gtk_widget_class_bind_template_child (widget_class, RoostWindow, progress);
}

static void
roost_window_init (RoostWindow *self)
{
  static const GActionEntry actions[] = {
    { .name = "open", .activate = on_open, .parameter_type = "s" },
    { .name = "back", .activate = on_step },
    { .name = "forward", .activate = on_step },
  };
  gtk_widget_init_template (GTK_WIDGET (self));
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  enable_action (self, "back", false);
  enable_action (self, "forward", false);
  g_autoptr (GPropertyAction) sidebar =
      g_property_action_new ("sidebar", self->flap, "reveal-flap");
  g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (sidebar));
  window_commands_install (self);
  bind_mouse_button (self, BUTTON_BACK, "back");
  bind_mouse_button (self, BUTTON_FORWARD, "forward");

  self->page_bindings = g_binding_group_new ();
  g_binding_group_bind (self->page_bindings, "title", self, "title", G_BINDING_SYNC_CREATE);
}

GtkWindow *
roost_window_new (GtkApplication *application, RoostLibrary *library)
{
  RoostWindow *self = g_object_new (ROOST_TYPE_WINDOW, "application", application, NULL);
  Edits *edits = roost_library_get_edits (library);
  self->library = library;
  self->history = history_new (library);
  int width = edits_recall (edits, "width", USUAL_WIDTH);
  gtk_window_set_default_size (GTK_WINDOW (self), width,
                               edits_recall (edits, "height", USUAL_HEIGHT));
  adapt_to_width (self, width);
  roost_sidebar_follow (self->sidebar, library);
  /* Last, so that a dialog in front can show the message instead. */
  g_signal_connect_object (library, "failed", G_CALLBACK (show_message), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  listen_to (roost_library_get_service (library), "status", show_progress, self);

  if (roost_library_is_blank (library))
    adw_toast_overlay_set_child (self->toasts, roost_welcome_new (library));
  else
    open_route (self, ROUTE_NAME_HOME);
  return GTK_WINDOW (self);
}
