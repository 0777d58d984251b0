#include "ui/widgets/passage-label.h"

#include "store/filter/search-terms.h"
#include "ui/media/image.h"
#include "ui/model/idioms.h"
#include "ui/widgets/widget-tools.h"

enum {
  EMOJI_SIZE = 18,
  EMOJI_DESCENT = 4,
  EMOJI_DECODED_SIDE = 64,
  STRETCH_BYTES = 64,
};

typedef struct {
  guint start, end;
  RoostImage *image;
} Emoji;

struct _RoostPassageLabel {
  AdwBin parent_instance;

  GtkLabel *label;
  GArray *emoji;
  PangoAttrList *highlights;
};

G_DEFINE_FINAL_TYPE (RoostPassageLabel, roost_passage_label, ADW_TYPE_BIN)

static void
add_attribute (PangoAttrList *list, PangoAttribute *attribute, guint start, guint end)
{
  attribute->start_index = start;
  attribute->end_index = end;
  pango_attr_list_insert (list, attribute);
}

PangoAttrList *
highlight_matches (const SearchTerms *terms, const char *text)
{
  PangoAttrList *list = pango_attr_list_new ();
  g_autoptr (GArray) ranges =
      terms != NULL ? search_terms_find_ranges (terms, text_of (text)) : NULL;
  for (guint i = 0; ranges != NULL && i < ranges->len; i++) {
    MatchRange range = g_array_index (ranges, MatchRange, i);
    /* A faint yellow suits both styles, and leaves a link readable. */
    add_attribute (list, pango_attr_background_new (0xf6f6, 0xd3d3, 0x2d2d), range.start,
                   range.end);
    add_attribute (list, pango_attr_background_alpha_new (0x4000), range.start, range.end);
  }
  return list;
}

/* Whether @c is shaped and wrapped the same wherever a run ends. Thai and its like are not. */
static bool
stands_alone (gunichar c)
{
  return c < 0x80 ||
         (g_unichar_isalnum (c) && g_unichar_break_type (c) != G_UNICODE_BREAK_COMPLEX_CONTEXT);
}

/* A stretch ends after a space if one comes soon, or else where it does the least harm. */
static const char *
find_stretch_end (const char *start)
{
  const char *at = start;
  while (*at != '\0') {
    gunichar before = g_utf8_get_char (at);
    at = g_utf8_next_char (at);
    gunichar after = g_utf8_get_char (at);
    int patience = before == ' ' ? 1 : stands_alone (before) && stands_alone (after) ? 2 : 8;
    if (at - start >= (ptrdiff_t) patience * STRETCH_BYTES && !g_unichar_ismark (after))
      break;
  }
  return at;
}

/* For each line that it breaks off a run of text, Pango shapes all the rest of the run again. An
 * attribute that changes nothing, on every other stretch, keeps the runs short. */
static void
shorten_runs (PangoAttrList *list, const char *text)
{
  for (const char *at = find_stretch_end (text); *at != '\0';) {
    const char *end = find_stretch_end (at);
    add_attribute (list, pango_attr_fallback_new (TRUE), (guint) (at - text), (guint) (end - text));
    at = find_stretch_end (end);
  }
}

/* The shortcode stays in the text, for screen readers and for copying. Once its picture is there,
 * its first character becomes a gap of the picture's size, and the others take no room. */
static void
update_attributes (RoostPassageLabel *self)
{
  g_autoptr (PangoAttrList) list = pango_attr_list_copy (self->highlights);
  add_attribute (list, pango_attr_insert_hyphens_new (FALSE), 0, G_MAXUINT);
  shorten_runs (list, gtk_label_get_text (self->label));

  const PangoRectangle nothing = { 0 };
  const PangoRectangle gap = { 0, (EMOJI_DESCENT - EMOJI_SIZE) * PANGO_SCALE,
                               EMOJI_SIZE * PANGO_SCALE, EMOJI_SIZE * PANGO_SCALE };
  for (guint i = 0; i < self->emoji->len; i++) {
    Emoji emoji = g_array_index (self->emoji, Emoji, i);
    if (roost_image_get_texture (emoji.image) == NULL)
      continue;
    add_attribute (list, pango_attr_shape_new (&gap, &gap), emoji.start, emoji.start + 1);
    add_attribute (list, pango_attr_shape_new (&nothing, &nothing), emoji.start + 1, emoji.end);
  }
  gtk_label_set_attributes (self->label, list);
}

static void
on_emoji_changed (RoostPassageLabel *self, RoostImage *image)
{
  if (roost_image_get_state (image) == IMAGE_READY)
    update_attributes (self);
}

static void
roost_passage_label_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  RoostPassageLabel *self = ROOST_PASSAGE_LABEL (widget);
  GTK_WIDGET_CLASS (roost_passage_label_parent_class)->snapshot (widget, snapshot);

  for (guint i = 0; i < self->emoji->len; i++) {
    Emoji emoji = g_array_index (self->emoji, Emoji, i);
    GdkTexture *texture = roost_image_get_texture (emoji.image);
    if (texture == NULL)
      continue;

    int x, y;
    PangoRectangle gap;
    gtk_label_get_layout_offsets (self->label, &x, &y);
    pango_layout_index_to_pos (gtk_label_get_layout (self->label), (int) emoji.start, &gap);
    x += PANGO_PIXELS (gap.x + MIN (gap.width, 0));
    y += PANGO_PIXELS (gap.y + gap.height / 2) - EMOJI_SIZE / 2;
    gtk_snapshot_append_texture (
        snapshot, texture, &GRAPHENE_RECT_INIT ((float) x, (float) y, EMOJI_SIZE, EMOJI_SIZE));
  }
}

static gboolean
on_link_activated (GtkWidget *label, const char *route)
{
  open_route (label, route);
  return TRUE;
}

static void
emoji_clear (void *emoji)
{
  g_object_unref (((Emoji *) emoji)->image);
}

static void
roost_passage_label_dispose (GObject *object)
{
  RoostPassageLabel *self = ROOST_PASSAGE_LABEL (object);
  g_clear_pointer (&self->emoji, g_array_unref);
  g_clear_pointer (&self->highlights, pango_attr_list_unref);
  G_OBJECT_CLASS (roost_passage_label_parent_class)->dispose (object);
}

static void
roost_passage_label_class_init (RoostPassageLabelClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = roost_passage_label_dispose;
  GTK_WIDGET_CLASS (klass)->snapshot = roost_passage_label_snapshot;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "passage");
}

static void
roost_passage_label_init (RoostPassageLabel *self)
{
  self->emoji = g_array_new (FALSE, FALSE, sizeof (Emoji));
  g_array_set_clear_func (self->emoji, emoji_clear);

  self->label = GTK_LABEL (wrapping_label_new (""));
  g_signal_connect (self->label, "activate-link", G_CALLBACK (on_link_activated), NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->label));
}

void
roost_passage_label_show (RoostPassageLabel *self, RoostLibrary *library, const Passage *passage,
                          const Pubkey *author, const SearchTerms *terms)
{
  gtk_widget_set_visible (GTK_WIDGET (self), passage != NULL);
  if (passage == NULL || g_str_equal (passage->markup->str, gtk_label_get_label (self->label)))
    return;

  gtk_label_set_markup (self->label, passage->markup->str);
  g_clear_pointer (&self->highlights, pango_attr_list_unref);
  self->highlights = highlight_matches (terms, gtk_label_get_text (self->label));

  g_array_set_size (self->emoji, 0);
  for (guint i = 0; i < passage->emoji->len; i++) {
    EmojiSpan span = g_array_index (passage->emoji, EmojiSpan, i);
    Emoji emoji = { span.start, span.end,
                    roost_image_new (library, span.url, author, EMOJI_DECODED_SIDE) };
    listen_to (emoji.image, "changed", on_emoji_changed, self);
    g_array_append_val (self->emoji, emoji);
  }
  update_attributes (self);
}

void
roost_passage_label_set_selectable (RoostPassageLabel *self)
{
  gtk_label_set_selectable (self->label, TRUE);
}

const char *
roost_passage_label_get_text (RoostPassageLabel *self)
{
  return gtk_label_get_text (self->label);
}
