#include "ui/model/feed.h"

#include "ui/model/idioms.h"
#include "ui/model/reading.h"

enum {
  PAGE_ROWS = 60,
  REST_FACTOR = 8, /* a refresh waits this many times as long as the last reading took */
  MIN_REST_MS = 100,
  LONGEST_REST_MS = 5000,
};

typedef enum {
  READ_FIRST,
  READ_MORE,
  READ_AGAIN,
} ReadPurpose;

typedef struct {
  ReadPurpose purpose;
  Timeline *timeline;
  bool has_after, has_through;
  EventPosition after;   /* begin after this */
  EventPosition through; /* the page is counted from here on */
  bool may_drop;

  GArray *rows;
  guint counted;
  gint64 started_at;
} FeedRead;

struct _RoostFeed {
  GObject parent_instance;

  Store *store;
  const FeedDisplay *display;
  void *display_data;
  Timeline *timeline;
  GArray *rows;
  guint held_back;
  bool is_at_end, is_stale, may_drop;
  GError *error;

  GCancellable *reading; /* one at a time */
  guint rest;
};

G_DEFINE_FINAL_TYPE (RoostFeed, roost_feed, G_TYPE_OBJECT)

static bool
collect_row (const Event *event, void *data)
{
  FeedRead *read = data;
  EventPosition position = event_position (event);
  g_array_append_val (read->rows, position);
  read->counted += !read->has_through || event_position_compare (&position, &read->through) > 0;
  return read->counted < PAGE_ROWS;
}

static bool
run_read (void *job, Snapshot *snapshot, GCancellable *cancellable, GError **error)
{
  FeedRead *read = job;
  TimelineRange range = { .older_than = read->has_after ? &read->after : NULL };
  return timeline_read (read->timeline, snapshot, range, cancellable, collect_row, read, error);
}

static void
free_read (void *job)
{
  FeedRead *read = job;
  timeline_unref (read->timeline);
  g_array_unref (read->rows);
  g_free (read);
}

static const EventPosition *
last_of (const GArray *rows, guint end)
{
  return &g_array_index (rows, EventPosition, end - 1);
}

static void
set_rows (RoostFeed *self, GArray *rows, guint held_back)
{
  g_array_ref (rows);
  g_array_unref (self->rows);
  self->rows = rows;
  self->held_back = held_back;
}

/* False if the view has meanwhile moved on past what was read. */
static bool
merge_read (RoostFeed *self, const FeedRead *read)
{
  KeptRows kept;
  if (!self->display->get_view (self->display_data, &kept))
    return false;
  if (read->counted == PAGE_ROWS && kept.end > 0 &&
      event_position_compare (last_of (self->rows, kept.end),
                              last_of (read->rows, read->rows->len)) > 0)
    return false;

  kept.may_go = read->may_drop;
  self->may_drop &= !read->may_drop || read->timeline != self->timeline;
  g_auto (FeedMerge) merge = feed_merge (self->rows, read->rows, kept);
  set_rows (self, merge.rows, merge.held_back);
  self->display->rows_changed (self->display_data, self->rows->len, (guint *) merge.moves->data);
  return true;
}

static void
take_read (RoostFeed *self, const FeedRead *read)
{
  if (read->purpose == READ_FIRST) {
    set_rows (self, read->rows, 0);
    self->is_stale |= read->has_after;
    self->display->rows_replaced (self->display_data, self->rows->len, read->has_after);
  } else if (read->purpose == READ_MORE) {
    g_array_append_vals (self->rows, read->rows->data, read->rows->len);
    self->display->rows_changed (self->display_data, self->rows->len, NULL);
  } else if (!merge_read (self, read)) {
    self->is_stale = true;
    return;
  }
  self->is_at_end = read->counted < PAGE_ROWS;
}

static gboolean
end_rest (void *data)
{
  RoostFeed *self = data;
  self->rest = 0;
  if (self->is_stale)
    roost_feed_refresh (self);
  return G_SOURCE_REMOVE;
}

static void
on_read (void *owner, void *job, const GError *error)
{
  RoostFeed *self = owner;
  const FeedRead *read = job;
  g_clear_object (&self->reading);
  g_clear_error (&self->error);
  if (error != NULL)
    self->error = g_error_copy (error);
  else
    take_read (self, read);

  gint64 rest = (g_get_monotonic_time () - read->started_at) / 1000 * REST_FACTOR;
  if (self->rest == 0)
    self->rest = g_timeout_add (CLAMP (rest, MIN_REST_MS, LONGEST_REST_MS), end_rest, self);
  g_signal_emit_by_name (self, "changed");
}

static void
start_read (RoostFeed *self, FeedRead read)
{
  static const ReadingType type = { run_read, on_read, free_read };
  read.timeline = timeline_ref (self->timeline);
  read.rows = g_array_new (FALSE, FALSE, sizeof (EventPosition));
  read.started_at = g_get_monotonic_time ();
  reading_start (self->store, &type, g_memdup2 (&read, sizeof read),
                 cancel_and_renew (&self->reading), self);
}

static void
roost_feed_finalize (GObject *object)
{
  RoostFeed *self = ROOST_FEED (object);
  cancel_and_clear (&self->reading);
  g_clear_handle_id (&self->rest, g_source_remove);
  g_clear_pointer (&self->timeline, timeline_unref);
  g_clear_error (&self->error);
  g_array_unref (self->rows);
  store_unref (self->store);
  G_OBJECT_CLASS (roost_feed_parent_class)->finalize (object);
}

static void
roost_feed_class_init (RoostFeedClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = roost_feed_finalize;
  declare_signal (ROOST_TYPE_FEED, "changed");
}

static void
roost_feed_init (RoostFeed *self)
{
  self->rows = g_array_new (FALSE, FALSE, sizeof (EventPosition));
}

RoostFeed *
roost_feed_new (Store *store, const FeedDisplay *display, void *data)
{
  RoostFeed *self = g_object_new (ROOST_TYPE_FEED, NULL);
  self->store = store_ref (store);
  self->display = display;
  self->display_data = data;
  return self;
}

static void
set_timeline (RoostFeed *self, Timeline *timeline)
{
  g_clear_pointer (&self->timeline, timeline_unref);
  self->timeline = timeline != NULL ? timeline_ref (timeline) : NULL;
}

/* The place just before @position, since a range leaves out its ends. */
static EventPosition
just_before (EventPosition position)
{
  size_t i = sizeof position.id.bytes;
  while (i > 0 && position.id.bytes[--i]-- == 0)
    continue;
  return position;
}

void
roost_feed_start (RoostFeed *self, Timeline *timeline, const EventPosition *from)
{
  set_timeline (self, timeline);
  g_clear_handle_id (&self->rest, g_source_remove);
  g_clear_error (&self->error);
  self->is_stale = self->may_drop = false;
  self->is_at_end = timeline == NULL;

  if (timeline != NULL) {
    start_read (self,
                (FeedRead){ .purpose = READ_FIRST,
                            .has_after = from != NULL,
                            .after = from != NULL ? just_before (*from) : (EventPosition){ 0 } });
  } else {
    cancel_and_clear (&self->reading);
    set_rows (self, g_array_set_size (self->rows, 0), 0);
    self->display->rows_replaced (self->display_data, 0, false);
  }
  g_signal_emit_by_name (self, "changed");
}

void
roost_feed_replace_timeline (RoostFeed *self, Timeline *timeline)
{
  set_timeline (self, timeline);
  self->is_stale = self->may_drop = true;
}

void
roost_feed_refresh (RoostFeed *self)
{
  self->is_stale = self->timeline != NULL;
  if (!self->is_stale || self->reading != NULL || self->rest != 0)
    return;

  KeptRows kept;
  self->display->get_view (self->display_data, &kept);
  FeedRead read = { .purpose = READ_AGAIN,
                    .has_through = kept.end > 0,
                    .may_drop = self->may_drop };
  if (read.has_through)
    read.through = *last_of (self->rows, kept.end);
  self->is_stale = false;
  start_read (self, read);
}

void
roost_feed_extend (RoostFeed *self)
{
  if (self->reading == NULL && !self->is_at_end && self->error == NULL && self->rows->len > 0)
    start_read (self, (FeedRead){ .purpose = READ_MORE,
                                  .has_after = true,
                                  .after = *last_of (self->rows, self->rows->len) });
}

Timeline *
roost_feed_get_timeline (RoostFeed *self)
{
  return self->timeline;
}

const GArray *
roost_feed_get_rows (RoostFeed *self)
{
  return self->rows;
}

guint
roost_feed_get_held_back (RoostFeed *self)
{
  return self->held_back;
}

bool
roost_feed_is_at_end (RoostFeed *self)
{
  return self->is_at_end;
}

const GError *
roost_feed_get_error (RoostFeed *self)
{
  return self->error;
}
