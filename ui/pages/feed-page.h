/* The pages that are a timeline and nothing else: Home, Mentions, Bookmarks, a follow set and a
 * hashtag. */
#pragma once

#include "ui/pages/page.h"

#define ROOST_TYPE_FEED_PAGE (roost_feed_page_get_type ())
G_DECLARE_FINAL_TYPE (RoostFeedPage, roost_feed_page, ROOST, FEED_PAGE, RoostPage)
