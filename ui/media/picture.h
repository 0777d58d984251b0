/* A picture in a frame of a fixed shape, so that nothing moves when it arrives. A click loads one
 * that was withheld, and opens a loaded one at its full size. */
#pragma once

#include "ui/media/image.h"

#define ROOST_TYPE_PICTURE (roost_picture_get_type ())
G_DECLARE_FINAL_TYPE (RoostPicture, roost_picture, ROOST, PICTURE, GtkButton)

/* @shape is width over height, or 0 for a common one; an extreme one is cropped. @description may
 * be empty. */
GtkWidget *roost_picture_new (RoostLibrary *library, const char *url, const Pubkey *author,
                              double shape, const char *description);
