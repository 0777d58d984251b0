/* The geometry of a row list, with no widgets in it.
 *
 * Everything is a slot: the header is slot 0, row i is slot i + 1, and the footer is last. The view
 * is tied to one slot, the anchor, so heights that change above it move nothing on screen. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define ROW_GONE G_MAXUINT

/* The true height of @slot, or -1 if that cannot be had just now. */
typedef int (*SlotMeasure) (guint slot, void *data);

typedef struct {
  GArray *heights; /* int, for each slot: as last measured, or guessed */
  guint anchor;    /* the slot at the top of the view */
  int offset;      /* of the view's top into it; to scroll, change this and cover the view */
  int view_height;
  SlotMeasure measure;
  void *data;
} RowLayout;

typedef struct {
  guint first, end;
} SlotRange;

void row_layout_init (RowLayout *layout, SlotMeasure measure, void *data);
void row_layout_clear (RowLayout *layout);

static inline guint
row_layout_footer (const RowLayout *layout)
{
  return layout->heights->len - 1;
}

/* Measures @slot if it can, and returns its height. */
int row_layout_measure (RowLayout *layout, guint slot);

/* Measures all that is in or near the view, keeps the view within the rows, and returns the slots
 * that it measured. */
SlotRange row_layout_cover (RowLayout *layout);

/* How far the top of @slot, which may be one past the footer, is below the top of the view. */
double row_layout_top (const RowLayout *layout, guint slot);

/* The first slot that begins beneath the view, or one past the footer. */
guint row_layout_view_end (const RowLayout *layout);

/* Scrolls as little as it takes to show @slot, or its top if it is taller than the view. */
void row_layout_reveal (RowLayout *layout, guint slot);

/* There are now @count rows. @moves holds the new index of each old row, or ROW_GONE; NULL means
 * that the old rows kept theirs. */
void row_layout_update (RowLayout *layout, guint count, const guint *moves);

/* Where that update takes the row in @slot: a slot, or ROW_GONE. */
guint row_layout_moved_slot (guint slot, guint count, const guint *moves);
