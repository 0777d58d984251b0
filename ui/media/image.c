#include "ui/media/image.h"

#include "daemon/config/media-path.h"
#include "ui/model/idioms.h"

struct _RoostImage {
  GObject parent_instance;

  RoostLibrary *library;
  char *url, *path;
  Pubkey author;
  int side;
  bool is_asked, is_fetched;

  ImageState state;
  GdkTexture *texture;
  GError *error;
  GCancellable *loading;
};

G_DEFINE_FINAL_TYPE (RoostImage, roost_image, G_TYPE_OBJECT)

static void read_file (RoostImage *self);

static void
set_state (RoostImage *self, ImageState state, const GError *error)
{
  g_clear_error (&self->error);
  self->state = state;
  self->error = state == IMAGE_FAILED ? g_error_copy (error) : NULL;
  g_signal_emit_by_name (self, "changed");
}

static void
on_fetched (json_t *result G_GNUC_UNUSED, const GError *error, void *data)
{
  RoostImage *self = data;
  self->is_fetched = error == NULL;
  if (error == NULL)
    read_file (self);
  else if (!self->is_asked && g_error_matches (error, ROOST_ERROR, ROOST_ERROR_DENIED))
    set_state (self, IMAGE_WITHHELD, NULL);
  else
    set_state (self, IMAGE_FAILED, error);
}

static void
on_read (GObject *source G_GNUC_UNUSED, GAsyncResult *result, void *data)
{
  g_autoptr (GError) error = NULL;
  GdkTexture *texture = image_cache_load_finish (result, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  RoostImage *self = data;
  self->texture = texture;
  if (self->is_fetched || !g_error_matches (error, G_FILE_ERROR, G_FILE_ERROR_NOENT)) {
    set_state (self, texture != NULL ? IMAGE_READY : IMAGE_FAILED, error);
    return;
  }
  json_t *arguments = json_pack ("{s:s, s:s, s:b}", "url", self->url, "author",
                                 bytes32_to_hex (&self->author).text, "asked", self->is_asked);
  roost_service_call (roost_library_get_service (self->library), "media", arguments, self->loading,
                      on_fetched, self);
}

static void
read_file (RoostImage *self)
{
  image_cache_load (roost_library_get_images (self->library), self->path, self->side,
                    cancel_and_renew (&self->loading), on_read, self);
}

static void
load (RoostImage *self)
{
  if (self->state == IMAGE_READY)
    return;
  if (!self->is_asked && roost_library_get_settings (self->library)->media == MEDIA_NONE) {
    set_state (self, IMAGE_WITHHELD, NULL);
    return;
  }

  self->is_fetched = false;
  g_set_object (&self->texture, image_cache_find (roost_library_get_images (self->library),
                                                  self->path, self->side));
  if (self->texture == NULL)
    read_file (self);
  set_state (self, self->texture != NULL ? IMAGE_READY : IMAGE_LOADING, NULL);
}

static void
roost_image_finalize (GObject *object)
{
  RoostImage *self = ROOST_IMAGE (object);
  cancel_and_clear (&self->loading);
  g_clear_object (&self->texture);
  g_clear_error (&self->error);
  g_object_unref (self->library);
  g_free (self->url);
  g_free (self->path);
  G_OBJECT_CLASS (roost_image_parent_class)->finalize (object);
}

static void
roost_image_class_init (RoostImageClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = roost_image_finalize;
  declare_signal (ROOST_TYPE_IMAGE, "changed");
}

static void
roost_image_init (RoostImage *self G_GNUC_UNUSED)
{
}

static RoostImage *
start (RoostLibrary *library, const char *url, const Pubkey *author, int side, bool is_asked)
{
  RoostImage *self = g_object_new (ROOST_TYPE_IMAGE, NULL);
  self->library = g_object_ref (library);
  self->url = g_strdup (url);
  self->path = media_path (roost_library_get_paths (library)->media, url);
  self->author = *author;
  self->side = side;
  self->is_asked = is_asked;

  /* Another daemon, setting or follow can turn a refusal into a picture. */
  listen_to (library, "viewer-changed", load, self);
  load (self);
  return self;
}

RoostImage *
roost_image_new (RoostLibrary *library, const char *url, const Pubkey *author, int side)
{
  return start (library, url, author, side, false);
}

RoostImage *
roost_image_resize (RoostImage *self, int side)
{
  return start (self->library, self->url, &self->author, side, self->is_asked);
}

void
roost_image_ask (RoostImage *self)
{
  self->is_asked = true;
  load (self);
}

ImageState
roost_image_get_state (RoostImage *self)
{
  return self->state;
}

const char *
roost_image_get_url (RoostImage *self)
{
  return self->url;
}

GdkTexture *
roost_image_get_texture (RoostImage *self)
{
  return self->texture;
}

const GError *
roost_image_get_error (RoostImage *self)
{
  return self->error;
}
