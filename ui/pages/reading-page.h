/* The whole text of an article or of a very long note. */
#pragma once

#include "ui/pages/page.h"

#define ROOST_TYPE_READING_PAGE (roost_reading_page_get_type ())
G_DECLARE_FINAL_TYPE (RoostReadingPage, roost_reading_page, ROOST, READING_PAGE, RoostPage)
