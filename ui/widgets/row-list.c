/* Inside, everything is a slot: the header is slot 0, row i is slot i + 1, and the footer is last.
 * Widgets are built on scrolling and in a tick, never during allocation, which may not add any. */
#include "ui/widgets/row-list.h"

#include "ui/model/idioms.h"
#include "ui/widgets/widget-tools.h"

enum {
  COLUMN_WIDTH = 680,
  GUESSED_HEIGHT = 130, /* of a row that has never been built */
  OVERSCAN = 120,
  FEW_LINES = 72,
  BUILD_BUDGET_US = 25000, /* the rows that do not fit in it wait for the next frame */
  SCROLL_QUIET_US = 250000,
};

typedef struct {
  guint slot;
  GtkWidget *widget;
} BuiltRow;

struct _RoostRowList {
  GtkWidget parent_instance;

  GtkAdjustment *adjustment, *unused_adjustment;
  RowFactory factory;
  void *factory_data;
  GtkWidget *header, *footer;
  GtkWidget *last_focused; /* a built row, or NULL */
  GArray *heights;         /* int, for each slot: as last measured, or guessed */
  GArray *built;           /* BuiltRow, ascending */

  guint anchor; /* the slot at the top of the view */
  int offset;   /* of the view's top into it */
  int width, height;
  double value; /* of the adjustment, when it last agreed with the anchor */
  gint64 scrolled_at, build_until;
  guint tick, moved_idle;
  bool steps_by_lines;
};

enum {
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

G_DEFINE_FINAL_TYPE_WITH_CODE (RoostRowList, roost_row_list, GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

static void queue_fill (RoostRowList *self);

static guint
footer_slot (const RoostRowList *self)
{
  return self->heights->len - 1;
}

static int *
known_height (const RoostRowList *self, guint slot)
{
  return &g_array_index (self->heights, int, slot);
}

static BuiltRow *
built_row (const RoostRowList *self, guint index)
{
  return &g_array_index (self->built, BuiltRow, index);
}

/* The widget of @slot. A missing row is built while the budget lasts, and is NULL after that. */
static GtkWidget *
obtain_widget (RoostRowList *self, guint slot)
{
  if (slot == 0 || slot == footer_slot (self))
    return slot == 0 ? self->header : self->footer;

  guint index = 0;
  while (index < self->built->len && built_row (self, index)->slot < slot)
    index++;
  GtkWidget *next = index < self->built->len ? built_row (self, index)->widget : self->footer;
  if (index < self->built->len && built_row (self, index)->slot == slot)
    return next;
  if (g_get_monotonic_time () >= self->build_until) {
    queue_fill (self);
    return NULL;
  }

  BuiltRow row = { slot, self->factory (slot - 1, self->factory_data) };
  gtk_widget_insert_before (row.widget, GTK_WIDGET (self), next);
  g_array_insert_val (self->built, index, row);
  return row.widget;
}

static int
column_width (const RoostRowList *self, GtkWidget *widget)
{
  int least = 0;
  gtk_widget_measure (widget, GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL, NULL);
  return MAX (least, MIN (self->width, COLUMN_WIDTH));
}

static int
measure_slot (RoostRowList *self, guint slot)
{
  GtkWidget *widget = obtain_widget (self, slot);
  if (widget != NULL)
    gtk_widget_measure (widget, GTK_ORIENTATION_VERTICAL, column_width (self, widget), NULL,
                        known_height (self, slot), NULL, NULL);
  return *known_height (self, slot);
}

static int
recall_slot (RoostRowList *self, guint slot)
{
  return *known_height (self, slot);
}

/* Moves the anchor to the slot that its offset points into. The footer is never the anchor, since
 * rows that are added before it must come into view. */
static void
settle_anchor (RoostRowList *self, int (*height_of) (RoostRowList *, guint))
{
  while (self->offset < 0 && self->anchor > 0)
    self->offset += height_of (self, --self->anchor);
  self->offset = MAX (self->offset, 0);
  while (self->anchor + 1 < footer_slot (self) && self->offset >= height_of (self, self->anchor))
    self->offset -= recall_slot (self, self->anchor++);
}

/* Measures all that is in or near the view, and returns the slots that this is. */
static void
cover_view (RoostRowList *self, guint *first, guint *end)
{
  if (ABS (self->offset) > 2 * self->height)
    settle_anchor (self, recall_slot);
  settle_anchor (self, measure_slot);

  int bottom = -self->offset;
  for (*end = self->anchor; *end <= footer_slot (self) && bottom < self->height + OVERSCAN;)
    bottom += measure_slot (self, (*end)++);
  if (bottom < self->height) {
    self->offset -= self->height - bottom;
    settle_anchor (self, measure_slot);
  }

  int top = -self->offset;
  for (*first = self->anchor; *first > 0 && top > -OVERSCAN;)
    top -= measure_slot (self, --*first);
}

static void
drop_row (RoostRowList *self, guint index)
{
  GtkWidget *widget = built_row (self, index)->widget;
  g_array_remove_index (self->built, index);
  if (gtk_widget_get_focus_child (GTK_WIDGET (self)) == widget)
    gtk_root_set_focus (gtk_widget_get_root (widget), GTK_WIDGET (self));
  if (self->last_focused == widget)
    self->last_focused = NULL;
  gtk_widget_unparent (widget);
}

static void
fill (RoostRowList *self)
{
  /* Before the first allocation the window's size is a good guess, and saves an empty frame. */
  if (self->height == 0)
    gtk_window_get_default_size (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))), &self->width,
                                 &self->height);

  guint first, end;
  self->build_until = g_get_monotonic_time () + BUILD_BUDGET_US;
  cover_view (self, &first, &end);
  self->build_until = 0;

  for (guint i = self->built->len; i-- > 0;)
    if (built_row (self, i)->slot < first || built_row (self, i)->slot >= end)
      drop_row (self, i);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static gboolean
on_tick (GtkWidget *widget, GdkFrameClock *clock G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
  RoostRowList *self = ROOST_ROW_LIST (widget);
  self->tick = 0;
  fill (self);
  return G_SOURCE_REMOVE;
}

static void
queue_fill (RoostRowList *self)
{
  if (self->tick == 0)
    self->tick = gtk_widget_add_tick_callback (GTK_WIDGET (self), on_tick, NULL, NULL);
}

static void
on_scrolled (RoostRowList *self)
{
  double value = gtk_adjustment_get_value (self->adjustment);
  int distance = (int) (value - self->value);
  if (distance == 0 || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  self->value += distance;
  self->offset += distance;
  self->scrolled_at = g_get_monotonic_time ();
  if (value <= 0)
    roost_row_list_scroll_to_top (self);
  fill (self);
}

static gboolean
emit_moved (void *data)
{
  RoostRowList *self = data;
  self->moved_idle = 0;
  g_signal_emit_by_name (self, "moved");
  return G_SOURCE_REMOVE;
}

/* The distance from the top of slot @from to the top of slot @to. */
static double
distance_between (RoostRowList *self, guint from, guint to)
{
  gint64 sum = 0;
  for (guint slot = MIN (from, to); slot < MAX (from, to); slot++)
    sum += recall_slot (self, slot);
  return (double) (from < to ? sum : -sum);
}

static void
place (RoostRowList *self, GtkWidget *widget, guint slot)
{
  if (widget == NULL)
    return;

  int width = column_width (self, widget);
  int height = measure_slot (self, slot);
  double top = distance_between (self, self->anchor, slot) - self->offset;
  /* Far-off ends are parked just outside the view. */
  int y = (int) CLAMP (top, -height - 2 * self->height, 2 * self->height);
  if (widget == self->footer)
    height = MAX (height, self->height - y);
  gtk_widget_size_allocate (
      widget, &(GtkAllocation){ MAX (0, (self->width - width) / 2), y, width, height }, -1);
}

static void
roost_row_list_size_allocate (GtkWidget *widget, int width, int height, int baseline G_GNUC_UNUSED)
{
  RoostRowList *self = ROOST_ROW_LIST (widget);
  self->width = width;
  self->height = height;

  guint first, end;
  cover_view (self, &first, &end);
  place (self, self->header, 0);
  for (guint i = 0; i < self->built->len; i++)
    place (self, built_row (self, i)->widget, built_row (self, i)->slot);
  place (self, self->footer, footer_slot (self));

  double total = distance_between (self, 0, self->heights->len);
  self->value = distance_between (self, 0, self->anchor) + self->offset;
  gtk_adjustment_configure (self->adjustment, self->value, 0, MAX (total, self->value + height),
                            height * 0.1, height * 0.9, height);
  if (self->moved_idle == 0)
    self->moved_idle = g_idle_add (emit_moved, self);
}

static void
reveal_slot (RoostRowList *self, guint slot)
{
  double top = distance_between (self, self->anchor, slot) - self->offset;
  int height = recall_slot (self, slot);
  if (top >= 0 && top + height <= self->height)
    return;

  self->anchor = slot;
  self->offset = top < 0 ? 0 : MIN (0, height - self->height);
  queue_fill (self);
}

static guint
slot_of (RoostRowList *self, GtkWidget *child)
{
  for (guint i = 0; i < self->built->len; i++)
    if (built_row (self, i)->widget == child)
      return built_row (self, i)->slot;
  return child == self->header ? 0 : footer_slot (self);
}

/* Tab brings what it reaches into view. A click does not come this way, and moves nothing. */
static gboolean
roost_row_list_focus (GtkWidget *widget, GtkDirectionType direction)
{
  RoostRowList *self = ROOST_ROW_LIST (widget);
  if (direction == GTK_DIR_UP || direction == GTK_DIR_DOWN) {
    roost_row_list_move_focus (self, direction == GTK_DIR_UP ? -1 : 1);
    return TRUE;
  }
  if (!GTK_WIDGET_CLASS (roost_row_list_parent_class)->focus (widget, direction))
    return FALSE;

  GtkWidget *child = gtk_widget_get_focus_child (widget);
  if (child != NULL)
    reveal_slot (self, slot_of (self, child));
  return TRUE;
}

static void
roost_row_list_set_focus_child (GtkWidget *widget, GtkWidget *child)
{
  RoostRowList *self = ROOST_ROW_LIST (widget);
  if (child != NULL)
    self->last_focused = child != self->header && child != self->footer ? child : NULL;
  GTK_WIDGET_CLASS (roost_row_list_parent_class)->set_focus_child (widget, child);
}

static void
roost_row_list_set_property (GObject *object, guint id, const GValue *value,
                             GParamSpec *spec G_GNUC_UNUSED)
{
  RoostRowList *self = ROOST_ROW_LIST (object);
  GtkAdjustment *adjustment = id <= PROP_VADJUSTMENT ? g_value_get_object (value) : NULL;
  if (id == PROP_HADJUSTMENT) {
    g_set_object (&self->unused_adjustment, adjustment);
  } else if (id == PROP_VADJUSTMENT && adjustment != NULL) {
    g_set_object (&self->adjustment, adjustment);
    g_signal_connect_object (adjustment, "value-changed", G_CALLBACK (on_scrolled), self,
                             G_CONNECT_SWAPPED);
  }
}

static void
roost_row_list_get_property (GObject *object, guint id, GValue *value,
                             GParamSpec *spec G_GNUC_UNUSED)
{
  RoostRowList *self = ROOST_ROW_LIST (object);
  if (id <= PROP_VADJUSTMENT)
    g_value_set_object (value, id == PROP_VADJUSTMENT ? self->adjustment : self->unused_adjustment);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
roost_row_list_dispose (GObject *object)
{
  RoostRowList *self = ROOST_ROW_LIST (object);
  g_clear_handle_id (&self->moved_idle, g_source_remove);
  g_clear_object (&self->adjustment);
  g_clear_object (&self->unused_adjustment);
  unparent_children (self);
  g_clear_pointer (&self->heights, g_array_unref);
  g_clear_pointer (&self->built, g_array_unref);
  G_OBJECT_CLASS (roost_row_list_parent_class)->dispose (object);
}

static void
roost_row_list_class_init (RoostRowListClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  object_class->set_property = roost_row_list_set_property;
  object_class->get_property = roost_row_list_get_property;
  object_class->dispose = roost_row_list_dispose;
  widget_class->size_allocate = roost_row_list_size_allocate;
  widget_class->focus = roost_row_list_focus;
  widget_class->set_focus_child = roost_row_list_set_focus_child;

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  declare_signal (ROOST_TYPE_ROW_LIST, "moved");
  gtk_widget_class_set_css_name (widget_class, "rowlist");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LIST);
}

static void
roost_row_list_init (RoostRowList *self)
{
  self->built = g_array_new (FALSE, FALSE, sizeof (BuiltRow));
  self->heights = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (int)), 2);
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
}

void
roost_row_list_set_factory (RoostRowList *self, RowFactory factory, void *data)
{
  self->factory = factory;
  self->factory_data = data;
}

void
roost_row_list_set_header (RoostRowList *self, GtkWidget *header)
{
  self->header = header;
  gtk_widget_insert_after (header, GTK_WIDGET (self), NULL);
}

void
roost_row_list_set_footer (RoostRowList *self, GtkWidget *footer)
{
  self->footer = footer;
  gtk_widget_insert_before (footer, GTK_WIDGET (self), NULL);
}

/* The new slot of the row in @slot, or ROW_GONE. */
static guint
moved_slot (guint slot, guint count, const guint *moves)
{
  guint index = moves != NULL ? moves[slot - 1] : slot - 1;
  return index < count ? index + 1 : ROW_GONE;
}

static void
move_anchor (RoostRowList *self, guint count, const guint *moves)
{
  if (self->anchor == 0)
    return;

  guint slot = self->anchor;
  while (slot < footer_slot (self) && moved_slot (slot, count, moves) == ROW_GONE)
    slot++;
  if (slot != self->anchor)
    self->offset = 0;
  self->anchor = slot < footer_slot (self) ? moved_slot (slot, count, moves) : count;
}

void
roost_row_list_update (RoostRowList *self, guint count, const guint *moves)
{
  move_anchor (self, count, moves);

  guint previous = 0;
  for (guint i = 0; i < self->built->len;) {
    guint slot = moved_slot (built_row (self, i)->slot, count, moves);
    if (slot == ROW_GONE || slot <= previous)
      drop_row (self, i);
    else
      built_row (self, i++)->slot = previous = slot;
  }

  g_autoptr (GArray) old = self->heights;
  self->heights = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (int)), count + 2);
  *known_height (self, 0) = g_array_index (old, int, 0);
  for (guint slot = 1; slot <= count; slot++)
    *known_height (self, slot) = GUESSED_HEIGHT;
  for (guint slot = 1; slot + 1 < old->len; slot++)
    if (moved_slot (slot, count, moves) != ROW_GONE)
      *known_height (self, moved_slot (slot, count, moves)) = g_array_index (old, int, slot);
  queue_fill (self);
}

void
roost_row_list_reset (RoostRowList *self, guint count)
{
  roost_row_list_update (self, 0, NULL);
  roost_row_list_update (self, count, NULL);
  roost_row_list_scroll_to_top (self);
}

RowView
roost_row_list_get_view (RoostRowList *self)
{
  guint slot = self->anchor;
  int bottom = -self->offset;
  while (slot < footer_slot (self) && bottom < self->height)
    bottom += recall_slot (self, slot++);

  guint first = MAX (self->anchor, 1) - 1;
  return (RowView){
    .first = first,
    .end = MAX (first, MAX (slot, 1) - 1),
    .offset = self->anchor > 0 ? self->offset : 0,
    .has_header = self->anchor == 0 && self->header != NULL,
    .has_footer = bottom < self->height,
  };
}

void
roost_row_list_scroll_to (RoostRowList *self, guint index, int offset)
{
  self->anchor = MIN (index + 1, footer_slot (self) - 1);
  self->offset = offset;
  queue_fill (self);
}

void
roost_row_list_scroll_to_top (RoostRowList *self)
{
  self->anchor = 0;
  self->offset = 0;
  queue_fill (self);
}

bool
roost_row_list_is_scrolling (RoostRowList *self)
{
  return g_get_monotonic_time () - self->scrolled_at < SCROLL_QUIET_US;
}

void
roost_row_list_take_focus (RoostRowList *self)
{
  if (self->last_focused == NULL || !gtk_widget_grab_focus (self->last_focused))
    gtk_widget_grab_focus (GTK_WIDGET (self));
}

void
roost_row_list_step_by_lines (RoostRowList *self)
{
  self->steps_by_lines = true;
}

void
roost_row_list_move_focus (RoostRowList *self, int step)
{
  if (self->steps_by_lines) {
    gtk_adjustment_set_value (self->adjustment, self->value + step * FEW_LINES);
    return;
  }

  GtkWidget *child = gtk_widget_get_focus_child (GTK_WIDGET (self));
  guint slot = child != NULL ? slot_of (self, child) + (guint) step : MAX (self->anchor, 1);
  if (slot == 0)
    roost_row_list_scroll_to_top (self);
  if (slot == 0 || slot >= footer_slot (self))
    return;

  self->build_until = G_MAXINT64;
  measure_slot (self, slot);
  gtk_widget_grab_focus (obtain_widget (self, slot));
  self->build_until = 0;
  gtk_window_set_focus_visible (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))), TRUE);
  reveal_slot (self, slot);
}

void
roost_row_list_foreach (RoostRowList *self, RowFunc func, void *data)
{
  for (guint i = 0; i < self->built->len; i++)
    func (built_row (self, i)->widget, built_row (self, i)->slot - 1, data);
}
