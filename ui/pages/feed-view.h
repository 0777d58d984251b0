/* A timeline on screen. It reads on as the user scrolls, asks relays for older notes at the end,
 * and counts on a pill the notes that have arrived above. */
#pragma once

#include <adwaita.h>

#include "store/views/timeline.h"
#include "ui/model/library.h"
#include "ui/widgets/placeholder.h"
#include "ui/widgets/row-list.h"

#define ROOST_TYPE_FEED_VIEW (roost_feed_view_get_type ())
G_DECLARE_FINAL_TYPE (RoostFeedView, roost_feed_view, ROOST, FEED_VIEW, AdwBin)

typedef struct {
  /* The timeline for @viewer, or NULL for none. It is asked for again when the viewer changes. */
  Timeline *(*make_timeline) (void *data, Viewer *viewer);

  /* What to say while there are no rows. */
  Notice (*describe_empty) (void *data);

  /* The arguments of `fetch-older`, but for "until". NULL, or a NULL result, asks no relay. */
  json_t *(*describe_older) (void *data);
} FeedSource;

/* @data need live only as long as the view. */
RoostFeedView *roost_feed_view_new (RoostLibrary *library, const FeedSource *source, void *data);

/* Shows what the source now gives. With a @place, which is any name, the reading position is taken
 * from there and kept there; with NULL the feed starts at the top. */
void roost_feed_view_load (RoostFeedView *self, const char *place);

RoostRowList *roost_feed_view_get_list (RoostFeedView *self);

/* For when describe_empty() would now say something else. */
void roost_feed_view_update_notice (RoostFeedView *self);

/* Goes to the top, with all that is new. */
void roost_feed_view_show_newest (RoostFeedView *self);
