/* Bringing the rows of a feed up to date without moving what is being read. Rows are EventPosition
 * arrays in NIP-01 order. */
#pragma once

#include "store/event/event.h"

/* The old rows from @first up to but not including @end are in view. */
typedef struct {
  guint first, end;
  bool from_top; /* what lies above the rows is in view too, so that none may be put in before */
  bool may_go;   /* those that are no longer wanted go all the same: the user asked for it */
} KeptRows;

typedef struct {
  GArray *rows;
  GArray *moves;   /* guint: the new index of each old row, or G_MAXUINT if it is gone */
  guint held_back; /* fresh rows that were left out, as they would have come between kept ones */
} FeedMerge;

/* The result has the rows of @fresh, except that the kept ones stay exactly as they are. */
FeedMerge feed_merge (const GArray *old, const GArray *fresh, KeptRows kept);
void feed_merge_clear (FeedMerge *merge);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FeedMerge, feed_merge_clear)

/* How many of @rows come before @position. */
guint feed_count_before (const GArray *rows, const EventPosition *position);
