#include "ui/widgets/row-layout.h"

enum {
  GUESSED_HEIGHT = 130, /* of a row that has never been measured */
  OVERSCAN = 120,
};

static GArray *
heights_new (guint rows)
{
  return g_array_set_size (g_array_new (FALSE, TRUE, sizeof (int)), rows + 2);
}

void
row_layout_init (RowLayout *layout, SlotMeasure measure, void *data)
{
  *layout = (RowLayout){ .heights = heights_new (0), .measure = measure, .data = data };
}

void
row_layout_clear (RowLayout *layout)
{
  g_clear_pointer (&layout->heights, g_array_unref);
}

static int *
height_of (const RowLayout *layout, guint slot)
{
  return &g_array_index (layout->heights, int, slot);
}

int
row_layout_measure (RowLayout *layout, guint slot)
{
  int height = layout->measure (slot, layout->data);
  if (height >= 0)
    *height_of (layout, slot) = height;
  return *height_of (layout, slot);
}

static int
recall (RowLayout *layout, guint slot)
{
  return *height_of (layout, slot);
}

/* Moves the anchor to the slot that its offset points into. The footer is never the anchor, since
 * rows that are added before it must come into view. */
static void
settle (RowLayout *layout, int (*height) (RowLayout *, guint))
{
  while (layout->offset < 0 && layout->anchor > 0)
    layout->offset += height (layout, --layout->anchor);
  layout->offset = MAX (layout->offset, 0);
  while (layout->anchor + 1 < row_layout_footer (layout) &&
         layout->offset >= height (layout, layout->anchor))
    layout->offset -= recall (layout, layout->anchor++);
}

SlotRange
row_layout_cover (RowLayout *layout)
{
  /* A jump does not measure what it passes over. */
  if (ABS (layout->offset) > 2 * layout->view_height)
    settle (layout, recall);
  settle (layout, row_layout_measure);

  guint end = layout->anchor;
  int bottom = -layout->offset;
  while (end <= row_layout_footer (layout) && bottom < layout->view_height + OVERSCAN)
    bottom += row_layout_measure (layout, end++);
  if (bottom < layout->view_height) {
    layout->offset -= layout->view_height - bottom;
    settle (layout, row_layout_measure);
  }

  guint first = layout->anchor;
  for (int top = -layout->offset; first > 0 && top > -OVERSCAN;)
    top -= row_layout_measure (layout, --first);
  return (SlotRange){ first, end };
}

double
row_layout_top (const RowLayout *layout, guint slot)
{
  gint64 distance = 0;
  for (guint i = MIN (slot, layout->anchor); i < MAX (slot, layout->anchor); i++)
    distance += *height_of (layout, i);
  return (double) (slot < layout->anchor ? -distance : distance) - layout->offset;
}

guint
row_layout_view_end (const RowLayout *layout)
{
  guint slot = layout->anchor;
  for (int top = -layout->offset; slot <= row_layout_footer (layout) && top < layout->view_height;)
    top += *height_of (layout, slot++);
  return slot;
}

void
row_layout_reveal (RowLayout *layout, guint slot)
{
  double top = row_layout_top (layout, slot);
  int height = recall (layout, slot);
  if (top < 0 || top + height > layout->view_height) {
    layout->anchor = slot;
    layout->offset = top < 0 ? 0 : MIN (0, height - layout->view_height);
  }
}

guint
row_layout_moved_slot (guint slot, guint count, const guint *moves)
{
  guint index = moves != NULL ? moves[slot - 1] : slot - 1;
  return index < count ? index + 1 : ROW_GONE;
}

/* Where the anchor's row is gone, the next that stays takes its place. */
static void
move_anchor (RowLayout *layout, guint count, const guint *moves)
{
  for (guint slot = layout->anchor; slot < row_layout_footer (layout); slot++) {
    guint moved = row_layout_moved_slot (slot, count, moves);
    if (moved != ROW_GONE) {
      layout->anchor = moved;
      return;
    }
    layout->offset = 0;
  }
  layout->anchor = MIN (layout->anchor, count);
}

void
row_layout_update (RowLayout *layout, guint count, const guint *moves)
{
  if (layout->anchor > 0)
    move_anchor (layout, count, moves);

  g_autoptr (GArray) old = layout->heights;
  layout->heights = heights_new (count);
  *height_of (layout, 0) = g_array_index (old, int, 0);
  for (guint slot = 1; slot <= count; slot++)
    *height_of (layout, slot) = GUESSED_HEIGHT;
  for (guint slot = 1; slot + 1 < old->len; slot++) {
    guint moved = row_layout_moved_slot (slot, count, moves);
    if (moved != ROW_GONE)
      *height_of (layout, moved) = g_array_index (old, int, slot);
  }
}
