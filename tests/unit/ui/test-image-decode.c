#include "ui/media/image-decode.h"

#include <webp/encode.h>

static const char ONE_PIXEL_GIF[] = "GIF89a\1\0\1\0\x80\0\0\0\0\0\xff\xff\xff"
                                    ",\0\0\0\0\1\0\1\0\0\2\2D\1\0;";

static GBytes *
encode (const char *type, int width, int height)
{
  g_autoptr (GdkPixbuf) pixbuf = gdk_pixbuf_new (GDK_COLORSPACE_RGB, FALSE, 8, width, height);
  gdk_pixbuf_fill (pixbuf, 0x336699ff);
  if (g_str_equal (type, "webp")) {
    uint8_t *data;
    size_t length = WebPEncodeLosslessRGB (gdk_pixbuf_get_pixels (pixbuf), width, height,
                                           gdk_pixbuf_get_rowstride (pixbuf), &data);
    return g_bytes_new_with_free_func (data, length, WebPFree, data);
  }
  char *data;
  size_t length;
  g_assert_true (gdk_pixbuf_save_to_buffer (pixbuf, &data, &length, type, NULL, NULL));
  return g_bytes_new_take (data, length);
}

/* Takes over @bytes, and writes @patch over them at @offset. */
static GBytes *
patched (GBytes *bytes, size_t offset, const char *patch, size_t length)
{
  GByteArray *array = g_bytes_unref_to_array (bytes);
  memcpy (array->data + offset, patch, length);
  return g_byte_array_free_to_bytes (array);
}

/* Both take over @bytes. */
static void
assert_decoded (GBytes *bytes, int width, int height)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GdkTexture) texture = image_decode (bytes, 50, &error);
  g_assert_no_error (error);
  g_assert_cmpint (gdk_texture_get_width (texture), ==, width);
  g_assert_cmpint (gdk_texture_get_height (texture), ==, height);
  g_bytes_unref (bytes);
}

static void
assert_refused (GBytes *bytes, RoostError code)
{
  g_autoptr (GError) error = NULL;
  g_assert_null (image_decode (bytes, 50, &error));
  g_assert_error (error, ROOST_ERROR, (int) code);
  g_bytes_unref (bytes);
}

static void
test_four_formats (void)
{
  assert_decoded (encode ("png", 200, 100), 50, 25);
  assert_decoded (encode ("png", 2000, 1), 50, 1);
  assert_decoded (encode ("jpeg", 20, 10), 20, 10);
  assert_decoded (encode ("webp", 100, 200), 25, 50);
  assert_decoded (g_bytes_new (ONE_PIXEL_GIF, sizeof ONE_PIXEL_GIF - 1), 1, 1);
}

static void
test_other_formats (void)
{
  static const char svg[] = "<svg xmlns='http://www.w3.org/2000/svg' width='1' height='1'/>";
  assert_refused (encode ("bmp", 4, 4), ROOST_ERROR_UNSUPPORTED);
  assert_refused (g_bytes_new (svg, sizeof svg - 1), ROOST_ERROR_UNSUPPORTED);
  assert_refused (g_bytes_new (NULL, 0), ROOST_ERROR_UNSUPPORTED);
}

/* The headers claim more than the files hold, so only a check before decoding can say "too large".
 */
static void
test_bombs (void)
{
  assert_refused (encode ("png", IMAGE_MAX_SIDE + 1, 1), ROOST_ERROR_LIMIT);
  assert_refused (encode ("jpeg", IMAGE_MAX_SIDE + 1, 1), ROOST_ERROR_LIMIT);
  assert_refused (patched (encode ("webp", 4, 4), 21, "\xff\xff\xff\x0f", 4), ROOST_ERROR_LIMIT);
  assert_refused (
      patched (g_bytes_new (ONE_PIXEL_GIF, sizeof ONE_PIXEL_GIF - 1), 6, "\0\x30\0\x30", 4),
      ROOST_ERROR_LIMIT);
}

/* A frame may claim to be far larger than the image that holds it. */
static void
test_gif_frame_bomb (void)
{
  GBytes *gif = g_bytes_new (ONE_PIXEL_GIF, sizeof ONE_PIXEL_GIF - 1);
  assert_refused (patched (gif, 24, "\xff\xff\xff\xff", 4), ROOST_ERROR_LIMIT);
}

static void
test_cut_short (void)
{
  static const char *const types[] = { "png", "jpeg", "webp" };
  for (size_t i = 0; i < G_N_ELEMENTS (types); i++) {
    g_autoptr (GBytes) whole = encode (types[i], 64, 64);
    assert_refused (g_bytes_new_from_bytes (whole, 0, 24), ROOST_ERROR_INVALID);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/image-decode/four-formats", test_four_formats);
  g_test_add_func ("/image-decode/other-formats", test_other_formats);
  g_test_add_func ("/image-decode/bombs", test_bombs);
  g_test_add_func ("/image-decode/cut-short", test_cut_short);
  g_test_add_func ("/image-decode/gif-frame-bomb", test_gif_frame_bomb);
  return g_test_run ();
}
