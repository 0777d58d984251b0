/* The rows of a timeline that have been read so far, as positions and nothing else. All reading is
 * off the main thread. The signal "changed" follows each change of the rows or of the state. */
#pragma once

#include "store/views/timeline.h"
#include "ui/model/feed-merge.h"

#define ROOST_TYPE_FEED (roost_feed_get_type ())
G_DECLARE_FINAL_TYPE (RoostFeed, roost_feed, ROOST, FEED, GObject)

/* How a feed works with whatever shows it. */
typedef struct {
  /* Sets @out to the rows in view. False if the rows must not change just now. */
  bool (*get_view) (void *data, KeptRows *out);

  /* As for roost_row_list_update(). */
  void (*rows_changed) (void *data, guint count, const guint *moves);

  /* All rows are new. They begin at the top unless @is_resumed. */
  void (*rows_replaced) (void *data, guint count, bool is_resumed);
} FeedDisplay;

/* @data need live only as long as the feed. */
RoostFeed *roost_feed_new (Store *store, const FeedDisplay *display, void *data);

/* Begins anew with the first page of @timeline, which is NULL for no rows. With @from the page
 * begins there, and the rows above it follow later. */
void roost_feed_start (RoostFeed *self, Timeline *timeline, const EventPosition *from);

/* Goes on with @timeline in place of the present one, of which it is a later version. The next
 * refresh drops the rows that it lacks, even those in view. */
void roost_feed_replace_timeline (RoostFeed *self, Timeline *timeline);

/* Reads again from the top to a page past the view, as soon as it may. */
void roost_feed_refresh (RoostFeed *self);

/* Reads a further page, unless a reading is under way. */
void roost_feed_extend (RoostFeed *self);

Timeline *roost_feed_get_timeline (RoostFeed *self);
const GArray *roost_feed_get_rows (RoostFeed *self);

/* New rows that are not among the rows, as they belong between those in view. */
guint roost_feed_get_held_back (RoostFeed *self);

/* Whether the rows reach to the oldest that is held. */
bool roost_feed_is_at_end (RoostFeed *self);

/* Why the last reading failed, or NULL. */
const GError *roost_feed_get_error (RoostFeed *self);
