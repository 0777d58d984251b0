#include "ui/widgets/rate-graph.h"

#define LINE_WIDTH 2.0
#define MIN_SCALE 2.0 /* so that one event does not look like a flood */

struct _RoostRateGraph {
  GtkWidget parent_instance;

  double *values;
  size_t count;
  double peak;
};

G_DEFINE_FINAL_TYPE (RoostRateGraph, roost_rate_graph, GTK_TYPE_WIDGET)

static void
roost_rate_graph_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  RoostRateGraph *self = ROOST_RATE_GRAPH (widget);
  double width = gtk_widget_get_width (widget), height = gtk_widget_get_height (widget);
  double base = height - LINE_WIDTH, scale = (base - LINE_WIDTH) / MAX (self->peak, MIN_SCALE);
  GdkRGBA color;
  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &color);

  cairo_t *cairo = gtk_snapshot_append_cairo (
      snapshot, &GRAPHENE_RECT_INIT (0, 0, (float) width, (float) height));
  for (size_t i = 0; i < self->count; i++)
    cairo_line_to (cairo, width * (double) i / (double) (self->count - 1),
                   base - self->values[i] * scale);
  gdk_cairo_set_source_rgba (cairo, &color);
  cairo_set_line_width (cairo, LINE_WIDTH);
  cairo_set_line_join (cairo, CAIRO_LINE_JOIN_ROUND);
  cairo_stroke_preserve (cairo);

  cairo_line_to (cairo, width, height);
  cairo_line_to (cairo, 0, height);
  color.alpha *= 0.2f;
  gdk_cairo_set_source_rgba (cairo, &color);
  cairo_fill (cairo);
  cairo_destroy (cairo);
}

static void
roost_rate_graph_finalize (GObject *object)
{
  g_free (ROOST_RATE_GRAPH (object)->values);
  G_OBJECT_CLASS (roost_rate_graph_parent_class)->finalize (object);
}

static void
roost_rate_graph_class_init (RoostRateGraphClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = roost_rate_graph_finalize;
  GTK_WIDGET_CLASS (klass)->snapshot = roost_rate_graph_snapshot;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "rategraph");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
roost_rate_graph_init (RoostRateGraph *self G_GNUC_UNUSED)
{
}

double
roost_rate_graph_show (RoostRateGraph *self, const double *values, size_t count)
{
  g_free (self->values);
  self->values = g_memdup2 (values, count * sizeof *values);
  self->count = count;
  self->peak = 0;
  for (size_t i = 0; i < count; i++)
    self->peak = MAX (self->peak, values[i]);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  return self->peak;
}
