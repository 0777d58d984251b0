#include "sample/pictures.h"

#include "sample/drawing.h"

enum {
  AVATAR_SIZE = 256,
  BANNER_WIDTH = 1200,
  BANNER_HEIGHT = 360,
};

static const char *const folders[PICTURE_TYPE_COUNT] = {
  [PICTURE_AVATAR] = "avatars",
  [PICTURE_BANNER] = "banners",
  [PICTURE_PHOTO] = "photos",
};

char *
picture_url (uint16_t port, PictureType type, const Part *part)
{
  return g_strdup_printf ("http://127.0.0.1:%u/%s/%s.png", port, folders[type], part->name);
}

static GBytes *
draw (PictureType type, const Part *part)
{
  int hue = part_number (part, "hue");
  if (type == PICTURE_AVATAR)
    return drawing_bird (hue, AVATAR_SIZE);
  if (type == PICTURE_BANNER)
    return drawing_landscape (hue, BANNER_WIDTH, BANNER_HEIGHT);
  return drawing_landscape (hue, part_number (part, "width"), part_number (part, "height"));
}

GBytes *
picture_draw (const Script *script, const char *path)
{
  g_auto (GStrv) steps = g_strsplit_set (path, "/.", -1); /* "", folder, name, "png" */
  if (g_strv_length (steps) != 4)
    return NULL;
  for (PictureType type = 0; type < PICTURE_TYPE_COUNT; type++) {
    const Part *part = script_find (script, type == PICTURE_PHOTO ? "picture" : "person", steps[2]);
    if (part != NULL && g_str_equal (steps[1], folders[type]))
      return draw (type, part);
  }
  return NULL;
}
