/* A conversation as a tree, whose missing notes fill in as they arrive. */
#pragma once

#include "ui/pages/page.h"

#define ROOST_TYPE_THREAD_PAGE (roost_thread_page_get_type ())
G_DECLARE_FINAL_TYPE (RoostThreadPage, roost_thread_page, ROOST, THREAD_PAGE, RoostPage)
