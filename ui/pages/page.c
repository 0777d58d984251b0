#include "ui/pages/page.h"

#include "ui/widgets/widget-tools.h"

typedef struct {
  RoostLibrary *library;
  Route *route;
  RoostRowList *list;
  GtkWidget *tool;
  const char *tool_label, *tool_icon;
  char *title;
} RoostPagePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (RoostPage, roost_page, ADW_TYPE_BIN)

static RoostPagePrivate *
private_of (void *page)
{
  return roost_page_get_instance_private (page);
}

static void
roost_page_real_enter (RoostPage *self, bool is_again)
{
  RoostRowList *list = private_of (self)->list;
  if (is_again)
    roost_row_list_scroll_to_top (list);
  roost_row_list_take_focus (list);
}

static void
roost_page_get_property (GObject *object, guint id G_GNUC_UNUSED, GValue *value,
                         GParamSpec *spec G_GNUC_UNUSED)
{
  g_value_set_string (value, private_of (object)->title);
}

static void
roost_page_finalize (GObject *object)
{
  RoostPagePrivate *private = private_of (object);
  g_clear_object (&private->tool);
  route_free (private->route);
  g_free (private->title);
  G_OBJECT_CLASS (roost_page_parent_class)->finalize (object);
}

static void
roost_page_class_init (RoostPageClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  object_class->get_property = roost_page_get_property;
  object_class->finalize = roost_page_finalize;
  klass->enter = roost_page_real_enter;
  g_object_class_install_property (
      object_class, 1, g_param_spec_string ("title", NULL, NULL, NULL, G_PARAM_READABLE));
}

static void
roost_page_init (RoostPage *self G_GNUC_UNUSED)
{
}

RoostPage *
roost_page_new (GType type, RoostLibrary *library, Route *route)
{
  RoostPage *self = g_object_new (type, NULL);
  RoostPagePrivate *private = private_of (self);
  private->library = library;
  private->route = route;
  private->list = ROOST_PAGE_GET_CLASS (self)->open (self);
  return self;
}

void
roost_page_enter (RoostPage *self, bool is_again)
{
  ROOST_PAGE_GET_CLASS (self)->enter (self, is_again);
}

RoostLibrary *
roost_page_get_library (RoostPage *self)
{
  return private_of (self)->library;
}

const Route *
roost_page_get_route (RoostPage *self)
{
  return private_of (self)->route;
}

RoostRowList *
roost_page_get_list (RoostPage *self)
{
  return private_of (self)->list;
}

void
roost_page_set_title (RoostPage *self, const char *title)
{
  g_free (private_of (self)->title);
  private_of (self)->title = g_strdup (title);
  g_object_notify (G_OBJECT (self), "title");
}

GtkWidget *
roost_page_get_tool (RoostPage *self)
{
  return private_of (self)->tool;
}

void
roost_page_set_tool (RoostPage *self, GtkWidget *button, const char *label, const char *icon)
{
  RoostPagePrivate *private = private_of (self);
  private->tool = g_object_ref_sink (button);
  private->tool_label = label;
  private->tool_icon = icon;
}

void
roost_page_fit_tool (RoostPage *self, bool is_narrow)
{
  RoostPagePrivate *private = private_of (self);
  if (private->tool == NULL)
    return;

  if (is_narrow)
    gtk_button_set_icon_name (GTK_BUTTON (private->tool), private->tool_icon);
  else
    gtk_button_set_label (GTK_BUTTON (private->tool), private->tool_label);
  set_accessible_name (private->tool, private->tool_label);
}

RoostRowList *
roost_page_add_list (RoostPage *self, RowFactory factory)
{
  RoostRowList *list = g_object_new (ROOST_TYPE_ROW_LIST, NULL);
  roost_row_list_set_factory (list, factory, self);
  adw_bin_set_child (ADW_BIN (self), g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", list,
                                                   "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
  return list;
}
