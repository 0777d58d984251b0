/* A window that shows one picture whole, fitted or at its own size. */
#pragma once

#include <adwaita.h>

#include "ui/media/image.h"

#define ROOST_TYPE_IMAGE_VIEWER (roost_image_viewer_get_type ())
G_DECLARE_FINAL_TYPE (RoostImageViewer, roost_image_viewer, ROOST, IMAGE_VIEWER, AdwWindow)

/* Opens over the window of @origin. @preview is ready, and is shown until the full size is. */
void roost_image_viewer_show (GtkWidget *origin, RoostImage *preview);
