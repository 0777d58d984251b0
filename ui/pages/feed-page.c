#include "ui/pages/feed-page.h"

#include <glib/gi18n.h>

#include "store/event/kinds.h"
#include "store/system/unix-time.h"
#include "store/views/follow-sets.h"
#include "ui/model/idioms.h"
#include "ui/pages/feed-view.h"
#include "ui/text/passage.h"

#define REPLIES_KEY "show-replies"

enum {
  TITLE_CHARACTERS = 60,
};

struct _RoostFeedPage {
  RoostPage parent_instance;

  RoostFeedView *view;
  TimelineContent content;
};

G_DEFINE_FINAL_TYPE (RoostFeedPage, roost_feed_page, ROOST_TYPE_PAGE)

static Text
word_of (const Route *route)
{
  return (Text){ route->word->str, route->word->len };
}

static Timeline *
make_timeline (void *data, Viewer *viewer)
{
  RoostFeedPage *self = data;
  const Route *route = roost_page_get_route (data);
  switch (route->type) {
  case ROUTE_MENTIONS:
    return timeline_new_mentions (viewer);
  case ROUTE_BOOKMARKS:
    return timeline_new_bookmarks (viewer);
  case ROUTE_FOLLOW_SET:
    return timeline_new_follow_set (viewer, word_of (route), self->content);
  case ROUTE_HASHTAG:
    return timeline_new_hashtag (viewer, route->word->str);
  default:
    return timeline_new_home (viewer, self->content);
  }
}

static Notice
notice (const char *icon, const char *title, const char *description)
{
  return (Notice){ .icon = icon, .title = title, .description = description };
}

static Notice
describe_empty (void *data)
{
  const Viewer *viewer = roost_library_get_viewer (roost_page_get_library (data));
  switch (roost_page_get_route (data)->type) {
  case ROUTE_MENTIONS:
    return notice ("roost-mention-symbolic", _ ("No Mentions"),
                   viewer_get_account (viewer) != NULL
                       ? _ ("Replies to you and notes that name you appear here.")
                       : _ ("Set your account in the preferences to see who mentions you."));
  case ROUTE_BOOKMARKS:
    return notice ("user-bookmarks-symbolic", _ ("No Bookmarks"),
                   _ ("Bookmark a note from its menu to keep it here for good."));
  case ROUTE_HASHTAG:
    return notice ("roost-reply-symbolic", _ ("No Notes"),
                   _ ("No note with this hashtag was found."));
  default:
    return notice (
        "roost-reply-symbolic", _ ("No Notes Yet"),
        viewer_get_follows (viewer)->count > 0
            ? _ ("The Relays page shows whether the relays can be reached.")
            : _ ("Paste someone’s npub into Search, and follow them from their profile."));
  }
}

/* The account's follow set that the page shows, copied, or NULL. */
static Event *
load_follow_set (RoostPage *page)
{
  RoostLibrary *library = roost_page_get_library (page);
  const Pubkey *account = viewer_get_account (roost_library_get_viewer (library));
  g_autoptr (Snapshot) snapshot = store_snapshot (roost_library_get_store (library), NULL);
  const Event *set = NULL;
  if (account != NULL && snapshot != NULL)
    snapshot_find_address (snapshot, KIND_FOLLOW_SET, account,
                           word_of (roost_page_get_route (page)), &set, NULL);
  return set != NULL ? event_copy (set) : NULL;
}

static json_t *
describe_older (void *data)
{
  const Route *route = roost_page_get_route (data);
  if (route->type == ROUTE_HASHTAG)
    return json_pack ("{s:s}", "hashtag", route->word->str);
  if (route->type == ROUTE_HOME)
    return json_object ();

  g_autoptr (Event) set = load_follow_set (data);
  g_autoptr (KeySet) people = follow_list_people (set);
  json_t *authors = json_array ();
  for (size_t i = 0; i < people->count; i++)
    json_array_append_new (authors, json_string (bytes32_to_hex (&people->items[i]).text));
  return json_pack ("{s:o}", "authors", authors);
}

static char *
title_of_follow_set (RoostPage *page)
{
  g_autoptr (Event) set = load_follow_set (page);
  Text title = word_of (roost_page_get_route (page));
  Hex32 scratch;
  Tag tag;
  TagIter tags = set != NULL ? event_tags (set) : (TagIter){ 0 };
  if (tag_iter_find (&tags, "title", &tag) && tag.value.length > 0)
    title = tag_value_text (tag.value, &scratch);
  return passage_plain_line (title, TITLE_CHARACTERS);
}

static char *
title_of (RoostPage *page)
{
  const Route *route = roost_page_get_route (page);
  switch (route->type) {
  case ROUTE_MENTIONS:
    return g_strdup (_ ("Mentions"));
  case ROUTE_BOOKMARKS:
    return g_strdup (_ ("Bookmarks"));
  case ROUTE_FOLLOW_SET:
    return title_of_follow_set (page);
  case ROUTE_HASHTAG: {
    g_autofree char *word = passage_plain_line (word_of (route), TITLE_CHARACTERS);
    return g_strconcat ("#", word, NULL);
  }
  default:
    return g_strdup (_ ("Home"));
  }
}

static void
load (RoostFeedPage *self)
{
  const Route *route = roost_page_get_route (ROOST_PAGE (self));
  bool is_followed = route->type != ROUTE_HASHTAG && route->type != ROUTE_BOOKMARKS;
  roost_feed_view_load (self->view, is_followed ? route->name : NULL);
}

static void
on_replies_toggled (RoostFeedPage *self, GtkToggleButton *button)
{
  bool shows_replies = gtk_toggle_button_get_active (button);
  self->content = shows_replies ? TIMELINE_NOTES_AND_REPLIES : TIMELINE_NOTES;
  edits_remember (roost_library_get_edits (roost_page_get_library (ROOST_PAGE (self))), REPLIES_KEY,
                  shows_replies);
  load (self);
}

static void
add_replies_toggle (RoostFeedPage *self)
{
  Edits *edits = roost_library_get_edits (roost_page_get_library (ROOST_PAGE (self)));
  bool shows_replies = edits_recall (edits, REPLIES_KEY, 0) != 0;
  self->content = shows_replies ? TIMELINE_NOTES_AND_REPLIES : TIMELINE_NOTES;

  GtkWidget *button = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "tooltip-text", _ ("Show Replies Too"),
                                    "active", shows_replies, "has-frame", FALSE, NULL);
  listen_to (button, "toggled", on_replies_toggled, self);
  roost_page_set_tool (ROOST_PAGE (self), button, _ ("Replies"), "roost-reply-symbolic");
}

/* Nothing keeps a hashtag up to date, so its latest notes are asked for as its page opens. */
static void
fetch_latest (RoostPage *page)
{
  json_t *arguments = describe_older (page);
  json_object_set_new (arguments, "until", json_integer (unix_time_now ()));
  roost_service_call (roost_library_get_service (roost_page_get_library (page)), "fetch-older",
                      arguments, NULL, NULL, NULL);
}

static RoostRowList *
roost_feed_page_open (RoostPage *page)
{
  static const FeedSource with_older = { make_timeline, describe_empty, describe_older };
  static const FeedSource stored_only = { make_timeline, describe_empty, NULL };
  RoostFeedPage *self = ROOST_FEED_PAGE (page);
  RouteType type = roost_page_get_route (page)->type;
  if (type == ROUTE_HOME || type == ROUTE_FOLLOW_SET)
    add_replies_toggle (self);
  else if (type == ROUTE_HASHTAG)
    fetch_latest (page);

  bool has_older = type != ROUTE_MENTIONS && type != ROUTE_BOOKMARKS;
  self->view = roost_feed_view_new (roost_page_get_library (page),
                                    has_older ? &with_older : &stored_only, self);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->view));
  load (self);

  g_autofree char *title = title_of (page);
  roost_page_set_title (page, title);
  return roost_feed_view_get_list (self->view);
}

static void
roost_feed_page_enter (RoostPage *page, bool is_again)
{
  ROOST_PAGE_CLASS (roost_feed_page_parent_class)->enter (page, false);
  if (is_again)
    roost_feed_view_show_newest (ROOST_FEED_PAGE (page)->view);
}

static void
roost_feed_page_class_init (RoostFeedPageClass *klass)
{
  ROOST_PAGE_CLASS (klass)->open = roost_feed_page_open;
  ROOST_PAGE_CLASS (klass)->enter = roost_feed_page_enter;
}

static void
roost_feed_page_init (RoostFeedPage *self G_GNUC_UNUSED)
{
}
