#include "ui/preferences/list-group.h"

#include "ui/model/idioms.h"
#include "ui/widgets/widget-tools.h"

struct _RoostListGroup {
  AdwPreferencesGroup parent_instance;

  GtkListBox *list;
  GtkEditable *entry; /* the last row, or NULL */
  GStrv items;
};

G_DEFINE_FINAL_TYPE (RoostListGroup, roost_list_group, ADW_TYPE_PREFERENCES_GROUP)

static void
on_button_clicked (RoostListGroup *self, GtkWidget *button)
{
  GtkWidget *row = gtk_widget_get_ancestor (button, GTK_TYPE_LIST_BOX_ROW);
  g_signal_emit_by_name (self, "chosen",
                         self->items[gtk_list_box_row_get_index (GTK_LIST_BOX_ROW (row))]);
}

static void
on_applied (RoostListGroup *self)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (self->entry)));
  gtk_editable_set_text (self->entry, "");
  if (*text != '\0')
    g_signal_emit_by_name (self, "added", text);
}

static void
roost_list_group_finalize (GObject *object)
{
  g_strfreev (ROOST_LIST_GROUP (object)->items);
  G_OBJECT_CLASS (roost_list_group_parent_class)->finalize (object);
}

static void
roost_list_group_class_init (RoostListGroupClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = roost_list_group_finalize;
  declare_text_signal (ROOST_TYPE_LIST_GROUP, "chosen");
  declare_text_signal (ROOST_TYPE_LIST_GROUP, "added");
}

static void
roost_list_group_init (RoostListGroup *self)
{
  self->items = g_new0 (char *, 1);
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "boxed-list");
  adw_preferences_group_add (ADW_PREFERENCES_GROUP (self), GTK_WIDGET (self->list));
}

void
roost_list_group_show (RoostListGroup *self, const char *const *items, const char *const *labels,
                       const char *button)
{
  gtk_widget_set_visible (GTK_WIDGET (self), self->entry != NULL || items[0] != NULL);
  if (g_strv_equal (items, (const char **) self->items))
    return;

  for (size_t i = 0; self->items[i] != NULL; i++)
    gtk_list_box_remove (self->list, GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, 0)));
  g_strfreev (self->items);
  self->items = g_strdupv ((char **) items);

  for (int i = 0; items[i] != NULL; i++) {
    GtkWidget *row = plain_row_new (labels != NULL ? labels[i] : items[i], NULL);
    GtkWidget *suffix =
        g_object_new (GTK_TYPE_BUTTON, "label", button, "valign", GTK_ALIGN_CENTER, NULL);
    listen_to (suffix, "clicked", on_button_clicked, self);
    adw_action_row_add_suffix (ADW_ACTION_ROW (row), suffix);
    gtk_list_box_insert (self->list, row, i);
  }
}

void
roost_list_group_accept_new (RoostListGroup *self, const char *prompt)
{
  self->entry = g_object_new (ADW_TYPE_ENTRY_ROW, "title", prompt, "show-apply-button", TRUE, NULL);
  listen_to (self->entry, "apply", on_applied, self);
  gtk_list_box_append (self->list, GTK_WIDGET (self->entry));
}
