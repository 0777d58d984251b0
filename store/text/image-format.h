/* The image formats that Roost downloads and shows, told by their first bytes alone. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

typedef enum {
  IMAGE_FORMAT_UNKNOWN,
  IMAGE_FORMAT_PNG,
  IMAGE_FORMAT_JPEG,
  IMAGE_FORMAT_GIF,
  IMAGE_FORMAT_WEBP,
} ImageFormat;

static inline bool
image_has_magic (GBytes *image, size_t offset, const char *magic)
{
  const void *bytes = g_bytes_get_region (image, 1, offset, strlen (magic));
  return bytes != NULL && memcmp (bytes, magic, strlen (magic)) == 0;
}

static inline ImageFormat
image_format_of (GBytes *image)
{
  if (image_has_magic (image, 0, "\x89PNG\r\n\x1a\n"))
    return IMAGE_FORMAT_PNG;
  if (image_has_magic (image, 0, "\xff\xd8\xff"))
    return IMAGE_FORMAT_JPEG;
  if (image_has_magic (image, 0, "GIF8"))
    return IMAGE_FORMAT_GIF;
  if (image_has_magic (image, 0, "RIFF") && image_has_magic (image, 8, "WEBP"))
    return IMAGE_FORMAT_WEBP;
  return IMAGE_FORMAT_UNKNOWN;
}
