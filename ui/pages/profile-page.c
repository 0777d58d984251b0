#include "ui/pages/profile-page.h"

#include <glib/gi18n.h>

#include "ui/model/idioms.h"
#include "ui/model/reading.h"
#include "ui/pages/feed-view.h"
#include "ui/pages/profile-header.h"

struct _RoostProfilePage {
  RoostPage parent_instance;

  RoostFeedView *view;
  RoostProfileHeader *header;
  GCancellable *counting;
};

typedef struct {
  Pubkey person;
  FollowCounts counts;
} Counting;

G_DEFINE_FINAL_TYPE (RoostProfilePage, roost_profile_page, ROOST_TYPE_PAGE)

static const Pubkey *
person_of (void *page)
{
  return &roost_page_get_route (page)->pointer->author;
}

static Timeline *
make_timeline (void *data, Viewer *viewer)
{
  return timeline_new_author (viewer, person_of (data),
                              roost_profile_header_get_content (ROOST_PROFILE_PAGE (data)->header));
}

static Notice
describe_empty (void *data)
{
  bool wants_replies =
      roost_profile_header_get_content (ROOST_PROFILE_PAGE (data)->header) == TIMELINE_REPLIES;
  return (Notice){ .icon = "roost-reply-symbolic",
                   .title = wants_replies ? _ ("No Replies") : _ ("No Notes"),
                   .description =
                       _ ("None is stored on this computer, and no relay has sent any.") };
}

static json_t *
describe_older (void *data)
{
  return json_pack ("{s:[s]}", "authors", bytes32_to_hex (person_of (data)).text);
}

static bool
count_follows (void *job, Snapshot *snapshot, GCancellable *cancellable G_GNUC_UNUSED,
               GError **error)
{
  Counting *counting = job;
  return profile_count_follows (snapshot, &counting->person, &counting->counts, error);
}

static void
on_counted (void *owner, void *job, const GError *error)
{
  RoostProfilePage *self = owner;
  g_clear_object (&self->counting);
  if (error == NULL)
    roost_profile_header_show_counts (self->header, &((Counting *) job)->counts);
}

/* A store that cannot be read is reported by the feed beneath. */
static void
refresh (RoostProfilePage *self)
{
  static const ReadingType type = { count_follows, on_counted, g_free };
  RoostLibrary *library = roost_page_get_library (ROOST_PAGE (self));
  g_autoptr (Snapshot) snapshot = store_snapshot (roost_library_get_store (library), NULL);
  g_autoptr (Profile) person =
      snapshot != NULL ? profile_load (snapshot, person_of (self), NULL) : NULL;
  if (person == NULL)
    return;

  roost_page_set_title (ROOST_PAGE (self), person->label);
  roost_profile_header_show (self->header, library, snapshot, person);
  if (self->counting == NULL)
    reading_start (roost_library_get_store (library), &type,
                   g_memdup2 (&(Counting){ .person = person->pubkey }, sizeof (Counting)),
                   cancel_and_renew (&self->counting), self);
}

static void
load (RoostProfilePage *self)
{
  roost_feed_view_load (self->view, NULL);
}

static void
fetch (RoostPage *page)
{
  roost_service_fetch (roost_library_get_service (roost_page_get_library (page)),
                       roost_page_get_route (page)->pointer, NULL, NULL, NULL);
}

static RoostRowList *
roost_profile_page_open (RoostPage *page)
{
  static const FeedSource source = { make_timeline, describe_empty, describe_older };
  RoostProfilePage *self = ROOST_PROFILE_PAGE (page);
  RoostLibrary *library = roost_page_get_library (page);
  self->header = g_object_new (ROOST_TYPE_PROFILE_HEADER, NULL);
  self->view = roost_feed_view_new (library, &source, self);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->view));

  RoostRowList *list = roost_feed_view_get_list (self->view);
  roost_row_list_set_header (list, GTK_WIDGET (self->header));
  listen_to (self->header, "content-changed", load, self);
  roost_library_keep_fresh (library, GTK_WIDGET (self), G_CALLBACK (refresh));
  listen_to (roost_library_get_service (library), "connected", fetch, page);
  fetch (page);
  load (self);
  return list;
}

static void
roost_profile_page_dispose (GObject *object)
{
  cancel_and_clear (&ROOST_PROFILE_PAGE (object)->counting);
  G_OBJECT_CLASS (roost_profile_page_parent_class)->dispose (object);
}

static void
roost_profile_page_class_init (RoostProfilePageClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = roost_profile_page_dispose;
  ROOST_PAGE_CLASS (klass)->open = roost_profile_page_open;
}

static void
roost_profile_page_init (RoostProfilePage *self G_GNUC_UNUSED)
{
}
