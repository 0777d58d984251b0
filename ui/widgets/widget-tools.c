#include "ui/widgets/widget-tools.h"

void
show_text (GtkLabel *label, const char *text)
{
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL);
  gtk_label_set_text (label, text != NULL ? text : "");
}

GtkWidget *
wrapping_label_new (const char *text)
{
  /* Without a width in characters, finding the least width takes quadratic time on a long word. */
  return g_object_new (GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "wrap-mode",
                       PANGO_WRAP_WORD_CHAR, "width-chars", 12, "max-width-chars", 12, "xalign",
                       0.0, "yalign", 0.0, NULL);
}

GtkWidget *
decorative_icon_new (const char *icon)
{
  return g_object_new (GTK_TYPE_IMAGE, "icon-name", icon, "accessible-role",
                       GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
}

GtkWidget *
icon_label_new (const char *icon, const char *text)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  gtk_box_append (GTK_BOX (box), decorative_icon_new (icon));
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", text, "ellipsize",
                                               PANGO_ELLIPSIZE_END, "xalign", 0.0, NULL));
  return box;
}

void
set_style_class (void *widget, const char *style_class, bool present)
{
  (present ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (widget, style_class);
}

void
set_accessible_name (void *widget, const char *name)
{
  gtk_accessible_update_property (widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void
open_route (void *widget, const char *route)
{
  if (route != NULL)
    gtk_widget_activate_action (widget, "win.open", "s", route);
}

void
present_dialog (void *dialog)
{
  GtkWidget *parent = GTK_WIDGET (gtk_window_get_transient_for (dialog));
  int width, height;
  gtk_window_get_default_size (dialog, &width, &height);
  gtk_window_set_default_size (dialog, MIN (width, gtk_widget_get_width (parent)),
                               MIN (height, gtk_widget_get_height (parent)));
  gtk_window_present (dialog);
}

AdwToast *
plain_toast_new (const char *title)
{
  g_autofree char *markup = g_markup_escape_text (title, -1);
  return adw_toast_new (markup);
}

GtkWidget *
plain_row_new (const char *title, const char *subtitle)
{
  g_autofree char *title_markup = g_markup_escape_text (title, -1);
  g_autofree char *subtitle_markup = g_markup_escape_text (subtitle != NULL ? subtitle : "", -1);
  return g_object_new (ADW_TYPE_ACTION_ROW, "title", title_markup, "subtitle", subtitle_markup,
                       "title-lines", 2, NULL);
}

void
unparent_children (void *widget)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child (widget)) != NULL;)
    gtk_widget_unparent (child);
}

void
clear_list_box (GtkListBox *box)
{
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (box, 0)) != NULL;)
    gtk_list_box_remove (box, GTK_WIDGET (row));
}
