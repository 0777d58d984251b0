/* One picture that an event names, on its way to the screen: from memory, from the media folder, or
 * by way of roostd, which decides whether its host may be asked. Dropping the last reference stops
 * the work. Main thread only. Signal: "changed". */
#pragma once

#include "ui/model/library.h"

#define ROOST_TYPE_IMAGE (roost_image_get_type ())
G_DECLARE_FINAL_TYPE (RoostImage, roost_image, ROOST, IMAGE, GObject)

typedef enum {
  IMAGE_LOADING,
  IMAGE_READY,
  IMAGE_WITHHELD, /* until the user asks for it */
  IMAGE_FAILED,
} ImageState;

/* @author wrote the event that holds @url. @side is as for image_decode(). */
RoostImage *roost_image_new (RoostLibrary *library, const char *url, const Pubkey *author,
                             int side);

/* The same picture for another size. */
RoostImage *roost_image_resize (RoostImage *self, int side);

/* The user has asked for this picture: try again, whatever the media setting says. */
void roost_image_ask (RoostImage *self);

ImageState roost_image_get_state (RoostImage *self);
const char *roost_image_get_url (RoostImage *self);

/* NULL unless the state is IMAGE_READY. */
GdkTexture *roost_image_get_texture (RoostImage *self);

/* NULL unless the state is IMAGE_FAILED. */
const GError *roost_image_get_error (RoostImage *self);
