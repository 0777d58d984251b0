#include "ui/widgets/placeholder.h"

#include <glib/gi18n.h>

#include "ui/model/idioms.h"
#include "ui/text/wording.h"
#include "ui/widgets/widget-tools.h"

struct _RoostPlaceholder {
  AdwBin parent_instance;

  GtkWidget *box, *icon, *spinner, *button;
  GtkLabel *title, *description;
};

G_DEFINE_FINAL_TYPE (RoostPlaceholder, roost_placeholder, ADW_TYPE_BIN)

static void
on_button_clicked (RoostPlaceholder *self)
{
  g_signal_emit_by_name (self, "clicked");
}

static void
roost_placeholder_class_init (RoostPlaceholderClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  declare_signal (ROOST_TYPE_PLACEHOLDER, "clicked");
  gtk_widget_class_set_css_name (widget_class, "notice");
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE ("widgets/placeholder.ui"));
  gtk_widget_class_bind_template_child (widget_class, RoostPlaceholder, box);
  gtk_widget_class_bind_template_child (widget_class, RoostPlaceholder, icon);
  gtk_widget_class_bind_template_child (widget_class, RoostPlaceholder, spinner);
  gtk_widget_class_bind_template_child (widget_class, RoostPlaceholder, title);
  gtk_widget_class_bind_template_child (widget_class, RoostPlaceholder, description);
  gtk_widget_class_bind_template_child (widget_class, RoostPlaceholder, button);
  gtk_widget_class_bind_template_callback (widget_class, on_button_clicked);
}

static void
roost_placeholder_init (RoostPlaceholder *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
roost_placeholder_show (RoostPlaceholder *self, Notice notice)
{
  gtk_widget_set_valign (self->box, notice.title != NULL ? GTK_ALIGN_CENTER : GTK_ALIGN_START);
  gtk_widget_set_visible (self->icon, notice.icon != NULL && !notice.is_busy);
  if (g_strcmp0 (notice.icon, gtk_image_get_icon_name (GTK_IMAGE (self->icon))) != 0)
    gtk_image_set_from_icon_name (GTK_IMAGE (self->icon), notice.icon);
  gtk_widget_set_visible (self->spinner, notice.is_busy);
  gtk_spinner_set_spinning (GTK_SPINNER (self->spinner), notice.is_busy);
  show_text (self->title, notice.title);
  show_text (self->description, notice.description);
  gtk_widget_set_visible (self->button, notice.button != NULL);
  if (notice.button != NULL)
    gtk_button_set_label (GTK_BUTTON (self->button), notice.button);
}

void
roost_placeholder_show_error (RoostPlaceholder *self, const GError *error)
{
  g_autofree char *message = wording_error (error);
  roost_placeholder_show (self, (Notice){ .icon = "dialog-warning-symbolic",
                                          .title = _ ("Could Not Read the Store"),
                                          .description = message });
}
