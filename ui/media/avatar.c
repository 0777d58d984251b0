#include "ui/media/avatar.h"

#include "ui/media/image.h"
#include "ui/model/idioms.h"
#include "ui/model/route.h"

enum {
  OVERSAMPLING = 3, /* for dense screens, and for pictures that are not square */
};

struct _RoostAvatar {
  AdwBin parent_instance;

  AdwAvatar *avatar;
  RoostImage *image;
};

G_DEFINE_FINAL_TYPE (RoostAvatar, roost_avatar, ADW_TYPE_BIN)

static void
on_image_changed (RoostAvatar *self)
{
  GdkTexture *texture = self->image != NULL ? roost_image_get_texture (self->image) : NULL;
  adw_avatar_set_custom_image (self->avatar, (GdkPaintable *) texture);
}

static void
roost_avatar_dispose (GObject *object)
{
  g_clear_object (&ROOST_AVATAR (object)->image);
  G_OBJECT_CLASS (roost_avatar_parent_class)->dispose (object);
}

static void
roost_avatar_class_init (RoostAvatarClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = roost_avatar_dispose;
}

static void
roost_avatar_init (RoostAvatar *self)
{
  self->avatar = ADW_AVATAR (adw_avatar_new (1, NULL, TRUE));
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->avatar));
}

void
roost_avatar_show (RoostAvatar *self, RoostLibrary *library, const Profile *person, int size)
{
  adw_avatar_set_size (self->avatar, size);
  adw_avatar_set_text (self->avatar, person->label);
  adw_avatar_set_show_initials (self->avatar, person->name != NULL || person->display_name != NULL);

  const char *url =
      person->picture != NULL && route_is_web (person->picture) ? person->picture : NULL;
  if (g_strcmp0 (url, self->image != NULL ? roost_image_get_url (self->image) : NULL) == 0)
    return;

  g_clear_object (&self->image);
  if (url != NULL) {
    self->image = roost_image_new (library, url, &person->pubkey, size * OVERSAMPLING);
    listen_to (self->image, "changed", on_image_changed, self);
  }
  on_image_changed (self);
}

void
roost_avatar_ask (RoostAvatar *self)
{
  if (self->image != NULL)
    roost_image_ask (self->image);
}
