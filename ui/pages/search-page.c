#include "ui/pages/search-page.h"

#include <glib/gi18n.h>

#include "store/filter/search-terms.h"
#include "store/views/people.h"
#include "ui/model/idioms.h"
#include "ui/model/reading.h"
#include "ui/notes/person-row.h"
#include "ui/pages/feed-view.h"
#include "ui/text/wording.h"
#include "ui/widgets/widget-tools.h"

enum {
  PEOPLE_SHOWN = 4,
};

typedef struct {
  Viewer *viewer;
  char *words;
  GPtrArray *people;
} PeopleSearch;

struct _RoostSearchPage {
  RoostPage parent_instance;

  GtkEditable *entry;
  AdwBin *results;
  GtkListBox *people;
  RoostFeedView *view;
  SearchTerms *terms; /* NULL while there is nothing to look for */
  char *problem;      /* with what was typed, or NULL */
  GCancellable *searching;
};

G_DEFINE_FINAL_TYPE (RoostSearchPage, roost_search_page, ROOST_TYPE_PAGE)

static Timeline *
make_timeline (void *data, Viewer *viewer)
{
  const SearchTerms *terms = ROOST_SEARCH_PAGE (data)->terms;
  return terms != NULL ? timeline_new_search (viewer, search_terms_get_text (terms), NULL) : NULL;
}

static Notice
describe_empty (void *data)
{
  RoostSearchPage *self = data;
  if (self->problem != NULL)
    return (Notice){ .icon = "dialog-warning-symbolic",
                     .title = _ ("Cannot Search for That"),
                     .description = self->problem };
  if (self->terms == NULL)
    return (Notice){ .icon = "system-search-symbolic",
                     .title = _ ("Search Notes and People"),
                     .description =
                         _ ("Type words, \"a phrase\", -exclusions or from:npub…, or paste "
                            "a Nostr link to open it.") };
  if (gtk_widget_get_visible (GTK_WIDGET (self->people)))
    return (Notice){ .description = _ ("No notes match") };
  return (Notice){ .icon = "system-search-symbolic",
                   .title = _ ("No Results"),
                   .description = _ ("Search covers what is stored on this computer.") };
}

static void
show_people (RoostSearchPage *self, const GPtrArray *people)
{
  clear_list_box (self->people);
  for (guint i = 0; people != NULL && i < people->len; i++)
    gtk_list_box_append (self->people, person_row_new (roost_page_get_library (ROOST_PAGE (self)),
                                                       people->pdata[i], self->terms));
  gtk_widget_set_visible (GTK_WIDGET (self->people), people != NULL && people->len > 0);
  roost_feed_view_update_notice (self->view);
}

static bool
run_people_search (void *job, Snapshot *snapshot, GCancellable *cancellable, GError **error)
{
  PeopleSearch *search = job;
  search->people =
      people_search (search->viewer, snapshot, search->words, PEOPLE_SHOWN, cancellable, error);
  return search->people != NULL;
}

/* A store that cannot be read is reported by the search for notes. */
static void
on_people_found (void *owner, void *job, const GError *error G_GNUC_UNUSED)
{
  show_people (owner, ((PeopleSearch *) job)->people);
}

static void
free_people_search (void *job)
{
  PeopleSearch *search = job;
  g_clear_pointer (&search->people, g_ptr_array_unref);
  viewer_unref (search->viewer);
  g_free (search->words);
  g_free (search);
}

static void
search_people (RoostSearchPage *self)
{
  static const ReadingType type = { run_people_search, on_people_found, free_people_search };
  cancel_and_clear (&self->searching);
  if (self->terms == NULL) {
    show_people (self, NULL);
    return;
  }

  RoostLibrary *library = roost_page_get_library (ROOST_PAGE (self));
  PeopleSearch search = { viewer_ref (roost_library_get_viewer (library)),
                          g_strdup (search_terms_get_text (self->terms)), NULL };
  reading_start (roost_library_get_store (library), &type, g_memdup2 (&search, sizeof search),
                 cancel_and_renew (&self->searching), self);
}

static void
set_words (RoostSearchPage *self, const char *words)
{
  g_autoptr (GError) error = NULL;
  g_clear_pointer (&self->terms, search_terms_unref);
  g_clear_pointer (&self->problem, g_free);
  if (reference_holds_secret (words))
    self->problem =
        g_strdup (_ ("That is a secret key. Roost never needs it: keep it to yourself."));
  else if ((self->terms = search_terms_parse (words, &error)) == NULL)
    self->problem = wording_error (error);
  else if (search_terms_is_empty (self->terms))
    g_clear_pointer (&self->terms, search_terms_unref);
}

static void
on_search_changed (RoostSearchPage *self)
{
  g_autofree char *words = g_strstrip (g_strdup (gtk_editable_get_text (self->entry)));
  g_autoptr (Reference) reference = reference_decode (text_of (words), NULL);
  if (reference != NULL) {
    gtk_editable_set_text (self->entry, "");
    open_route (self, words);
    return;
  }

  set_words (self, words);
  roost_feed_view_load (self->view, NULL);
  search_people (self);
}

/* Enter on a lone hashtag goes to its page, which also asks the relays. */
static void
on_activate (RoostSearchPage *self)
{
  const char *words = gtk_editable_get_text (self->entry);
  g_autofree char *route = words[0] == '#' && words[1] != '\0' && strchr (words, ' ') == NULL
                               ? route_to_hashtag (text_of (words + 1))
                               : NULL;
  if (route != NULL)
    open_route (self, route);
  else
    roost_row_list_move_focus (roost_feed_view_get_list (self->view), 1);
}

static RoostRowList *
roost_search_page_open (RoostPage *page)
{
  static const FeedSource source = { make_timeline, describe_empty, NULL };
  RoostSearchPage *self = ROOST_SEARCH_PAGE (page);
  self->view = roost_feed_view_new (roost_page_get_library (page), &source, self);
  adw_bin_set_child (self->results, GTK_WIDGET (self->view));

  RoostRowList *list = roost_feed_view_get_list (self->view);
  roost_row_list_set_header (list, GTK_WIDGET (self->people));
  roost_page_set_title (page, _ ("Search"));
  roost_feed_view_load (self->view, NULL);
  return list;
}

static void
roost_search_page_enter (RoostPage *page, bool is_again G_GNUC_UNUSED)
{
  gtk_widget_grab_focus (GTK_WIDGET (ROOST_SEARCH_PAGE (page)->entry));
}

static void
roost_search_page_dispose (GObject *object)
{
  RoostSearchPage *self = ROOST_SEARCH_PAGE (object);
  cancel_and_clear (&self->searching);
  g_clear_pointer (&self->terms, search_terms_unref);
  g_clear_pointer (&self->problem, g_free);
  G_OBJECT_CLASS (roost_search_page_parent_class)->dispose (object);
}

static void
roost_search_page_class_init (RoostSearchPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->dispose = roost_search_page_dispose;
  ROOST_PAGE_CLASS (klass)->open = roost_search_page_open;
  ROOST_PAGE_CLASS (klass)->enter = roost_search_page_enter;
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE ("pages/search-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, RoostSearchPage, entry);
  gtk_widget_class_bind_template_child (widget_class, RoostSearchPage, results);
  gtk_widget_class_bind_template_child (widget_class, RoostSearchPage, people);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
}

static void
roost_search_page_init (RoostSearchPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
