/* Allocation only measures and places the rows. It builds none, emits no signal and leaves the
 * adjustment alone: those wait for a tick or an idle.
 *
 * Each of them makes some widget ask for a new allocation. GTK marks that widget's ancestors, and
 * then unmarks the ones that it is in the middle of allocating. The others are never reached again,
 * and are drawn as nothing, with the warning "without a current allocation". */
#include "ui/widgets/row-list.h"

#include "ui/model/idioms.h"
#include "ui/widgets/widget-tools.h"

enum {
  COLUMN_WIDTH = 680,
  FEW_LINES = 72,
  SCROLLBAR_SLACK = 64,
  BUILD_BUDGET_US = 25000, /* the rows that do not fit in it wait for the next frame */
  SCROLL_QUIET_US = 250000,
};

typedef struct {
  guint slot;
  GtkWidget *widget;
} BuiltRow;

/* What the scrollbar shows, in pixels. */
typedef struct {
  double top, total, page;
} Extent;

struct _RoostRowList {
  GtkWidget parent_instance;

  GtkAdjustment *adjustment, *unused_adjustment;
  RowFactory factory;
  void *factory_data;
  GtkWidget *header, *footer;
  GtkWidget *last_focused; /* a built row, or NULL */
  GArray *built;           /* BuiltRow, ascending */

  RowLayout layout;
  int width;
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

static BuiltRow *
built_row (const RoostRowList *self, guint index)
{
  return &g_array_index (self->built, BuiltRow, index);
}

/* The widget of @slot. A missing row is built while the budget lasts, and is NULL after that. */
static GtkWidget *
obtain_widget (RoostRowList *self, guint slot)
{
  if (slot == 0 || slot == row_layout_footer (&self->layout))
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
measure_slot (guint slot, void *data)
{
  GtkWidget *widget = obtain_widget (data, slot);
  int height = -1;
  if (widget != NULL)
    gtk_widget_measure (widget, GTK_ORIENTATION_VERTICAL, column_width (data, widget), NULL,
                        &height, NULL, NULL);
  return height;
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
  if (self->layout.view_height == 0)
    gtk_window_get_default_size (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))), &self->width,
                                 &self->layout.view_height);

  self->build_until = g_get_monotonic_time () + BUILD_BUDGET_US;
  SlotRange near = row_layout_cover (&self->layout);
  self->build_until = 0;

  for (guint i = self->built->len; i-- > 0;)
    if (built_row (self, i)->slot < near.first || built_row (self, i)->slot >= near.end)
      drop_row (self, i);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static Extent
get_extent (RoostRowList *self)
{
  const RowLayout *layout = &self->layout;
  double top = -row_layout_top (layout, 0);
  double below = row_layout_top (layout, row_layout_footer (layout) + 1);
  double least = layout->view_height;

  /* A scrollbar that takes room shrinks the pictures. Were it to go once they just fit, they would
   * grow and bring it back, without end. */
  bool has_scrollbar =
      self->width < gtk_widget_get_width (gtk_widget_get_parent (GTK_WIDGET (self)));
  if (has_scrollbar && top == 0 && below > least - SCROLLBAR_SLACK)
    least++;
  return (Extent){ top, top + MAX (below, least), layout->view_height };
}

static bool
is_scrollbar_current (RoostRowList *self)
{
  Extent extent = get_extent (self);
  return extent.top == self->value && extent.total == gtk_adjustment_get_upper (self->adjustment) &&
         extent.page == gtk_adjustment_get_page_size (self->adjustment);
}

static void
update_scrollbar (RoostRowList *self)
{
  Extent extent = get_extent (self);
  self->value = extent.top;
  gtk_adjustment_configure (self->adjustment, extent.top, 0, extent.total, extent.page * 0.1,
                            extent.page * 0.9, extent.page);
}

static gboolean
on_tick (GtkWidget *widget, GdkFrameClock *clock G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
  RoostRowList *self = ROOST_ROW_LIST (widget);
  self->tick = 0;
  fill (self);
  update_scrollbar (self);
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
  self->layout.offset += distance;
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

static void
place (RoostRowList *self, GtkWidget *widget, guint slot)
{
  if (widget == NULL)
    return;

  int width = column_width (self, widget);
  int height = row_layout_measure (&self->layout, slot);
  double top = row_layout_top (&self->layout, slot);
  /* Far-off ends are parked just outside the view. */
  int y = (int) CLAMP (top, -height - 2 * self->layout.view_height, 2 * self->layout.view_height);
  if (widget == self->footer)
    height = MAX (height, self->layout.view_height - y);
  gtk_widget_size_allocate (
      widget, &(GtkAllocation){ MAX (0, (self->width - width) / 2), y, width, height }, -1);
}

static void
roost_row_list_size_allocate (GtkWidget *widget, int width, int height, int baseline G_GNUC_UNUSED)
{
  RoostRowList *self = ROOST_ROW_LIST (widget);
  self->width = width;
  self->layout.view_height = height;

  row_layout_cover (&self->layout);
  place (self, self->header, 0);
  for (guint i = 0; i < self->built->len; i++)
    place (self, built_row (self, i)->widget, built_row (self, i)->slot);
  place (self, self->footer, row_layout_footer (&self->layout));

  if (!is_scrollbar_current (self))
    queue_fill (self);
  if (self->moved_idle == 0)
    self->moved_idle = g_idle_add (emit_moved, self);
}

static void
reveal_slot (RoostRowList *self, guint slot)
{
  row_layout_reveal (&self->layout, slot);
  queue_fill (self);
}

static guint
slot_of (RoostRowList *self, GtkWidget *child)
{
  for (guint i = 0; i < self->built->len; i++)
    if (built_row (self, i)->widget == child)
      return built_row (self, i)->slot;
  return child == self->header ? 0 : row_layout_footer (&self->layout);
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
  row_layout_clear (&self->layout);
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
  row_layout_init (&self->layout, measure_slot, self);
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

void
roost_row_list_update (RoostRowList *self, guint count, const guint *moves)
{
  row_layout_update (&self->layout, count, moves);

  guint previous = 0;
  for (guint i = 0; i < self->built->len;) {
    guint slot = row_layout_moved_slot (built_row (self, i)->slot, count, moves);
    if (slot == ROW_GONE || slot <= previous)
      drop_row (self, i);
    else
      built_row (self, i++)->slot = previous = slot;
  }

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
  const RowLayout *layout = &self->layout;
  guint end = row_layout_view_end (layout), footer = row_layout_footer (layout);
  guint first = MAX (layout->anchor, 1);
  return (RowView){
    .first = first - 1,
    .end = MAX (first, MIN (end, footer)) - 1,
    .has_header = layout->anchor == 0 && self->header != NULL,
    .has_footer = end > footer,
  };
}

void
roost_row_list_scroll_to (RoostRowList *self, guint index, int offset)
{
  self->layout.anchor = MIN (index + 1, row_layout_footer (&self->layout) - 1);
  self->layout.offset = offset;
  queue_fill (self);
}

void
roost_row_list_scroll_to_top (RoostRowList *self)
{
  self->layout.anchor = 0;
  self->layout.offset = 0;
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
  guint slot = child != NULL ? slot_of (self, child) + (guint) step : MAX (self->layout.anchor, 1);
  if (slot == 0)
    roost_row_list_scroll_to_top (self);
  if (slot == 0 || slot >= row_layout_footer (&self->layout))
    return;

  self->build_until = G_MAXINT64;
  row_layout_measure (&self->layout, slot);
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
