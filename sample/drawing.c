#include "sample/drawing.h"

#include <cairo.h>
#include <math.h>

enum {
  RIDGES = 5,
  RIDGE_WAVES = 4,
  RIDGE_STEPS = 240,
  DISTANT_BIRDS = 5,
};

typedef struct {
  double red, green, blue;
} Colour;

static double
channel (double offset, double hue, double saturation, double lightness)
{
  double k = fmod (offset + 12 + hue / 30, 12);
  return lightness -
         saturation * fmin (lightness, 1 - lightness) * CLAMP (fmin (k - 3, 9 - k), -1, 1);
}

static Colour
hsl (double hue, double saturation, double lightness)
{
  return (Colour){ channel (0, hue, saturation, lightness), channel (8, hue, saturation, lightness),
                   channel (4, hue, saturation, lightness) };
}

static void
fill (cairo_t *canvas, Colour colour)
{
  cairo_set_source_rgb (canvas, colour.red, colour.green, colour.blue);
  cairo_fill (canvas);
}

static void
fill_disc (cairo_t *canvas, double x, double y, double radius, Colour colour)
{
  cairo_arc (canvas, x, y, radius, 0, 2 * G_PI);
  fill (canvas, colour);
}

/* A canvas that is one unit high, painted from @top to @bottom. */
static cairo_t *
canvas_new (int width, int height, Colour top, Colour bottom)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, width, height);
  cairo_t *canvas = cairo_create (surface);
  cairo_surface_destroy (surface);
  cairo_scale (canvas, height, height);

  cairo_pattern_t *sky = cairo_pattern_create_linear (0, 0, 0, 0.7);
  cairo_pattern_add_color_stop_rgb (sky, 0, top.red, top.green, top.blue);
  cairo_pattern_add_color_stop_rgb (sky, 1, bottom.red, bottom.green, bottom.blue);
  cairo_set_source (canvas, sky);
  cairo_paint (canvas);
  cairo_pattern_destroy (sky);
  return canvas;
}

static cairo_status_t
append_bytes (void *png, const unsigned char *bytes, unsigned length)
{
  g_byte_array_append (png, bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

/* Frees @canvas. */
static GBytes *
canvas_finish (cairo_t *canvas)
{
  GByteArray *png = g_byte_array_new ();
  cairo_surface_write_to_png_stream (cairo_get_target (canvas), append_bytes, png);
  cairo_destroy (canvas);
  return g_byte_array_free_to_bytes (png);
}

GBytes *
drawing_bird (int hue, int size)
{
  cairo_t *canvas = canvas_new (size, size, hsl (hue + 25, 0.7, 0.9), hsl (hue + 25, 0.7, 0.82));
  if (hue % 2 == 0) {
    cairo_translate (canvas, 1, 0);
    cairo_scale (canvas, -1, 1);
  }

  cairo_move_to (canvas, 0.66, 0.36);
  cairo_line_to (canvas, 0.88, 0.45);
  cairo_line_to (canvas, 0.66, 0.52);
  fill (canvas, hsl (35, 0.95, 0.52));

  Colour feathers = hsl (hue, 0.55, 0.46);
  fill_disc (canvas, 0.48, 0.45, 0.24, feathers);
  fill_disc (canvas, 0.42, 0.84, 0.36, feathers);
  fill_disc (canvas, 0.56, 0.86, 0.22, hsl (hue + 20, 0.7, 0.93));
  fill_disc (canvas, 0.22, 0.92, 0.24, hsl (hue, 0.55, 0.34));
  fill_disc (canvas, 0.56, 0.40, 0.065, hsl (0, 0, 1));
  fill_disc (canvas, 0.575, 0.40, 0.036, hsl (hue, 0.3, 0.12));
  return canvas_finish (canvas);
}

/* A sum of waves, each about twice as quick and half as high as the one before. */
static void
trace_ridge (cairo_t *canvas, GRand *random, double width, double level)
{
  double phases[RIDGE_WAVES];
  for (int wave = 0; wave < RIDGE_WAVES; wave++)
    phases[wave] = g_rand_double_range (random, 0, 2 * G_PI);

  cairo_move_to (canvas, 0, 1);
  for (int step = 0; step <= RIDGE_STEPS; step++) {
    double x = width * step / RIDGE_STEPS, y = level;
    for (int wave = 0; wave < RIDGE_WAVES; wave++)
      y += 0.06 / pow (2.3, wave) * sin (3.1 * pow (2.2, wave) * x + phases[wave]);
    cairo_line_to (canvas, x, y);
  }
  cairo_line_to (canvas, width, 1);
}

static void
trace_distant_bird (cairo_t *canvas, double x, double y, double span)
{
  cairo_move_to (canvas, x - span, y);
  cairo_curve_to (canvas, x - span / 2, y - span / 2, x, y - span / 4, x, y + span / 4);
  cairo_curve_to (canvas, x, y - span / 4, x + span / 2, y - span / 2, x + span, y);
}

GBytes *
drawing_landscape (int hue, int width, int height)
{
  g_autoptr (GRand) random = g_rand_new_with_seed ((guint32) hue);
  cairo_t *canvas = canvas_new (width, height, hsl (hue, 0.65, 0.68), hsl (hue + 30, 0.9, 0.9));
  double right = (double) width / height;
  fill_disc (canvas, right * g_rand_double_range (random, 0.55, 0.8), 0.38, 0.13,
             hsl (48, 1, 0.96));

  for (int bird = 0; bird < DISTANT_BIRDS; bird++) {
    double y = g_rand_double_range (random, 0.14, 0.3);
    trace_distant_bird (canvas, right * 0.2 + bird * 0.08, y, 0.022);
  }
  cairo_set_source_rgba (canvas, 0, 0, 0, 0.5);
  cairo_set_line_width (canvas, 0.004);
  cairo_stroke (canvas);

  for (int ridge = 0; ridge < RIDGES; ridge++) {
    trace_ridge (canvas, random, right, 0.5 + 0.1 * ridge);
    fill (canvas, hsl (hue - 9 * ridge, 0.42, 0.72 - 0.135 * ridge));
  }
  return canvas_finish (canvas);
}
