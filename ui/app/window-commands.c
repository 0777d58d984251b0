#include "ui/app/window-commands.h"

#include <glib/gi18n.h>

#include "ui/app/shortcuts.h"
#include "ui/model/route.h"
#include "ui/notes/note-details.h"
#include "ui/pages/why.h"
#include "ui/preferences/preferences.h"
#include "ui/widgets/widget-tools.h"

static void
on_copy (GSimpleAction *action G_GNUC_UNUSED, GVariant *text, void *window)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (window), g_variant_get_string (text, NULL));
  roost_window_add_toast (window, plain_toast_new (_ ("Copied")));
}

/* NULL where a button shows the change anyway. */
static const char *
describe_change (StateList list, bool present)
{
  if (list == STATE_LIST_BOOKMARKS)
    return present ? _ ("Bookmarked") : _ ("Bookmark removed");
  if (list == STATE_LIST_MUTED_PEOPLE && present)
    return _ ("Author muted");
  return list == STATE_LIST_MUTED_THREADS && present ? _ ("Thread muted") : NULL;
}

static void
on_list (GSimpleAction *action, GVariant *target, void *window)
{
  guint32 list;
  const char *item;
  gboolean present;
  g_variant_get (target, "(u&sb)", &list, &item, &present);
  if (list < STATE_LIST_FOLLOWS || list > STATE_LIST_BOOKMARKS)
    return;
  edits_list (roost_library_get_edits (roost_window_get_library (window)), list, item, present);

  const char *change = describe_change (list, present);
  if (change == NULL || g_str_equal (g_action_get_name (G_ACTION (action)), "undo"))
    return;
  AdwToast *toast = plain_toast_new (change);
  adw_toast_set_button_label (toast, _ ("_Undo"));
  adw_toast_set_action_name (toast, "win.undo");
  adw_toast_set_action_target (toast, "(usb)", list, item, !present);
  roost_window_add_toast (window, toast);
}

static void
on_details (GSimpleAction *action G_GNUC_UNUSED, GVariant *target, void *window)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Route) route = route_parse (g_variant_get_string (target, NULL), &error);
  if (route != NULL && route->pointer != NULL)
    note_details_show (window, roost_window_get_library (window), route->pointer, &error);
  if (error != NULL)
    roost_library_report (roost_window_get_library (window), error);
}

static void
on_why (GSimpleAction *action G_GNUC_UNUSED, GVariant *key, void *window)
{
  why_show (window, roost_window_get_library (window), g_variant_get_string (key, NULL));
}

static void
on_preferences (GSimpleAction *action G_GNUC_UNUSED, GVariant *target G_GNUC_UNUSED, void *window)
{
  roost_preferences_show (window, roost_window_get_library (window));
}

static void
on_shortcuts (GSimpleAction *action G_GNUC_UNUSED, GVariant *target G_GNUC_UNUSED, void *window)
{
  shortcuts_show (window);
}

void
window_commands_install (RoostWindow *window)
{
  static const GActionEntry actions[] = {
    { .name = "copy", .activate = on_copy, .parameter_type = "s" },
    { .name = "list", .activate = on_list, .parameter_type = "(usb)" },
    { .name = "undo", .activate = on_list, .parameter_type = "(usb)" },
    { .name = "details", .activate = on_details, .parameter_type = "s" },
    { .name = "why", .activate = on_why, .parameter_type = "s" },
    { .name = "preferences", .activate = on_preferences },
    { .name = "shortcuts", .activate = on_shortcuts },
  };
  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), window);
}
