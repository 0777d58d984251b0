/* The sample's pictures, drawn as PNG. The same arguments give the same picture. */
#pragma once

#include <glib.h>

/* @hue is in degrees. */
GBytes *drawing_bird (int hue, int size);
GBytes *drawing_landscape (int hue, int width, int height);
