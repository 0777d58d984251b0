/* Where the sample's pictures are on its relay's host, and what is found there. */
#pragma once

#include "sample/script.h"

typedef enum {
  PICTURE_AVATAR, /* of a person */
  PICTURE_BANNER, /* of a person */
  PICTURE_PHOTO,  /* a [picture] */
  PICTURE_TYPE_COUNT,
} PictureType;

char *picture_url (uint16_t port, PictureType type, const Part *part);

/* The PNG at the URL path @path, or NULL. */
GBytes *picture_draw (const Script *script, const char *path);
