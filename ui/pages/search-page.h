/* Search as you type, over people and notes. A pasted reference opens what it names. */
#pragma once

#include "ui/pages/page.h"

#define ROOST_TYPE_SEARCH_PAGE (roost_search_page_get_type ())
G_DECLARE_FINAL_TYPE (RoostSearchPage, roost_search_page, ROOST, SEARCH_PAGE, RoostPage)
