/* Indents a row of a tree, and draws a line for each level above it. Past a few levels the indent
 * stops growing, so that a deep reply keeps room for its text. */
#pragma once

#include <adwaita.h>

#define ROOST_TYPE_BRANCH (roost_branch_get_type ())
G_DECLARE_FINAL_TYPE (RoostBranch, roost_branch, ROOST, BRANCH, AdwBin)

GtkWidget *roost_branch_new (GtkWidget *child, guint depth);
void roost_branch_set_depth (RoostBranch *self, guint depth);
