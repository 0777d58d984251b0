#include "ui/pages/feed-view.h"

#include <glib/gi18n.h>

#include "store/system/unix-time.h"
#include "ui/model/feed.h"
#include "ui/model/idioms.h"
#include "ui/model/reading-place.h"
#include "ui/notes/note-row.h"
#include "ui/text/wording.h"

enum {
  READ_AHEAD_ROWS = 30,
};

typedef enum {
  OLDER_UNASKED,
  OLDER_ASKING,
  OLDER_ANSWERED,
  OLDER_UNREACHABLE,
} OlderState;

struct _RoostFeedView {
  AdwBin parent_instance;

  RoostRowList *list;
  GtkRevealer *pill;
  AdwButtonContent *pill_content;
  RoostPlaceholder *notice;

  RoostLibrary *library;
  const FeedSource *source;
  void *source_data;
  RoostFeed *feed;
  ReadingPlace *place;
  bool changed_unseen; /* the viewer did, so there is nothing that is being read to keep still */

  OlderState older;
  int64_t older_until; /* what that state is about */
  GCancellable *asking;
};

G_DEFINE_FINAL_TYPE (RoostFeedView, roost_feed_view, ADW_TYPE_BIN)

static const EventPosition *
row_at (RoostFeedView *self, guint index)
{
  return &g_array_index (roost_feed_get_rows (self->feed), EventPosition, index);
}

static guint
row_count (RoostFeedView *self)
{
  return roost_feed_get_rows (self->feed)->len;
}

static GtkWidget *
build_row (guint index, void *data)
{
  RoostFeedView *self = data;
  return roost_note_row_new_in_feed (self->library, &row_at (self, index)->id,
                                     roost_feed_get_timeline (self->feed));
}

static Notice
describe_end (RoostFeedView *self)
{
  RoostService *service = roost_library_get_service (self->library);
  bool is_empty = row_count (self) == 0;
  if (!roost_feed_is_at_end (self->feed))
    return (Notice){ .is_busy = true };
  if (is_empty && self->source->describe_older != NULL &&
      (self->older == OLDER_ASKING || roost_service_get_mode (service) == SERVICE_CATCHING_UP))
    return (Notice){ .is_busy = true,
                     .title = _ ("Fetching Notes"),
                     .description = _ ("They appear here as the relays answer.") };
  if (is_empty)
    return self->source->describe_empty (self->source_data);

  switch (self->older) {
  case OLDER_ASKING:
    return (Notice){ .is_busy = true, .description = _ ("Asking relays for older notes…") };
  case OLDER_ANSWERED:
    return (Notice){ .description = _ ("The relays have no older notes") };
  case OLDER_UNREACHABLE:
    return (Notice){ .description = _ ("No relay could be asked for older notes"),
                     .button = _ ("Try Again") };
  default:
    return (Notice){ 0 };
  }
}

void
roost_feed_view_update_notice (RoostFeedView *self)
{
  const GError *error = roost_feed_get_error (self->feed);
  Notice notice = describe_end (self);
  /* A spinner out of sight would still keep the screen redrawing. */
  notice.is_busy &= roost_row_list_get_view (self->list).has_footer;
  if (error != NULL)
    roost_placeholder_show_error (self->notice, error);
  else
    roost_placeholder_show (self->notice, notice);
}

static void
on_older_fetched (json_t *result, const GError *error G_GNUC_UNUSED, void *data)
{
  RoostFeedView *self = data;
  bool is_answered = json_integer_value (json_object_get (result, "answered")) > 0;
  self->older = is_answered ? OLDER_ANSWERED : OLDER_UNREACHABLE;
  roost_feed_view_update_notice (self);
}

static void
ask_for_older (RoostFeedView *self)
{
  int64_t until = row_count (self) > 0 ? row_at (self, row_count (self) - 1)->created_at : 0;
  if (self->source->describe_older == NULL ||
      (self->older != OLDER_UNASKED && until == self->older_until))
    return;
  json_t *arguments = self->source->describe_older (self->source_data);
  if (arguments == NULL)
    return;

  self->older = OLDER_ASKING;
  self->older_until = until;
  json_object_set_new (arguments, "until", json_integer (until > 0 ? until : unix_time_now ()));
  roost_service_call (roost_library_get_service (self->library), "fetch-older", arguments,
                      cancel_and_renew (&self->asking), on_older_fetched, self);
}

static void
update_pill (RoostFeedView *self)
{
  const EventPosition *seen = reading_place_get_newest_seen (self->place);
  guint count = roost_feed_get_held_back (self->feed) +
                (seen != NULL ? feed_count_before (roost_feed_get_rows (self->feed), seen) : 0);
  gtk_revealer_set_reveal_child (self->pill, count > 0);
  if (count > 0) {
    g_autofree char *number = wording_count (count);
    g_autofree char *label = g_strdup_printf (ngettext ("%s new", "%s new", count), number);
    adw_button_content_set_label (self->pill_content, label);
  }
}

/* After each move of the view and each change of the feed. */
static void
follow_view (RoostFeedView *self)
{
  RowView view = roost_row_list_get_view (self->list);
  if (view.first < view.end)
    reading_place_move (self->place, row_at (self, view.first));
  if (view.end + READ_AHEAD_ROWS > row_count (self))
    roost_feed_extend (self->feed);
  if (view.has_footer && roost_feed_is_at_end (self->feed) &&
      roost_feed_get_timeline (self->feed) != NULL)
    ask_for_older (self);
  update_pill (self);
  roost_feed_view_update_notice (self);
}

static void
ask_again (RoostFeedView *self)
{
  if (self->older == OLDER_UNREACHABLE) {
    self->older = OLDER_UNASKED;
    follow_view (self);
  }
}

static bool
get_view (void *data, KeptRows *out)
{
  RoostFeedView *self = data;
  RowView view = roost_row_list_get_view (self->list);
  /* Rows that do not fill the view would be pushed down by any put in above them. */
  *out = (KeptRows){ view.first, view.end, view.has_header || (view.has_footer && view.first == 0),
                     false };
  if (self->changed_unseen)
    *out = (KeptRows){ .first = view.end, .end = view.end };
  return !roost_row_list_is_scrolling (self->list);
}

static void
on_rows_changed (void *data, guint count, const guint *moves)
{
  RoostFeedView *self = data;
  self->changed_unseen &= moves == NULL;
  roost_row_list_update (self->list, count, moves);
}

static void
on_rows_replaced (void *data, guint count, bool is_resumed)
{
  RoostFeedView *self = data;
  roost_row_list_reset (self->list, count);
  if (is_resumed)
    roost_row_list_scroll_to (self->list, 0, 0);
  else if (count > 0)
    reading_place_restart (self->place, row_at (self, 0));
}

static void
refresh_row (GtkWidget *row, guint index G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
  roost_note_row_refresh (ROOST_NOTE_ROW (row));
}

static void
refresh (RoostFeedView *self)
{
  roost_row_list_foreach (self->list, refresh_row, NULL);
  roost_feed_refresh (self->feed);
}

static void
on_viewer_changed (RoostFeedView *self)
{
  g_autoptr (Timeline) timeline =
      self->source->make_timeline (self->source_data, roost_library_get_viewer (self->library));
  self->changed_unseen = !gtk_widget_get_mapped (GTK_WIDGET (self)) && row_count (self) > 0;
  if (timeline != NULL)
    roost_feed_replace_timeline (self->feed, timeline);
}

static void
start (RoostFeedView *self, const EventPosition *from)
{
  g_autoptr (Timeline) timeline =
      self->source->make_timeline (self->source_data, roost_library_get_viewer (self->library));
  roost_feed_start (self->feed, timeline, from);
}

void
roost_feed_view_show_newest (RoostFeedView *self)
{
  start (self, NULL);
}

static void
roost_feed_view_dispose (GObject *object)
{
  RoostFeedView *self = ROOST_FEED_VIEW (object);
  cancel_and_clear (&self->asking);
  g_clear_pointer (&self->place, reading_place_free);
  g_clear_object (&self->feed);
  G_OBJECT_CLASS (roost_feed_view_parent_class)->dispose (object);
}

static void
roost_feed_view_class_init (RoostFeedViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  G_OBJECT_CLASS (klass)->dispose = roost_feed_view_dispose;
  g_type_ensure (ROOST_TYPE_ROW_LIST);
  gtk_widget_class_set_template_from_resource (widget_class, RESOURCE ("pages/feed-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, RoostFeedView, list);
  gtk_widget_class_bind_template_child (widget_class, RoostFeedView, pill);
  gtk_widget_class_bind_template_child (widget_class, RoostFeedView, pill_content);
  gtk_widget_class_bind_template_callback (widget_class, follow_view);
  gtk_widget_class_bind_template_callback (widget_class, roost_feed_view_show_newest);
}

static void
roost_feed_view_init (RoostFeedView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->notice = g_object_new (ROOST_TYPE_PLACEHOLDER, NULL);
  listen_to (self->notice, "clicked", ask_again, self);
  roost_row_list_set_footer (self->list, GTK_WIDGET (self->notice));
  roost_row_list_set_factory (self->list, build_row, self);
}

RoostFeedView *
roost_feed_view_new (RoostLibrary *library, const FeedSource *source, void *data)
{
  static const FeedDisplay display = { get_view, on_rows_changed, on_rows_replaced };
  RoostFeedView *self = g_object_new (ROOST_TYPE_FEED_VIEW, NULL);
  self->library = library;
  self->source = source;
  self->source_data = data;
  self->feed = roost_feed_new (roost_library_get_store (library), &display, self);

  RoostService *service = roost_library_get_service (library);
  listen_to (self->feed, "changed", follow_view, self);
  listen_to (library, "viewer-changed", on_viewer_changed, self);
  listen_to (service, "status", roost_feed_view_update_notice, self);
  listen_to (service, "connected", ask_again, self);
  roost_library_keep_fresh (library, GTK_WIDGET (self), G_CALLBACK (refresh));
  return self;
}

void
roost_feed_view_load (RoostFeedView *self, const char *place)
{
  /* Old rows must not be taken for positions in another place. Without one they stay until the new
   * ones are there, so that a search does not flicker at each letter. */
  if (place != NULL && self->place != NULL)
    roost_feed_start (self->feed, NULL, NULL);

  cancel_and_clear (&self->asking);
  self->older = OLDER_UNASKED;
  g_clear_pointer (&self->place, reading_place_free);
  self->place = reading_place_new (self->library, place);
  start (self, reading_place_get_position (self->place));
}

RoostRowList *
roost_feed_view_get_list (RoostFeedView *self)
{
  return self->list;
}
