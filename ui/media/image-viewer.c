#include "ui/media/image-viewer.h"

#include "ui/model/idioms.h"
#include "ui/widgets/widget-tools.h"

enum {
  DECODED_SIDE = 4096, /* every GL driver takes a texture of this size */
};

struct _RoostImageViewer {
  AdwWindow parent_instance;

  GtkPicture *picture;
  RoostImage *image;
};

G_DEFINE_FINAL_TYPE (RoostImageViewer, roost_image_viewer, ADW_TYPE_WINDOW)

static void
on_image_changed (RoostImageViewer *self)
{
  GdkTexture *texture = roost_image_get_texture (self->image);
  if (texture != NULL)
    gtk_picture_set_paintable (self->picture, GDK_PAINTABLE (texture));
}

static void
on_browse_clicked (RoostImageViewer *self)
{
  GtkWindow *parent = gtk_window_get_transient_for (GTK_WINDOW (self));
  open_route (parent, roost_image_get_url (self->image));
}

static void
roost_image_viewer_dispose (GObject *object)
{
  g_clear_object (&ROOST_IMAGE_VIEWER (object)->image);
  G_OBJECT_CLASS (roost_image_viewer_parent_class)->dispose (object);
}

static void
roost_image_viewer_class_init (RoostImageViewerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->dispose = roost_image_viewer_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE ("media/image-viewer.ui"));
  gtk_widget_class_bind_template_child (widget_class, RoostImageViewer, picture);
  gtk_widget_class_bind_template_callback (widget_class, on_browse_clicked);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
roost_image_viewer_init (RoostImageViewer *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
roost_image_viewer_show (GtkWidget *origin, RoostImage *preview)
{
  GtkWidget *parent = GTK_WIDGET (gtk_widget_get_root (origin));
  RoostImageViewer *self = g_object_new (ROOST_TYPE_IMAGE_VIEWER, "transient-for", parent,
                                         "default-width", gtk_widget_get_width (parent),
                                         "default-height", gtk_widget_get_height (parent), NULL);
  gtk_picture_set_paintable (self->picture, GDK_PAINTABLE (roost_image_get_texture (preview)));
  self->image = roost_image_resize (preview, DECODED_SIDE);
  listen_to (self->image, "changed", on_image_changed, self);
  on_image_changed (self);
  gtk_window_present (GTK_WINDOW (self));
}
