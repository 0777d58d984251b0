#include "ui/widgets/facts-window.h"

#include <glib/gi18n.h>

#include "ui/model/idioms.h"
#include "ui/text/passage.h"
#include "ui/widgets/widget-tools.h"

static const PassageLimits CODE_LIMITS = { 3000, 120, true };

struct _RoostFactsWindow {
  AdwWindow parent_instance;

  AdwToastOverlay *toasts;
  AdwPreferencesPage *page;
  AdwPreferencesGroup *group;
  char *code;
};

G_DEFINE_FINAL_TYPE (RoostFactsWindow, roost_facts_window, ADW_TYPE_WINDOW)

static void
roost_facts_window_finalize (GObject *object)
{
  g_free (ROOST_FACTS_WINDOW (object)->code);
  G_OBJECT_CLASS (roost_facts_window_parent_class)->finalize (object);
}

static void
roost_facts_window_class_init (RoostFactsWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = roost_facts_window_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE ("widgets/facts-window.ui"));
  gtk_widget_class_bind_template_child (widget_class, RoostFactsWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, RoostFactsWindow, page);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
roost_facts_window_init (RoostFactsWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

RoostFactsWindow *
roost_facts_window_new (GtkWidget *origin, const char *title)
{
  return g_object_new (ROOST_TYPE_FACTS_WINDOW, "transient-for", gtk_widget_get_root (origin),
                       "title", title, NULL);
}

void
roost_facts_window_add_group (RoostFactsWindow *self, const char *heading, const char *remark)
{
  g_autofree char *title = g_markup_escape_text (heading, -1);
  g_autofree char *description = g_markup_escape_text (remark != NULL ? remark : "", -1);
  self->group =
      g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", title, "description", description, NULL);
  adw_preferences_page_add (self->page, self->group);
}

void
roost_facts_window_add_fact (RoostFactsWindow *self, const char *fact, const char *detail)
{
  adw_preferences_group_add (self->group, plain_row_new (fact, detail));
}

void
roost_facts_window_add_shortcut (RoostFactsWindow *self, const char *effect, const char *keys)
{
  GtkWidget *row = plain_row_new (effect, NULL);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row),
                             g_object_new (GTK_TYPE_SHORTCUT_LABEL, "accelerator", keys, "valign",
                                           GTK_ALIGN_CENTER, NULL));
  adw_preferences_group_add (self->group, row);
}

static void
copy_code (RoostFactsWindow *self)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), self->code);
  adw_toast_overlay_add_toast (self->toasts, plain_toast_new (_ ("Copied")));
}

void
roost_facts_window_add_code (RoostFactsWindow *self, const char *code)
{
  g_free (self->code);
  self->code = g_strdup (code);
  GtkWidget *button = gtk_button_new_with_mnemonic (_ ("_Copy"));
  listen_to (button, "clicked", copy_code, self);
  adw_preferences_group_set_header_suffix (self->group, button);

  g_autoptr (PassageWriter) writer = passage_writer_new (CODE_LIMITS);
  passage_writer_append (writer, text_of (code), NULL);
  g_autoptr (GPtrArray) passages = passage_writer_finish (writer);
  const Passage *passage = passages->pdata[0];
  g_autofree char *markup =
      g_strconcat ("<span insert_hyphens=\"false\">", passage->markup->str, "</span>", NULL);
  GtkWidget *label = wrapping_label_new ("");
  g_object_set (label, "wrap-mode", PANGO_WRAP_CHAR, "selectable", TRUE, NULL);
  gtk_label_set_markup (GTK_LABEL (label), markup);
  gtk_widget_add_css_class (label, "code");
  adw_preferences_group_add (self->group, label);
}
