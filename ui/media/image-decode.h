/* Turning a stranger's bytes into a texture. Any thread. */
#pragma once

#include <gtk/gtk.h>

#include "store/error.h"

enum {
  IMAGE_MAX_SIDE = 16384,
  IMAGE_MAX_PIXELS = 40 * 1000 * 1000,
};

/* Takes PNG, JPEG, GIF and WebP, known by their first bytes, and gives the first frame, scaled down
 * to fit a square of @side pixels. An image past the limits above is refused with
 * ROOST_ERROR_LIMIT before any of its pixels is decoded. */
GdkTexture *image_decode (GBytes *bytes, int side, GError **error);
