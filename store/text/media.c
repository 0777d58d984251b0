#include "store/text/media.h"

#include "store/event/plain.h"

enum {
  MAX_FIELDS = 32, /* NIP-94 names about half as many */
  MAX_DESCRIPTION_BYTES = 1000,
};

/* What follows @key, which ends in a space, in the first field that has it. */
static Text
find_field (const Tag *imeta, const char *key)
{
  for (uint32_t i = 1; i < MIN (imeta->count, MAX_FIELDS); i++) {
    Text field = plain_tag_text (tag_field (imeta, i));
    if (plain_has_prefix (field, key))
      return plain_skip (field, strlen (key));
  }
  return text_of ("");
}

Text
media_tag_url (const Tag *imeta)
{
  return find_field (imeta, "url ");
}

/* What follows the last dot of the path; empty for a bare host. */
static Text
file_extension (Text url)
{
  size_t slashes = 0, dot = 0, end = 0;
  for (; end < url.length && url.data[end] != '?' && url.data[end] != '#'; end++) {
    if (url.data[end] == '/')
      slashes++;
    else if (url.data[end] == '.' && slashes > 2)
      dot = end;
  }
  return dot == 0 ? text_of ("") : (Text){ url.data + dot + 1, end - dot - 1 };
}

static MediaType
type_from_name (Text url)
{
  static const struct {
    const char *extension;
    MediaType type;
  } known[] = {
    { "jpg", MEDIA_IMAGE }, { "jpeg", MEDIA_IMAGE }, { "png", MEDIA_IMAGE },
    { "gif", MEDIA_IMAGE }, { "webp", MEDIA_IMAGE }, { "mp4", MEDIA_VIDEO },
    { "mov", MEDIA_VIDEO }, { "webm", MEDIA_VIDEO }, { "m3u8", MEDIA_VIDEO },
    { "mp3", MEDIA_AUDIO }, { "m4a", MEDIA_AUDIO },  { "ogg", MEDIA_AUDIO },
    { "wav", MEDIA_AUDIO }, { "flac", MEDIA_AUDIO }, { "opus", MEDIA_AUDIO },
  };
  Text extension = file_extension (url);
  for (size_t i = 0; i < G_N_ELEMENTS (known); i++)
    if (extension.length == strlen (known[i].extension) &&
        plain_has_prefix (extension, known[i].extension))
      return known[i].type;
  return MEDIA_UNKNOWN;
}

static MediaType
type_from_mime (Text mime)
{
  if (plain_has_prefix (mime, "image/"))
    return MEDIA_IMAGE;
  if (plain_has_prefix (mime, "video/"))
    return MEDIA_VIDEO;
  return plain_has_prefix (mime, "audio/") ? MEDIA_AUDIO : MEDIA_UNKNOWN;
}

/* "3024x4032"; some clients write "3024.0x4032.0". */
static void
read_dimensions (Text field, Media *media)
{
  char text[32] = "";
  if (field.length >= sizeof text)
    return;
  memcpy (text, field.data, field.length);

  char *end = NULL;
  double width = g_ascii_strtod (text, &end);
  double height = *end == 'x' ? g_ascii_strtod (end + 1, &end) : 0;
  if (*end == '\0' && width >= 1 && width <= UINT16_MAX && height >= 1 && height <= UINT16_MAX) {
    media->width = (uint16_t) width;
    media->height = (uint16_t) height;
  }
}

Media
media_describe (Text url, const Tag *imeta)
{
  Media media = { .description = text_of ("") };
  if (imeta != NULL) {
    media.type = type_from_mime (find_field (imeta, "m "));
    media.description = plain_cut (find_field (imeta, "alt "), MAX_DESCRIPTION_BYTES);
    read_dimensions (find_field (imeta, "dim "), &media);
  }
  if (media.type == MEDIA_UNKNOWN)
    media.type = type_from_name (url);
  return media;
}
