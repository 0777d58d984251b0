/* The places to go, the account's follow sets, and a line on how syncing is going. */
#pragma once

#include "ui/model/library.h"

#define ROOST_TYPE_SIDEBAR (roost_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (RoostSidebar, roost_sidebar, ROOST, SIDEBAR, GtkBox)

/* Called once. */
void roost_sidebar_follow (RoostSidebar *self, RoostLibrary *library);

/* Marks the row for @route, or none if there is no such row. */
void roost_sidebar_select (RoostSidebar *self, const char *route);
