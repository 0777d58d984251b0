#include "ui/app/sidebar.h"

#include <glib/gi18n.h>

#include "store/views/follow-sets.h"
#include "ui/model/idioms.h"
#include "ui/model/route.h"
#include "ui/text/sync-summary.h"
#include "ui/widgets/widget-tools.h"

enum {
  MAX_SETS = 40,
};

static const struct {
  const char *route, *icon, *title;
} PLACES[] = {
  { ROUTE_NAME_HOME, "user-home-symbolic", N_ ("Home") },
  { ROUTE_NAME_MENTIONS, "roost-mention-symbolic", N_ ("Mentions") },
  { ROUTE_NAME_BOOKMARKS, "user-bookmarks-symbolic", N_ ("Bookmarks") },
  { ROUTE_NAME_SEARCH, "system-search-symbolic", N_ ("Search") },
  { ROUTE_NAME_RELAYS, "roost-relay-symbolic", N_ ("Relays") },
};

struct _RoostSidebar {
  GtkBox parent_instance;

  AdwWindowTitle *title;
  GtkListBox *list;
  GtkMenuButton *menu_button;
  GtkWidget *status;
  GtkImage *status_icon;
  GtkLabel *status_label;

  RoostLibrary *library;
  GStrv sets;     /* the route and the title of each that is shown */
  char *selected; /* a route */
};

G_DEFINE_FINAL_TYPE (RoostSidebar, roost_sidebar, GTK_TYPE_BOX)

static void
add_row (RoostSidebar *self, const char *route, const char *icon, const char *title)
{
  GtkWidget *content = icon_label_new (icon, title);
  gtk_box_set_spacing (GTK_BOX (content), 12);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", content, "action-target",
                                 g_variant_new_string (route), "action-name", "win.open", NULL);
  set_accessible_name (row, title);
  gtk_list_box_append (self->list, row);
}

static void
mark_selected (RoostSidebar *self)
{
  GtkListBoxRow *row;
  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->list, i)) != NULL; i++) {
    GVariant *target = gtk_actionable_get_action_target_value (GTK_ACTIONABLE (row));
    if (g_strcmp0 (g_variant_get_string (target, NULL), self->selected) == 0)
      break;
  }
  gtk_list_box_select_row (self->list, row);
}

static void
update_header (GtkListBoxRow *row, GtkListBoxRow *before G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
  if (gtk_list_box_row_get_index (row) != G_N_ELEMENTS (PLACES) ||
      gtk_list_box_row_get_header (row))
    return;
  GtkWidget *heading =
      g_object_new (GTK_TYPE_LABEL, "label", _ ("Follow Sets"), "xalign", 0.0, NULL);
  gtk_widget_add_css_class (heading, "section");
  gtk_list_box_row_set_header (row, heading);
}

static GPtrArray *
load_sets (RoostSidebar *self)
{
  const Pubkey *account = viewer_get_account (roost_library_get_viewer (self->library));
  g_autoptr (Snapshot) snapshot = store_snapshot (roost_library_get_store (self->library), NULL);
  GPtrArray *sets =
      account != NULL && snapshot != NULL ? follow_sets_load (snapshot, account, NULL) : NULL;
  return sets != NULL ? sets : g_ptr_array_new ();
}

static void
refresh_sets (RoostSidebar *self)
{
  g_autoptr (GPtrArray) sets = load_sets (self);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  for (guint i = 0; i < MIN (sets->len, MAX_SETS); i++) {
    const FollowSet *set = sets->pdata[i];
    g_autofree char *route =
        route_to_follow_set ((Text){ set->identifier->str, set->identifier->len });
    g_strv_builder_add_many (builder, route, set->title, NULL);
  }
  g_auto (GStrv) pairs = g_strv_builder_end (builder);
  if (g_strv_equal ((const char **) pairs, (const char **) self->sets))
    return;

  for (GtkListBoxRow *row;
       (row = gtk_list_box_get_row_at_index (self->list, G_N_ELEMENTS (PLACES)));)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));
  for (size_t i = 0; pairs[i] != NULL; i += 2)
    add_row (self, pairs[i], "system-users-symbolic", pairs[i + 1]);
  g_strfreev (self->sets);
  self->sets = g_steal_pointer (&pairs);
  mark_selected (self);
}

static void
show_status (RoostSidebar *self)
{
  g_auto (SyncSummary) summary = sync_summary_of (roost_library_get_service (self->library));
  if (g_strcmp0 (summary.icon, gtk_image_get_icon_name (self->status_icon)) != 0)
    gtk_image_set_from_icon_name (self->status_icon, summary.icon);
  gtk_label_set_text (self->status_label, summary.headline);
  gtk_widget_set_tooltip_text (self->status, summary.detail);
}

/* At the first click, to keep a popover out of start-up. */
static void
build_menu (GtkMenuButton *button, void *data G_GNUC_UNUSED)
{
  g_autoptr (GtkBuilder) parts = gtk_builder_new_from_resource (RESOURCE ("app/main-menu.ui"));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (gtk_builder_get_object (parts, "menu")));
}

static void
roost_sidebar_finalize (GObject *object)
{
  g_strfreev (ROOST_SIDEBAR (object)->sets);
  g_free (ROOST_SIDEBAR (object)->selected);
  G_OBJECT_CLASS (roost_sidebar_parent_class)->finalize (object);
}

static void
roost_sidebar_class_init (RoostSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = roost_sidebar_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE ("app/sidebar.ui"));
  gtk_widget_class_bind_template_child (widget_class, RoostSidebar, title);
  gtk_widget_class_bind_template_child (widget_class, RoostSidebar, list);
  gtk_widget_class_bind_template_child (widget_class, RoostSidebar, menu_button);
  gtk_widget_class_bind_template_child (widget_class, RoostSidebar, status);
  gtk_widget_class_bind_template_child (widget_class, RoostSidebar, status_icon);
  gtk_widget_class_bind_template_child (widget_class, RoostSidebar, status_label);
}

static void
roost_sidebar_init (RoostSidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->menu_button, build_menu, NULL, NULL);
  self->sets = g_new0 (char *, 1);
  gtk_list_box_set_header_func (self->list, update_header, NULL, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (PLACES); i++)
    add_row (self, PLACES[i].route, PLACES[i].icon, _ (PLACES[i].title));
}

void
roost_sidebar_follow (RoostSidebar *self, RoostLibrary *library)
{
  /* Readers of other stores, the sample's among them, say which they are. */
  const char *folder = roost_library_get_paths (library)->data_dir;
  g_autofree char *name = folder != NULL ? g_filename_display_basename (folder) : NULL;
  adw_window_title_set_subtitle (self->title, name);

  self->library = library;
  roost_library_keep_fresh (library, GTK_WIDGET (self), G_CALLBACK (refresh_sets));
  listen_to (roost_library_get_service (library), "status", show_status, self);
}

void
roost_sidebar_select (RoostSidebar *self, const char *route)
{
  g_free (self->selected);
  self->selected = g_strdup (route);
  mark_selected (self);
}
