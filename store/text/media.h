/* What is known of a linked file before it is fetched: from its name, and from NIP-92. */
#pragma once

#include "store/event/tags.h"

typedef enum {
  MEDIA_UNKNOWN,
  MEDIA_IMAGE,
  MEDIA_VIDEO,
  MEDIA_AUDIO,
} MediaType;

/* All of it is the author's claim. */
typedef struct {
  MediaType type;
  uint16_t width, height; /* both 0 if not given */
  Text description;       /* `alt`; borrowed from the event, and may be empty */
} Media;

/* The `url` of an `imeta` tag, or an empty text. */
Text media_tag_url (const Tag *imeta);

/* @imeta is the tag for @url, or NULL. */
Media media_describe (Text url, const Tag *imeta);
