#include "ui/preferences/setting-rows.h"

#include <glib/gi18n.h>

#include "daemon/config/config.h"
#include "ui/model/idioms.h"

#define BINDING_KEY "roost-setting"

typedef struct Binding Binding;
struct Binding {
  RoostLibrary *library;
  const char *name;
  void (*show) (void *control, const Binding *binding, const char *const *values);
  const char *const *choices;
  const char *value_when_on;
  bool is_showing; /* a change of the control is then not the user's */
};

static Binding *
binding_of (void *control)
{
  return g_object_get_data (control, BINDING_KEY);
}

static void
show_setting (void *control)
{
  Binding *binding = binding_of (control);
  g_auto (GStrv) values =
      config_get (roost_library_get_paths (binding->library), binding->name, NULL);
  binding->is_showing = true;
  if (values != NULL)
    binding->show (control, binding, (const char *const *) values);
  binding->is_showing = false;
}

static void
change_setting (void *control, const char *value)
{
  const Binding *binding = binding_of (control);
  if (!binding->is_showing)
    edits_set_setting (roost_library_get_edits (binding->library), binding->name, value);
}

static void
attach (void *control, Binding binding, const char *signal, GCallback changed)
{
  g_object_set_data_full (control, BINDING_KEY, g_memdup2 (&binding, sizeof binding), g_free);
  show_setting (control);
  listen_to (binding.library, "settings-changed", show_setting, control);
  g_signal_connect (control, signal, changed, NULL);
}

static void
show_entry (void *row, const Binding *binding G_GNUC_UNUSED, const char *const *values)
{
  const char *text = values[0] != NULL ? values[0] : "";
  if (!g_str_equal (text, gtk_editable_get_text (row)))
    gtk_editable_set_text (row, text);
}

static void
on_entry_applied (GtkEditable *row)
{
  const char *text = gtk_editable_get_text (row);
  change_setting (row, *text != '\0' ? text : NULL);
}

void
setting_bind_entry (RoostLibrary *library, const char *name, AdwEntryRow *row)
{
  attach (row, (Binding){ library, name, .show = show_entry }, "apply",
          G_CALLBACK (on_entry_applied));
}

static void
show_choice (void *row, const Binding *binding, const char *const *values)
{
  for (guint i = 0; binding->choices[i] != NULL; i++)
    if (g_strcmp0 (binding->choices[i], values[0]) == 0)
      adw_combo_row_set_selected (row, i);
}

static void
on_choice_made (AdwComboRow *row)
{
  guint choice = adw_combo_row_get_selected (row);
  if (choice != GTK_INVALID_LIST_POSITION)
    change_setting (row, binding_of (row)->choices[choice]);
}

void
setting_bind_choice (RoostLibrary *library, const char *name, AdwComboRow *row,
                     const char *const *values)
{
  attach (row, (Binding){ library, name, show_choice, .choices = values }, "notify::selected",
          G_CALLBACK (on_choice_made));
}

static void
show_switch (void *toggle, const Binding *binding G_GNUC_UNUSED, const char *const *values)
{
  gtk_switch_set_active (toggle, values[0] != NULL && !g_str_equal (values[0], "false"));
}

static void
on_switched (GtkSwitch *toggle)
{
  change_setting (toggle,
                  gtk_switch_get_active (toggle) ? binding_of (toggle)->value_when_on : NULL);
}

void
setting_bind_switch (RoostLibrary *library, const char *name, GtkSwitch *toggle, const char *value)
{
  attach (toggle, (Binding){ library, name, show_switch, .value_when_on = value }, "notify::active",
          G_CALLBACK (on_switched));
}

static void
show_list (void *group, const Binding *binding G_GNUC_UNUSED, const char *const *values)
{
  roost_list_group_show (group, values, NULL, _ ("Remove"));
}

static void
change_list (RoostListGroup *group, const char *item, bool present)
{
  const Binding *binding = binding_of (group);
  edits_list_setting (roost_library_get_edits (binding->library), binding->name, item, present);
}

static void
on_item_added (RoostListGroup *group, const char *item)
{
  change_list (group, item, true);
}

static void
on_item_chosen (RoostListGroup *group, const char *item)
{
  change_list (group, item, false);
}

void
setting_bind_list (RoostLibrary *library, const char *name, RoostListGroup *group)
{
  attach (group, (Binding){ library, name, .show = show_list }, "added",
          G_CALLBACK (on_item_added));
  g_signal_connect (group, "chosen", G_CALLBACK (on_item_chosen), NULL);
}
