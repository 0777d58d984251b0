#include "ui/media/image-decode.h"

#include <webp/decode.h>
#include <webp/demux.h>

#include "store/text/image-format.h"

enum {
  PIECE_BYTES = 1024, /* a loader inflates all that it was given, even once it has given up */
};

typedef struct {
  int width, height;
} Size;

typedef struct {
  int side;
  Size found;
} Sizing;

static bool
is_within_limits (Size size)
{
  return size.width <= IMAGE_MAX_SIDE && size.height <= IMAGE_MAX_SIDE &&
         (gint64) size.width * size.height <= IMAGE_MAX_PIXELS;
}

static bool
check_size (Size size, GError **error)
{
  return is_within_limits (size) ||
         roost_fail (error, ROOST_ERROR_LIMIT, "an image of %d × %d pixels is too large",
                     size.width, size.height);
}

static Size
fit (Size size, int side)
{
  int longest = MAX (size.width, size.height);
  if (longest <= side)
    return size;
  return (Size){ MAX (1, size.width * side / longest), MAX (1, size.height * side / longest) };
}

static void
on_size_prepared (GdkPixbufLoader *loader, int width, int height, void *data)
{
  Sizing *sizing = data;
  sizing->found = (Size){ width, height };
  /* A size of zero makes the loader give up. */
  Size wanted = is_within_limits (sizing->found) ? fit (sizing->found, sizing->side) : (Size){ 0 };
  gdk_pixbuf_loader_set_size (loader, wanted.width, wanted.height);
}

static GdkTexture *
decode_with_loader (const char *type, GBytes *bytes, int side, GError **error)
{
  g_autoptr (GdkPixbufLoader) loader = gdk_pixbuf_loader_new_with_type (type, error);
  if (loader == NULL)
    return NULL;

  Sizing sizing = { .side = side };
  g_autoptr (GError) failure = NULL;
  g_signal_connect (loader, "size-prepared", G_CALLBACK (on_size_prepared), &sizing);
  size_t length;
  const guchar *data = g_bytes_get_data (bytes, &length);
  for (size_t at = 0; at < length && failure == NULL && is_within_limits (sizing.found);
       at += PIECE_BYTES)
    gdk_pixbuf_loader_write (loader, data + at, MIN (PIECE_BYTES, length - at), &failure);
  gdk_pixbuf_loader_close (loader, failure == NULL ? &failure : NULL);
  if (!check_size (sizing.found, error))
    return NULL;

  GdkPixbuf *pixbuf = failure == NULL ? gdk_pixbuf_loader_get_pixbuf (loader) : NULL;
  if (pixbuf == NULL) {
    roost_set_error (error, ROOST_ERROR_INVALID, "the image is damaged");
    return NULL;
  }
  g_autoptr (GdkPixbuf) upright = gdk_pixbuf_apply_embedded_orientation (pixbuf);
  return gdk_texture_new_for_pixbuf (upright);
}

/* A GIF's first frame has a size of its own, which the loader allocates but does not tell. */
static Size
first_gif_frame (GBytes *bytes)
{
  enum {
    FLAGS_AT = 10,
    HEADER_BYTES = 13,
    HAS_PALETTE = 0x80,
    DESCRIPTOR_BYTES = 9
  };
  size_t length, at = HEADER_BYTES;
  const uint8_t *data = g_bytes_get_data (bytes, &length);
  if (length > FLAGS_AT && (data[FLAGS_AT] & HAS_PALETTE) != 0)
    at += 6U << (data[FLAGS_AT] & 7);

  /* The loader passes over stray bytes, too. */
  while (at < length && data[at] != ',') {
    if (data[at] == '!')
      for (at += 2; at < length && data[at] != 0;)
        at += 1U + data[at];
    at++;
  }
  if (at + DESCRIPTOR_BYTES > length)
    return (Size){ 0 };
  return (Size){ data[at + 5] | data[at + 6] << 8, data[at + 7] | data[at + 8] << 8 };
}

/* Not through gdk-pixbuf, whose WebP loader decodes a whole image before it tells its size. */
static GdkTexture *
decode_webp_frame (const WebPIterator *frame, int side, GError **error)
{
  Size size = { frame->width, frame->height };
  WebPDecoderConfig config;
  if (!check_size (size, error) || !WebPInitDecoderConfig (&config))
    return NULL;

  size = fit (size, side);
  size_t stride = (size_t) size.width * 4, length = stride * (size_t) size.height;
  uint8_t *pixels = g_malloc (length);
  g_autoptr (GBytes) owner = g_bytes_new_take (pixels, length);
  config.options.use_scaling = 1;
  config.options.scaled_width = size.width;
  config.options.scaled_height = size.height;
  config.output.colorspace = MODE_RGBA;
  config.output.is_external_memory = 1;
  config.output.u.RGBA = (WebPRGBABuffer){ pixels, (int) stride, length };
  if (WebPDecode (frame->fragment.bytes, frame->fragment.size, &config) != VP8_STATUS_OK) {
    roost_set_error (error, ROOST_ERROR_INVALID, "the image is damaged");
    return NULL;
  }
  return gdk_memory_texture_new (size.width, size.height, GDK_MEMORY_R8G8B8A8, owner, stride);
}

static GdkTexture *
decode_webp (GBytes *bytes, int side, GError **error)
{
  WebPData data = { g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) };
  WebPDemuxer *demuxer = WebPDemux (&data);
  WebPIterator frame;
  GdkTexture *texture = NULL;
  if (demuxer != NULL && WebPDemuxGetFrame (demuxer, 1, &frame)) {
    texture = decode_webp_frame (&frame, side, error);
    WebPDemuxReleaseIterator (&frame);
  } else {
    roost_set_error (error, ROOST_ERROR_INVALID, "the image is damaged");
  }
  WebPDemuxDelete (demuxer);
  return texture;
}

GdkTexture *
image_decode (GBytes *bytes, int side, GError **error)
{
  switch (image_format_of (bytes)) {
  case IMAGE_FORMAT_PNG:
    return decode_with_loader ("png", bytes, side, error);
  case IMAGE_FORMAT_JPEG:
    return decode_with_loader ("jpeg", bytes, side, error);
  case IMAGE_FORMAT_GIF:
    return check_size (first_gif_frame (bytes), error)
               ? decode_with_loader ("gif", bytes, side, error)
               : NULL;
  case IMAGE_FORMAT_WEBP:
    return decode_webp (bytes, side, error);
  default:
    roost_set_error (error, ROOST_ERROR_UNSUPPORTED, "not a PNG, JPEG, GIF or WebP image");
    return NULL;
  }
}
