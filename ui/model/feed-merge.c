#include "ui/model/feed-merge.h"

static const EventPosition *
row_at (const GArray *rows, guint index)
{
  return &g_array_index (rows, EventPosition, index);
}

static bool
any_stays (const GArray *old, const GArray *fresh, KeptRows kept)
{
  for (guint i = kept.first; i < kept.end; i++) {
    guint place = feed_count_before (fresh, row_at (old, i));
    if (place < fresh->len && event_position_compare (row_at (fresh, place), row_at (old, i)) == 0)
      return true;
  }
  return false;
}

FeedMerge
feed_merge (const GArray *old, const GArray *fresh, KeptRows kept)
{
  if (kept.may_go && !any_stays (old, fresh, kept))
    kept = (KeptRows){ 0 };

  FeedMerge merge = { g_array_sized_new (FALSE, FALSE, sizeof (EventPosition), fresh->len),
                      g_array_sized_new (FALSE, FALSE, sizeof (guint), old->len), 0 };

  for (guint o = 0, f = 0; o < old->len || f < fresh->len;) {
    int order = o == old->len     ? 1
                : f == fresh->len ? -1
                                  : event_position_compare (row_at (old, o), row_at (fresh, f));
    if (order > 0) {
      bool is_in_view = o < kept.end && (o > kept.first || kept.from_top);
      if (is_in_view)
        merge.held_back++;
      else
        g_array_append_vals (merge.rows, row_at (fresh, f), 1);
      f++;
      continue;
    }

    bool stays = order == 0 || (!kept.may_go && o >= kept.first && o < kept.end);
    guint index = stays ? merge.rows->len : G_MAXUINT;
    g_array_append_val (merge.moves, index);
    if (stays)
      g_array_append_vals (merge.rows, row_at (old, o), 1);
    o++;
    f += order == 0;
  }
  return merge;
}

void
feed_merge_clear (FeedMerge *merge)
{
  g_clear_pointer (&merge->rows, g_array_unref);
  g_clear_pointer (&merge->moves, g_array_unref);
}

guint
feed_count_before (const GArray *rows, const EventPosition *position)
{
  guint low = 0, high = rows->len;
  while (low < high) {
    guint middle = low + (high - low) / 2;
    if (event_position_compare (row_at (rows, middle), position) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}
