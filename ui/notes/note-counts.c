#include "ui/notes/note-counts.h"

#include <glib/gi18n.h>

#include "ui/text/wording.h"
#include "ui/widgets/widget-tools.h"

typedef enum {
  REPLIES,
  REPOSTS,
  REACTIONS,
  ZAPS,
  COUNTS,
} Count;

static const char *const ICONS[COUNTS] = { "roost-reply-symbolic", "roost-repost-symbolic",
                                           "roost-like-symbolic", "roost-zap-symbolic" };

struct _RoostNoteCounts {
  GtkBox parent_instance;

  GtkWidget *items[COUNTS]; /* NULL until first shown */
  uint32_t shown[COUNTS];
};

G_DEFINE_FINAL_TYPE (RoostNoteCounts, roost_note_counts, GTK_TYPE_BOX)

static char *
describe (Count count, uint32_t n)
{
  switch (count) {
  case REPLIES:
    return g_strdup_printf (ngettext ("%u reply", "%u replies", n), n);
  case REPOSTS:
    return g_strdup_printf (ngettext ("%u repost", "%u reposts", n), n);
  case REACTIONS:
    return g_strdup_printf (ngettext ("%u reaction", "%u reactions", n), n);
  default:
    return g_strdup_printf (ngettext ("%u zap", "%u zaps", n), n);
  }
}

static void
roost_note_counts_class_init (RoostNoteCountsClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "counts");
}

static void
roost_note_counts_init (RoostNoteCounts *self G_GNUC_UNUSED)
{
}

static void
show_count (RoostNoteCounts *self, Count count, uint32_t n)
{
  if (self->items[count] == NULL) {
    self->items[count] = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
    gtk_box_append (GTK_BOX (self->items[count]), decorative_icon_new (ICONS[count]));
    gtk_box_append (GTK_BOX (self), self->items[count]);
  } else if (n == self->shown[count]) {
    return;
  }

  GtkWidget *item = self->items[count];
  if (self->shown[count] > 0)
    gtk_box_remove (GTK_BOX (item), gtk_widget_get_last_child (item));
  if (n > 0) {
    g_autofree char *number = wording_count (n);
    gtk_box_append (GTK_BOX (item), gtk_label_new (number));
  }
  g_autofree char *description = describe (count, n);
  gtk_widget_set_tooltip_text (item, description);
  set_accessible_name (item, description);
  set_style_class (item, "none", n == 0);
  self->shown[count] = n;
}

void
roost_note_counts_show (RoostNoteCounts *self, const NoteCounts *counts)
{
  show_count (self, REPLIES, counts->replies);
  show_count (self, REPOSTS, counts->reposts);
  show_count (self, REACTIONS, counts->reactions);
  if (counts->zaps > 0 || self->items[ZAPS] != NULL)
    show_count (self, ZAPS, counts->zaps);
}
