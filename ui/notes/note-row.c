#include "ui/notes/note-row.h"

#include <glib/gi18n.h>

#include "store/system/unix-time.h"
#include "ui/media/avatar.h"
#include "ui/model/idioms.h"
#include "ui/model/route.h"
#include "ui/notes/byline.h"
#include "ui/notes/note-body.h"
#include "ui/notes/note-counts.h"
#include "ui/notes/note-menu.h"
#include "ui/text/wording.h"
#include "ui/widgets/widget-tools.h"

enum {
  AVATAR_SIZE = 40,
  QUOTE_AVATAR_SIZE = 20,
};

struct _RoostNoteRow {
  GtkWidget parent_instance;

  GtkWidget *avatar_button, *heading, *menu_button;
  GtkLabel *reposted, *replying, *age, *absence;
  RoostAvatar *avatar;
  RoostByline *byline;
  RoostNoteBody *body;
  RoostNoteCounts *counts;

  RoostLibrary *library;
  Pointer *pointer;   /* NULL for a quote */
  Timeline *timeline; /* NULL outside a feed */
  NoteCard *own_card;
  const NoteCard *card;
  NoteLength length;
  bool is_focus;
};

G_DEFINE_FINAL_TYPE (RoostNoteRow, roost_note_row, GTK_TYPE_WIDGET)

static void
show_note (RoostNoteRow *self, const NoteCard *card)
{
  bool is_quote = self->length == NOTE_LENGTH_QUOTED;
  const SearchTerms *terms =
      self->timeline != NULL ? timeline_get_search_terms (self->timeline) : NULL;
  g_autofree char *age = wording_age (card->event->created_at, unix_time_now ());
  gtk_label_set_text (self->age, age);
  roost_avatar_show (self->avatar, self->library, card->author,
                     is_quote ? QUOTE_AVATAR_SIZE : AVATAR_SIZE);
  roost_byline_show (self->byline, self->library, card->author, NULL);
  roost_note_body_show (self->body, self->library, card, self->length, terms);
  if (!is_quote)
    roost_note_counts_show (self->counts, &card->counts);

  /* Translators: what a screen reader says for a note: its author and its text. */
  g_autofree char *summary =
      g_strdup_printf (_ ("%s: %s"), card->author->label, roost_note_body_get_text (self->body));
  set_accessible_name (self, summary);
  set_accessible_name (self->avatar_button, card->author->label);
}

/* With a NULL @card, @absence says why there is none. */
static void
show_card (RoostNoteRow *self, const NoteCard *card, const char *absence)
{
  self->card = card;
  if (card != NULL && card->state != NOTE_SHOWN)
    absence = card->state == NOTE_MUTED ? _ ("A muted note") : _ ("A note that is not here");

  bool is_shown = card != NULL && absence == NULL;
  bool has_footer = is_shown && self->length != NOTE_LENGTH_QUOTED;
  show_text (self->absence, absence);
  show_text (self->reposted, card != NULL ? card->reposted : NULL);
  show_text (self->replying, is_shown && self->timeline != NULL ? card->replying : NULL);
  gtk_widget_set_visible (self->avatar_button, is_shown);
  gtk_widget_set_visible (self->heading, is_shown);
  gtk_widget_set_visible (GTK_WIDGET (self->body), is_shown);
  gtk_widget_set_visible (GTK_WIDGET (self->counts), has_footer);
  gtk_widget_set_visible (self->menu_button, has_footer);
  set_style_class (self, "absent", !is_shown);
  if (is_shown)
    show_note (self, card);
  else
    set_accessible_name (self, absence);
}

void
roost_note_row_refresh (RoostNoteRow *self)
{
  NoteCardOptions options = { roost_library_get_viewer (self->library), self->timeline,
                              self->length, self->is_focus };
  g_autoptr (GError) error = NULL;
  g_autoptr (Snapshot) snapshot = store_snapshot (roost_library_get_store (self->library), &error);
  NoteCard *old = self->own_card;
  self->own_card =
      snapshot != NULL ? note_card_load (snapshot, self->pointer, &options, &error) : NULL;

  g_autofree char *failure = error != NULL ? wording_error (error) : NULL;
  show_card (self, self->own_card, failure);
  g_clear_pointer (&old, note_card_free);
}

static void
read_whole (RoostNoteRow *self)
{
  g_autofree char *route = route_to_reading (self->card->pointer);
  open_route (self, route);
}

static void
on_unfold (RoostNoteRow *self)
{
  if (self->length == NOTE_LENGTH_UNFOLDED || self->card->title != NULL) {
    read_whole (self);
  } else {
    self->length = NOTE_LENGTH_UNFOLDED;
    gtk_widget_grab_focus (GTK_WIDGET (self));
    roost_note_row_refresh (self);
  }
}

static void
on_revealed (RoostNoteRow *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  show_card (self, self->card, NULL);
}

static void
activate (GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *target G_GNUC_UNUSED)
{
  RoostNoteRow *self = ROOST_NOTE_ROW (widget);
  if (self->card == NULL || self->is_focus)
    return;

  g_autofree char *route = self->card->title != NULL ? route_to_reading (self->card->pointer)
                                                     : route_to_pointer (self->card->pointer);
  open_route (self, route);
}

/* Links and buttons claim their own clicks, which so never get here. */
static void
on_released (RoostNoteRow *self, int presses, double x, double y, GtkGesture *gesture)
{
  if (presses > 1 || !gtk_widget_contains (GTK_WIDGET (self), x, y))
    return;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  activate (GTK_WIDGET (self), NULL, NULL);
}

static void
on_avatar_clicked (RoostNoteRow *self)
{
  g_autofree char *route = route_to_person (&self->card->event->pubkey);
  open_route (self, route);
}

static void
fill_menu (GtkMenuButton *button, void *data)
{
  RoostNoteRow *self = data;
  note_menu_fill (button, self->library, self->card);
}

static gboolean
on_age_tooltip (RoostNoteRow *self, int x G_GNUC_UNUSED, int y G_GNUC_UNUSED,
                gboolean by_keyboard G_GNUC_UNUSED, GtkTooltip *tooltip)
{
  g_autofree char *time = wording_date_and_time (self->card->event->created_at);
  gtk_tooltip_set_text (tooltip, time);
  return TRUE;
}

static void
roost_note_row_dispose (GObject *object)
{
  RoostNoteRow *self = ROOST_NOTE_ROW (object);
  unparent_children (self);
  g_clear_pointer (&self->own_card, note_card_free);
  g_clear_pointer (&self->pointer, pointer_free);
  g_clear_pointer (&self->timeline, timeline_unref);
  G_OBJECT_CLASS (roost_note_row_parent_class)->dispose (object);
}

static void
roost_note_row_class_init (RoostNoteRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->dispose = roost_note_row_dispose;
  gtk_widget_class_set_css_name (widget_class, "note");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LIST_ITEM);
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_GRID_LAYOUT);
  gtk_widget_class_install_action (widget_class, "note.open", NULL, activate);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Return, 0, "note.open", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_KP_Enter, 0, "note.open", NULL);

  g_type_ensure (ROOST_TYPE_AVATAR);
  g_type_ensure (ROOST_TYPE_BYLINE);
  g_type_ensure (ROOST_TYPE_NOTE_BODY);
  g_type_ensure (ROOST_TYPE_NOTE_COUNTS);
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE ("notes/note-row.ui"));
  gtk_widget_class_bind_template_child (widget_class, RoostNoteRow, reposted);
  gtk_widget_class_bind_template_child (widget_class, RoostNoteRow, avatar_button);
  gtk_widget_class_bind_template_child (widget_class, RoostNoteRow, avatar);
  gtk_widget_class_bind_template_child (widget_class, RoostNoteRow, heading);
  gtk_widget_class_bind_template_child (widget_class, RoostNoteRow, byline);
  gtk_widget_class_bind_template_child (widget_class, RoostNoteRow, age);
  gtk_widget_class_bind_template_child (widget_class, RoostNoteRow, replying);
  gtk_widget_class_bind_template_child (widget_class, RoostNoteRow, body);
  gtk_widget_class_bind_template_child (widget_class, RoostNoteRow, counts);
  gtk_widget_class_bind_template_child (widget_class, RoostNoteRow, menu_button);
  gtk_widget_class_bind_template_child (widget_class, RoostNoteRow, absence);
  gtk_widget_class_bind_template_callback (widget_class, on_unfold);
  gtk_widget_class_bind_template_callback (widget_class, on_revealed);
  gtk_widget_class_bind_template_callback (widget_class, on_released);
  gtk_widget_class_bind_template_callback (widget_class, on_avatar_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_age_tooltip);
}

static void
roost_note_row_init (RoostNoteRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (self->menu_button), fill_menu, self,
                                         NULL);
}

static RoostNoteRow *
note_row_new (RoostLibrary *library, const Pointer *pointer, NoteLength length)
{
  RoostNoteRow *self = g_object_new (ROOST_TYPE_NOTE_ROW, NULL);
  self->library = library;
  self->pointer = pointer != NULL ? pointer_copy (pointer) : NULL;
  self->length = length;
  return self;
}

GtkWidget *
roost_note_row_new_in_feed (RoostLibrary *library, const EventId *id, Timeline *timeline)
{
  Pointer pointer = pointer_to_event (id);
  RoostNoteRow *self = note_row_new (library, &pointer, NOTE_LENGTH_FOLDED);
  self->timeline = timeline_ref (timeline);
  roost_note_row_refresh (self);
  return GTK_WIDGET (self);
}

GtkWidget *
roost_note_row_new_in_thread (RoostLibrary *library, const Pointer *pointer, bool is_focus)
{
  RoostNoteRow *self =
      note_row_new (library, pointer, is_focus ? NOTE_LENGTH_UNFOLDED : NOTE_LENGTH_FOLDED);
  self->is_focus = is_focus;
  set_style_class (self, "focus", is_focus);
  if (is_focus)
    roost_note_body_set_selectable (self->body);
  roost_note_row_refresh (self);
  return GTK_WIDGET (self);
}

GtkWidget *
roost_note_row_new_quote (RoostLibrary *library)
{
  RoostNoteRow *self = note_row_new (library, NULL, NOTE_LENGTH_QUOTED);
  GtkLayoutManager *grid = gtk_widget_get_layout_manager (GTK_WIDGET (self));
  g_object_set (gtk_layout_manager_get_layout_child (grid, self->avatar_button), "row-span", 1,
                NULL);
  g_object_set (gtk_layout_manager_get_layout_child (grid, GTK_WIDGET (self->body)), "column", 0,
                "column-span", 3, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "quote");
  return GTK_WIDGET (self);
}

void
roost_note_row_show_quote (RoostNoteRow *self, const NoteCard *card)
{
  show_card (self, card, NULL);
}
