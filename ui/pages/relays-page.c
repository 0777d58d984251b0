#include "ui/pages/relays-page.h"

#include <glib/gi18n.h>

#include "ui/model/idioms.h"
#include "ui/pages/relay-row.h"
#include "ui/text/sync-summary.h"
#include "ui/widgets/placeholder.h"
#include "ui/widgets/rate-graph.h"

struct _RoostRelaysPage {
  RoostPage parent_instance;

  GtkWidget *overview;
  GtkLabel *headline, *detail, *rate;
  RoostRateGraph *graph;
  RoostPlaceholder *notice;
  GPtrArray *relays; /* json_t */
};

G_DEFINE_FINAL_TYPE (RoostRelaysPage, roost_relays_page, ROOST_TYPE_PAGE)

static void
show_relay (GtkWidget *row, guint index, void *data)
{
  roost_relay_row_show (ROOST_RELAY_ROW (row), ROOST_RELAYS_PAGE (data)->relays->pdata[index]);
}

static GtkWidget *
build_row (guint index, void *data)
{
  GtkWidget *row = g_object_new (ROOST_TYPE_RELAY_ROW, NULL);
  show_relay (row, index, data);
  return row;
}

static void
show_overview (RoostRelaysPage *self, RoostService *service)
{
  g_auto (SyncSummary) summary = sync_summary_of (service);
  gtk_label_set_text (self->headline, summary.headline);
  gtk_label_set_text (self->detail, summary.detail);

  const double *rates = roost_service_get_rates (service);
  double peak = roost_rate_graph_show (self->graph, rates, SERVICE_RATE_SAMPLES);
  g_autofree char *rate =
      g_strdup_printf (_ ("New events a second: %.1f now, %.1f at most in the last two minutes"),
                       rates[SERVICE_RATE_SAMPLES - 1], peak);
  gtk_label_set_text (self->rate, rate);
}

static void
refresh (RoostRelaysPage *self)
{
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  RoostService *service = roost_library_get_service (roost_page_get_library (ROOST_PAGE (self)));
  const json_t *relays = roost_service_get_status (service, "relays", NULL);
  g_ptr_array_set_size (self->relays, 0);
  for (size_t i = 0; i < json_array_size (relays); i++)
    g_ptr_array_add (self->relays, json_incref (json_array_get (relays, i)));
  g_ptr_array_sort (self->relays, relay_row_compare);

  RoostRowList *list = roost_page_get_list (ROOST_PAGE (self));
  roost_row_list_update (list, self->relays->len, NULL);
  roost_row_list_foreach (list, show_relay, self);
  show_overview (self, service);

  Notice none = { .icon = "roost-relay-symbolic",
                  .title = _ ("No Relays in Use"),
                  .description = _ ("What is stored stays readable and searchable without them.") };
  roost_placeholder_show (self->notice, self->relays->len == 0 ? none : (Notice){ 0 });
}

static RoostRowList *
roost_relays_page_open (RoostPage *page)
{
  RoostRelaysPage *self = ROOST_RELAYS_PAGE (page);
  RoostRowList *list = roost_page_add_list (page, build_row);
  self->notice = g_object_new (ROOST_TYPE_PLACEHOLDER, NULL);
  roost_row_list_set_header (list, self->overview);
  roost_row_list_set_footer (list, GTK_WIDGET (self->notice));
  roost_page_set_title (page, _ ("Relays"));
  listen_to (roost_library_get_service (roost_page_get_library (page)), "status", refresh, self);
  g_signal_connect_after (self, "map", G_CALLBACK (refresh), NULL);
  return list;
}

static void
roost_relays_page_finalize (GObject *object)
{
  g_ptr_array_unref (ROOST_RELAYS_PAGE (object)->relays);
  G_OBJECT_CLASS (roost_relays_page_parent_class)->finalize (object);
}

static void
roost_relays_page_class_init (RoostRelaysPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = roost_relays_page_finalize;
  ROOST_PAGE_CLASS (klass)->open = roost_relays_page_open;
  g_type_ensure (ROOST_TYPE_RATE_GRAPH);
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE ("pages/relays-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, RoostRelaysPage, overview);
  gtk_widget_class_bind_template_child (widget_class, RoostRelaysPage, headline);
  gtk_widget_class_bind_template_child (widget_class, RoostRelaysPage, detail);
  gtk_widget_class_bind_template_child (widget_class, RoostRelaysPage, rate);
  gtk_widget_class_bind_template_child (widget_class, RoostRelaysPage, graph);
}

static void
roost_relays_page_init (RoostRelaysPage *self)
{
  self->relays = g_ptr_array_new_with_free_func ((GDestroyNotify) json_decref);
  gtk_widget_init_template (GTK_WIDGET (self));
}
