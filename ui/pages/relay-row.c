#include "ui/pages/relay-row.h"

#include <glib/gi18n.h>

#include "store/event/json-string.h"
#include "ui/model/idioms.h"
#include "ui/text/passage.h"
#include "ui/text/wording.h"
#include "ui/widgets/widget-tools.h"

enum {
  LINE_CHARACTERS = 200,
};

typedef struct {
  const char *name, *label, *style_class;
  int rank;
} RelayState;

static const RelayState STATES[] = {
  { "live", N_ ("Live"), "success", 0 },
  { "syncing", N_ ("Syncing"), "accent", 0 },
  { "connecting", N_ ("Connecting"), "dim-label", 1 },
  { "failed", N_ ("Failed"), "error", 1 },
  { "blocked", N_ ("Blocked"), "warning", 2 },
  { "idle", N_ ("Idle"), "dim-label", 2 },
};

struct _RoostRelayRow {
  GtkGrid parent_instance;

  GtkLabel *url, *detail, *state;
};

G_DEFINE_FINAL_TYPE (RoostRelayRow, roost_relay_row, GTK_TYPE_GRID)

static Text
member_text (const json_t *relay, const char *name)
{
  return json_string_text (json_object_get (relay, name));
}

static const RelayState *
state_of (const json_t *relay)
{
  size_t i = 0;
  while (i + 1 < G_N_ELEMENTS (STATES) &&
         !g_str_equal (STATES[i].name, member_text (relay, "state").data))
    i++;
  return &STATES[i];
}

int
relay_row_compare (const void *a, const void *b)
{
  const json_t *first = *(json_t *const *) a, *second = *(json_t *const *) b;
  int order = state_of (first)->rank - state_of (second)->rank;
  return order != 0 ? order
                    : strcmp (member_text (first, "url").data, member_text (second, "url").data);
}

static char *
describe (const json_t *relay)
{
  if (member_text (relay, "error").length > 0 && state_of (relay)->rank > 0)
    return passage_plain_line (member_text (relay, "error"), LINE_CHARACTERS);

  unsigned people = (unsigned) json_integer_value (json_object_get (relay, "authors"));
  uint64_t events = (uint64_t) json_integer_value (json_object_get (relay, "events"));
  g_autofree char *number = wording_count (events);
  GString *text = g_string_new (NULL);
  g_string_printf (text, ngettext ("%s event", "%s events", events), number);
  if (people > 0) {
    g_string_append (text, " · ");
    g_string_append_printf (text, ngettext ("read for %u person", "read for %u people", people),
                            people);
  }
  if (events > 0) {
    g_string_append (text, " · ");
    g_string_append_printf (text, _ ("first to send %.0f%% of new events"),
                            100 * json_number_value (json_object_get (relay, "first_seen_share")));
  }
  return g_string_free (text, FALSE);
}

static void
roost_relay_row_class_init (RoostRelayRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LIST_ITEM);
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE ("pages/relay-row.ui"));
  gtk_widget_class_bind_template_child (widget_class, RoostRelayRow, url);
  gtk_widget_class_bind_template_child (widget_class, RoostRelayRow, detail);
  gtk_widget_class_bind_template_child (widget_class, RoostRelayRow, state);
}

static void
roost_relay_row_init (RoostRelayRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
roost_relay_row_show (RoostRelayRow *self, const json_t *relay)
{
  const RelayState *state = state_of (relay);
  g_autofree char *url = passage_plain_line (member_text (relay, "url"), LINE_CHARACTERS);
  g_autofree char *detail = describe (relay);
  gtk_label_set_text (self->url, g_str_has_prefix (url, "wss://") ? url + strlen ("wss://") : url);
  gtk_label_set_text (self->detail, detail);
  gtk_label_set_text (self->state, _ (state->label));
  gtk_widget_set_css_classes (GTK_WIDGET (self->state),
                              (const char *[]){ "caption-heading", state->style_class, NULL });

  /* Translators: what a screen reader says for a relay: its address and its state. */
  g_autofree char *summary = g_strdup_printf (C_ ("relay", "%s: %s"), url, _ (state->label));
  set_accessible_name (self, summary);
}
