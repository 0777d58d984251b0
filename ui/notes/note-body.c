#include "ui/notes/note-body.h"

#include <glib/gi18n.h>

#include "ui/media/picture.h"
#include "ui/model/idioms.h"
#include "ui/notes/note-row.h"
#include "ui/widgets/passage-label.h"
#include "ui/widgets/widget-tools.h"

#define TILE_SHAPE (3.0 / 2)

enum {
  WARNING_LINES = 3,
};

/* Most notes are text alone, so every other part is made only when it is needed. */
struct _RoostNoteBody {
  GtkBox parent_instance;

  RoostLibrary *library;
  const NoteCard *card;
  EventId shown;
  NoteLength length;
  const SearchTerms *terms;
  bool is_revealed;

  RoostPassageLabel *text;
  GtkWidget *cover, *title, *more, *pictures, *quote;
};

G_DEFINE_FINAL_TYPE (RoostNoteBody, roost_note_body, GTK_TYPE_BOX)

static void
remove_part (RoostNoteBody *self, GtkWidget **part)
{
  if (*part != NULL)
    gtk_box_remove (GTK_BOX (self), g_steal_pointer (part));
}

static void
reveal (RoostNoteBody *self)
{
  self->is_revealed = true;
  g_signal_emit_by_name (self, "revealed");
}

static void
add_cover (RoostNoteBody *self)
{
  g_autofree char *warning = *self->card->warning != '\0'
                                 ? g_strdup_printf (_ ("Content warning: %s"), self->card->warning)
                                 : g_strdup (_ ("Content warning"));
  self->cover = gtk_button_new ();
  GtkWidget *content = icon_label_new ("view-reveal-symbolic", warning);
  g_object_set (gtk_widget_get_last_child (content), "wrap", TRUE, "lines", WARNING_LINES,
                "width-chars", 12, "hexpand", TRUE, NULL);
  gtk_button_set_child (GTK_BUTTON (self->cover), content);
  gtk_widget_add_css_class (self->cover, "cover");
  gtk_widget_set_tooltip_text (self->cover, _ ("Show the Note"));
  set_accessible_name (self->cover, warning);
  listen_to (self->cover, "clicked", reveal, self);
  gtk_box_append (GTK_BOX (self), self->cover);
}

static void
add_title (RoostNoteBody *self)
{
  self->title = wrapping_label_new (self->card->title);
  g_autoptr (PangoAttrList) highlights = highlight_matches (self->terms, self->card->title);
  gtk_label_set_attributes (GTK_LABEL (self->title), highlights);
  gtk_widget_add_css_class (self->title, "title-4");
  gtk_box_prepend (GTK_BOX (self), self->title);
}

static void
unfold (RoostNoteBody *self)
{
  g_signal_emit_by_name (self, "unfold");
}

static void
update_more (RoostNoteBody *self)
{
  bool is_article = self->card->title != NULL;
  if (self->length == NOTE_LENGTH_QUOTED || !(self->card->is_cut || is_article)) {
    remove_part (self, &self->more);
    return;
  }
  if (self->more == NULL) {
    self->more =
        g_object_new (GTK_TYPE_BUTTON, "halign", GTK_ALIGN_START, "has-frame", FALSE, NULL);
    gtk_widget_add_css_class (self->more, "more");
    listen_to (self->more, "clicked", unfold, self);
    gtk_box_insert_child_after (GTK_BOX (self), self->more, GTK_WIDGET (self->text));
  }
  gtk_button_set_label (GTK_BUTTON (self->more), is_article ? _ ("Read Article")
                                                 : self->length == NOTE_LENGTH_FOLDED
                                                     ? _ ("Show More")
                                                     : _ ("Read All"));
}

/* One picture has its own shape. Several are tiles, of which an odd last one is twice as wide. */
static void
add_pictures (RoostNoteBody *self)
{
  const GArray *images = self->card->images;
  self->pictures = g_object_new (GTK_TYPE_GRID, "column-homogeneous", TRUE, "column-spacing", 4,
                                 "row-spacing", 4, NULL);
  for (guint i = 0; i < images->len; i++) {
    const NoteImage *image = &g_array_index (images, NoteImage, i);
    int columns = i % 2 == 0 && i + 1 == images->len ? 2 : 1;
    bool is_alone = images->len == 1 && self->length != NOTE_LENGTH_QUOTED;
    GtkWidget *picture =
        roost_picture_new (self->library, image->url, &self->card->event->pubkey,
                           is_alone ? image->shape : TILE_SHAPE * columns, image->description);
    gtk_grid_attach (GTK_GRID (self->pictures), picture, (int) i % 2, (int) i / 2, columns, 1);
  }
  (self->card->title != NULL ? gtk_box_prepend : gtk_box_append) (GTK_BOX (self), self->pictures);
}

static void
update (RoostNoteBody *self)
{
  const NoteCard *card = self->card;
  if (card->warning != NULL && !self->is_revealed) {
    if (self->cover == NULL)
      add_cover (self);
    return;
  }

  remove_part (self, &self->cover);
  roost_passage_label_show (self->text, self->library, card->text, &card->event->pubkey,
                            self->terms);
  update_more (self);
  if (self->title == NULL && card->title != NULL)
    add_title (self);
  if (self->pictures == NULL && card->images->len > 0)
    add_pictures (self);
  if (card->quote == NULL)
    return;

  if (self->quote == NULL) {
    self->quote = roost_note_row_new_quote (self->library);
    gtk_box_append (GTK_BOX (self), self->quote);
  }
  roost_note_row_show_quote (ROOST_NOTE_ROW (self->quote), card->quote);
}

static void
roost_note_body_class_init (RoostNoteBodyClass *klass G_GNUC_UNUSED)
{
  declare_signal (ROOST_TYPE_NOTE_BODY, "unfold");
  declare_signal (ROOST_TYPE_NOTE_BODY, "revealed");
}

static void
roost_note_body_init (RoostNoteBody *self)
{
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  gtk_box_set_spacing (GTK_BOX (self), 8);
  self->text = g_object_new (ROOST_TYPE_PASSAGE_LABEL, "visible", FALSE, NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->text));
}

void
roost_note_body_show (RoostNoteBody *self, RoostLibrary *library, const NoteCard *card,
                      NoteLength length, const SearchTerms *terms)
{
  /* An address may now hold another version, with other parts and a warning of its own. */
  if (self->card != NULL && !bytes32_equal (&self->shown, &card->event->id)) {
    GtkWidget **parts[] = { &self->cover, &self->title, &self->more, &self->pictures,
                            &self->quote };
    for (size_t i = 0; i < G_N_ELEMENTS (parts); i++)
      remove_part (self, parts[i]);
    gtk_widget_set_visible (GTK_WIDGET (self->text), FALSE);
    self->is_revealed = false;
  }
  self->shown = card->event->id;
  self->library = library;
  self->card = card;
  self->length = length;
  self->terms = terms;
  update (self);
}

void
roost_note_body_set_selectable (RoostNoteBody *self)
{
  roost_passage_label_set_selectable (self->text);
}

const char *
roost_note_body_get_text (RoostNoteBody *self)
{
  if (self->cover != NULL)
    return _ ("Content warning");
  return self->title != NULL ? self->card->title : roost_passage_label_get_text (self->text);
}
