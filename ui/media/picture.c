#include "ui/media/picture.h"

#include <glib/gi18n.h>

#include "ui/media/image-viewer.h"
#include "ui/model/idioms.h"
#include "ui/text/passage.h"
#include "ui/text/wording.h"
#include "ui/widgets/widget-tools.h"

enum {
  DECODED_SIDE = 1200,
  TALLEST = 480,
};

#define COMMON_SHAPE (16.0 / 9)
#define WIDEST_SHAPE 4.0

struct _RoostPicture {
  GtkButton parent_instance;

  GtkWidget *hint;
  GtkImage *icon;
  GtkLabel *label;
  RoostImage *image;
  double shape;
};

G_DEFINE_FINAL_TYPE (RoostPicture, roost_picture, GTK_TYPE_BUTTON)

static void
on_image_changed (RoostPicture *self)
{
  ImageState state = roost_image_get_state (self->image);
  g_autofree char *hint = NULL, *reason = NULL;
  if (state == IMAGE_WITHHELD) {
    g_autofree char *host = NULL;
    g_uri_split (roost_image_get_url (self->image), G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_ENCODED,
                 NULL, NULL, &host, NULL, NULL, NULL, NULL, NULL);
    g_autofree char *shown = passage_plain_line (text_of (host != NULL ? host : ""), 60);
    hint = g_strdup_printf (_ ("Load from %s"), shown);
  } else if (state == IMAGE_FAILED) {
    hint = g_strdup (_ ("Could not load image"));
    reason = wording_error (roost_image_get_error (self->image));
  }

  gtk_label_set_text (self->label, hint != NULL ? hint : "");
  gtk_image_set_from_icon_name (self->icon, state == IMAGE_FAILED ? "image-missing-symbolic"
                                                                  : "image-x-generic-symbolic");
  gtk_widget_set_visible (self->hint, hint != NULL);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self), reason);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
roost_picture_clicked (GtkButton *button)
{
  RoostPicture *self = ROOST_PICTURE (button);
  if (roost_image_get_state (self->image) == IMAGE_READY)
    roost_image_viewer_show (GTK_WIDGET (self), self->image);
  else
    roost_image_ask (self->image);
}

static GtkSizeRequestMode
roost_picture_get_request_mode (GtkWidget *widget G_GNUC_UNUSED)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
roost_picture_measure (GtkWidget *widget, GtkOrientation orientation, int width, int *minimum,
                       int *natural, int *minimum_baseline G_GNUC_UNUSED,
                       int *natural_baseline G_GNUC_UNUSED)
{
  bool is_height = orientation == GTK_ORIENTATION_VERTICAL && width > 0;
  *minimum = *natural = is_height ? (int) MIN (width / ROOST_PICTURE (widget)->shape, TALLEST) : 0;
}

static void
roost_picture_size_allocate (GtkWidget *widget, int width, int height, int baseline G_GNUC_UNUSED)
{
  GtkWidget *hint = ROOST_PICTURE (widget)->hint;
  GtkRequisition least;
  gtk_widget_get_preferred_size (hint, &least, NULL);
  gtk_widget_allocate (hint, MAX (width, least.width), MAX (height, least.height), -1, NULL);
}

static void
roost_picture_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  GdkTexture *texture = roost_image_get_texture (ROOST_PICTURE (widget)->image);
  if (texture == NULL) {
    GTK_WIDGET_CLASS (roost_picture_parent_class)->snapshot (widget, snapshot);
    return;
  }

  float frame_width = (float) gtk_widget_get_width (widget);
  float frame_height = (float) gtk_widget_get_height (widget);
  float shape = (float) gdk_paintable_get_intrinsic_aspect_ratio (GDK_PAINTABLE (texture));
  float width = MAX (frame_width, frame_height * shape), height = width / shape;
  gtk_snapshot_append_texture (
      snapshot, texture,
      &GRAPHENE_RECT_INIT ((frame_width - width) / 2, (frame_height - height) / 2, width, height));
}

static void
roost_picture_dispose (GObject *object)
{
  g_clear_object (&ROOST_PICTURE (object)->image);
  G_OBJECT_CLASS (roost_picture_parent_class)->dispose (object);
}

static void
roost_picture_class_init (RoostPictureClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->dispose = roost_picture_dispose;
  GTK_BUTTON_CLASS (klass)->clicked = roost_picture_clicked;
  widget_class->get_request_mode = roost_picture_get_request_mode;
  widget_class->measure = roost_picture_measure;
  widget_class->size_allocate = roost_picture_size_allocate;
  widget_class->snapshot = roost_picture_snapshot;

  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE ("media/picture.ui"));
  gtk_widget_class_bind_template_child (widget_class, RoostPicture, hint);
  gtk_widget_class_bind_template_child (widget_class, RoostPicture, icon);
  gtk_widget_class_bind_template_child (widget_class, RoostPicture, label);
}

static void
roost_picture_init (RoostPicture *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_layout_manager (GTK_WIDGET (self), NULL);
}

GtkWidget *
roost_picture_new (RoostLibrary *library, const char *url, const Pubkey *author, double shape,
                   const char *description)
{
  RoostPicture *self = g_object_new (ROOST_TYPE_PICTURE, NULL);
  self->shape = shape > 0 ? MIN (shape, WIDEST_SHAPE) : COMMON_SHAPE;
  self->image = roost_image_new (library, url, author, DECODED_SIDE);
  set_accessible_name (self, *description != '\0' ? description : _ ("Image"));
  listen_to (self->image, "changed", on_image_changed, self);
  on_image_changed (self);
  return GTK_WIDGET (self);
}
