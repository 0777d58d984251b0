/* An area chart of a few numbers, in the widget's colour, scaled to the largest. */
#pragma once

#include <gtk/gtk.h>

#define ROOST_TYPE_RATE_GRAPH (roost_rate_graph_get_type ())
G_DECLARE_FINAL_TYPE (RoostRateGraph, roost_rate_graph, ROOST, RATE_GRAPH, GtkWidget)

/* Copies @values, of which there are at least two. Returns the largest. */
double roost_rate_graph_show (RoostRateGraph *self, const double *values, size_t count);
