#include "ui/pages/reading-page.h"

#include <glib/gi18n.h>

#include "store/event/kinds.h"
#include "store/views/note.h"
#include "ui/media/picture.h"
#include "ui/model/idioms.h"
#include "ui/model/reading.h"
#include "ui/text/markdown.h"
#include "ui/text/prose.h"
#include "ui/text/wording.h"
#include "ui/widgets/passage-label.h"
#include "ui/widgets/placeholder.h"
#include "ui/widgets/widget-tools.h"

enum {
  INDENT = 26,
  TITLE_CHARACTERS = 160,
};

static const PassageLimits LIMITS = { 1200, 40, false };

static const char *const STYLE_CLASSES[] = {
  [PASSAGE_BODY] = "body-text",  [PASSAGE_TITLE] = "title-1",      [PASSAGE_CREDIT] = "credit",
  [PASSAGE_HEADING] = "title-2", [PASSAGE_SUBHEADING] = "title-4", [PASSAGE_QUOTE] = "quotation",
  [PASSAGE_CODE] = "code",
};

typedef struct {
  Pointer *pointer;
  GPtrArray *passages; /* NULL if the event is not held */
  Pointer found;
  bool is_article;
  char *warning;
} Typesetting;

struct _RoostReadingPage {
  RoostPage parent_instance;

  RoostPlaceholder *notice;
  GPtrArray *passages;
  Pubkey author;
  bool is_fetching;
  GCancellable *reading, *fetching;
};

G_DEFINE_FINAL_TYPE (RoostReadingPage, roost_reading_page, ROOST_TYPE_PAGE)

static void
write_opening (PassageWriter *writer, Snapshot *snapshot, const Event *event)
{
  Article article = note_article (event);
  g_autofree char *image = g_strndup (article.image.data, article.image.length);
  if (image != NULL && route_is_web (image))
    passage_writer_append_block (writer, PASSAGE_IMAGE, article.image);

  g_autofree char *title = passage_plain_line (article.title, TITLE_CHARACTERS);
  passage_writer_begin (writer, PASSAGE_TITLE, 0);
  passage_writer_append (writer, text_of (title), NULL);

  g_autofree char *name = prose_name (snapshot, &event->pubkey);
  g_autofree char *route = route_to_person (&event->pubkey);
  g_autofree char *date = wording_date (article.published_at);
  passage_writer_begin (writer, PASSAGE_CREDIT, 0);
  passage_writer_append (writer, text_of (name), route);
  passage_writer_append (writer, text_of (" · "), NULL);
  passage_writer_append (writer, text_of (date), NULL);
  passage_writer_begin (writer, PASSAGE_BODY, 0);
}

static bool
typeset (void *job, Snapshot *snapshot, GCancellable *cancellable G_GNUC_UNUSED, GError **error)
{
  Typesetting *setting = job;
  const Event *event;
  if (!note_find (snapshot, setting->pointer, &event, error))
    return false;
  if (event == NULL)
    return true;

  g_autoptr (PassageWriter) writer = passage_writer_new (LIMITS);
  setting->is_article = event->kind == KIND_ARTICLE;
  write_opening (writer, snapshot, event);
  if (setting->is_article)
    markdown_append (writer, snapshot, event_content (event));
  else
    prose_append (writer, snapshot, event_content (event), event);

  Text reason;
  if (note_content_warning (event, &reason))
    setting->warning = passage_plain_line (reason, TITLE_CHARACTERS);
  setting->passages = passage_writer_finish (writer);
  setting->found =
      (Pointer){ POINTER_EVENT, .has_author = true, .id = event->id, .author = event->pubkey };
  return true;
}

static void
free_typesetting (void *job)
{
  Typesetting *setting = job;
  g_clear_pointer (&setting->passages, g_ptr_array_unref);
  pointer_free (setting->pointer);
  g_free (setting->warning);
  g_free (setting);
}

static void
show_passages (RoostReadingPage *self)
{
  roost_row_list_reset (roost_page_get_list (ROOST_PAGE (self)), self->passages->len);
  roost_placeholder_show (self->notice, (Notice){ 0 });
}

static void
show_found (RoostReadingPage *self, const Typesetting *setting)
{
  GtkActionable *comments = GTK_ACTIONABLE (roost_page_get_tool (ROOST_PAGE (self)));
  g_autofree char *thread = route_to_pointer (&setting->found);
  gtk_actionable_set_action_target (comments, "s", thread);
  gtk_actionable_set_action_name (comments, "win.open");
  gtk_widget_set_visible (GTK_WIDGET (comments), TRUE);
  roost_page_set_title (ROOST_PAGE (self), setting->is_article ? _ ("Article") : _ ("Note"));

  self->passages = g_ptr_array_ref (setting->passages);
  self->author = setting->found.author;
  if (setting->warning == NULL)
    show_passages (self);
  else
    roost_placeholder_show (self->notice, (Notice){ .icon = "view-conceal-symbolic",
                                                    .title = _ ("Content Warning"),
                                                    .description = setting->warning,
                                                    .button = _ ("Show") });
}

static void
on_typeset (void *owner, void *job, const GError *error)
{
  RoostReadingPage *self = owner;
  const Typesetting *setting = job;
  if (error != NULL)
    roost_placeholder_show_error (self->notice, error);
  else if (setting->passages != NULL)
    show_found (self, setting);
  else if (self->is_fetching)
    roost_placeholder_show (self->notice,
                            (Notice){ .is_busy = true, .title = _ ("Asking Relays") });
  else
    roost_placeholder_show (
        self->notice,
        (Notice){ .icon = "x-office-document-symbolic",
                  .title = _ ("Not Found"),
                  .description = _ ("It was deleted, or no relay that could be reached has it."),
                  .button = _ ("Try Again") });
}

/* Once it is there, the text stays as it is, whatever arrives. */
static void
refresh (RoostReadingPage *self)
{
  static const ReadingType type = { typeset, on_typeset, free_typesetting };
  if (self->passages != NULL)
    return;

  Typesetting setting = { .pointer =
                              pointer_copy (roost_page_get_route (ROOST_PAGE (self))->pointer) };
  reading_start (roost_library_get_store (roost_page_get_library (ROOST_PAGE (self))), &type,
                 g_memdup2 (&setting, sizeof setting), cancel_and_renew (&self->reading), self);
}

static void
on_fetched (json_t *result G_GNUC_UNUSED, const GError *error G_GNUC_UNUSED, void *data)
{
  ROOST_READING_PAGE (data)->is_fetching = false;
  refresh (data);
}

static void
fetch (RoostReadingPage *self)
{
  RoostPage *page = ROOST_PAGE (self);
  self->is_fetching = true;
  roost_service_fetch (roost_library_get_service (roost_page_get_library (page)),
                       roost_page_get_route (page)->pointer, cancel_and_renew (&self->fetching),
                       on_fetched, self);
  refresh (self);
}

/* The button lifts a content warning, or else tries again. */
static void
on_notice_clicked (RoostReadingPage *self)
{
  (self->passages != NULL ? show_passages : fetch) (self);
}

/* The marker hangs in the last step of the indent, so that wrapped lines stay clear of it. */
static GtkWidget *
list_item_new (const Passage *passage, GtkWidget *text)
{
  GtkWidget *marker = g_object_new (GTK_TYPE_LABEL, "label", passage->marker, "width-request",
                                    INDENT, "valign", GTK_ALIGN_START, NULL);
  gtk_widget_add_css_class (marker, STYLE_CLASSES[PASSAGE_BODY]);
  gtk_widget_set_hexpand (text, TRUE);

  GtkGrid *item =
      g_object_new (GTK_TYPE_GRID, "margin-start", (passage->indent - 1) * INDENT, NULL);
  gtk_grid_attach (item, marker, 0, 0, 1, 1);
  gtk_grid_attach (item, text, 1, 0, 1, 1);
  return GTK_WIDGET (item);
}

static GtkWidget *
build_row (guint index, void *data)
{
  RoostReadingPage *self = data;
  RoostLibrary *library = roost_page_get_library (data);
  const Passage *passage = self->passages->pdata[index];
  if (passage->role == PASSAGE_RULE)
    return gtk_separator_new (GTK_ORIENTATION_HORIZONTAL);
  if (passage->role == PASSAGE_IMAGE)
    return roost_picture_new (library, passage->image, &self->author, 0, "");

  RoostPassageLabel *label = g_object_new (ROOST_TYPE_PASSAGE_LABEL, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (label), STYLE_CLASSES[passage->role]);
  roost_passage_label_set_selectable (label);
  roost_passage_label_show (label, library, passage, &self->author, NULL);
  if (passage->marker != NULL)
    return list_item_new (passage, GTK_WIDGET (label));
  gtk_widget_set_margin_start (GTK_WIDGET (label), (int) passage->indent * INDENT);
  return GTK_WIDGET (label);
}

static RoostRowList *
roost_reading_page_open (RoostPage *page)
{
  RoostReadingPage *self = ROOST_READING_PAGE (page);
  RoostLibrary *library = roost_page_get_library (page);
  RoostRowList *list = roost_page_add_list (page, build_row);
  roost_row_list_step_by_lines (list);
  self->notice = g_object_new (ROOST_TYPE_PLACEHOLDER, NULL);
  roost_row_list_set_footer (list, GTK_WIDGET (self->notice));
  listen_to (self->notice, "clicked", on_notice_clicked, self);
  gtk_widget_add_css_class (GTK_WIDGET (self), "reading");
  roost_page_set_title (page, _ ("Article"));
  GtkWidget *comments = g_object_new (GTK_TYPE_BUTTON, "tooltip-text", _ ("Show the Comments"),
                                      "has-frame", FALSE, "visible", FALSE, NULL);
  roost_page_set_tool (page, comments, _ ("Comments"), "roost-reply-symbolic");

  listen_to (roost_library_get_service (library), "connected", fetch, self);
  roost_library_keep_fresh (library, GTK_WIDGET (self), G_CALLBACK (refresh));
  fetch (self);
  return list;
}

static void
roost_reading_page_dispose (GObject *object)
{
  RoostReadingPage *self = ROOST_READING_PAGE (object);
  cancel_and_clear (&self->reading);
  cancel_and_clear (&self->fetching);
  g_clear_pointer (&self->passages, g_ptr_array_unref);
  G_OBJECT_CLASS (roost_reading_page_parent_class)->dispose (object);
}

static void
roost_reading_page_class_init (RoostReadingPageClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = roost_reading_page_dispose;
  ROOST_PAGE_CLASS (klass)->open = roost_reading_page_open;
}

static void
roost_reading_page_init (RoostReadingPage *self G_GNUC_UNUSED)
{
}
