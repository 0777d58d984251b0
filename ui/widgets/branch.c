#include "ui/widgets/branch.h"

#include <stdbool.h>

enum {
  INDENT = 14,
  DEEPEST = 5,
  FIRST_LINE = 16,
  LINE_WIDTH = 2,
};

struct _RoostBranch {
  AdwBin parent_instance;

  int levels;
};

G_DEFINE_FINAL_TYPE (RoostBranch, roost_branch, ADW_TYPE_BIN)

static void
roost_branch_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  GdkRGBA color;
  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &color);
  color.alpha *= 0.15f;

  bool is_mirrored = gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL;
  for (int level = 0; level < ROOST_BRANCH (widget)->levels; level++) {
    int x = FIRST_LINE + level * INDENT;
    x = is_mirrored ? gtk_widget_get_width (widget) - x - LINE_WIDTH : x;
    gtk_snapshot_append_color (
        snapshot, &color,
        &GRAPHENE_RECT_INIT ((float) x, 0, LINE_WIDTH, (float) gtk_widget_get_height (widget)));
  }
  GTK_WIDGET_CLASS (roost_branch_parent_class)->snapshot (widget, snapshot);
}

static gboolean
roost_branch_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (adw_bin_get_child (ADW_BIN (widget)));
}

static void
roost_branch_class_init (RoostBranchClass *klass)
{
  GTK_WIDGET_CLASS (klass)->snapshot = roost_branch_snapshot;
  GTK_WIDGET_CLASS (klass)->grab_focus = roost_branch_grab_focus;
}

static void
roost_branch_init (RoostBranch *self G_GNUC_UNUSED)
{
}

GtkWidget *
roost_branch_new (GtkWidget *child, guint depth)
{
  RoostBranch *self = g_object_new (ROOST_TYPE_BRANCH, "child", child, NULL);
  roost_branch_set_depth (self, depth);
  return GTK_WIDGET (self);
}

void
roost_branch_set_depth (RoostBranch *self, guint depth)
{
  self->levels = (int) MIN (depth, DEEPEST);
  gtk_widget_set_margin_start (adw_bin_get_child (ADW_BIN (self)), self->levels * INDENT);
}
