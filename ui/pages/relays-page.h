/* What roostd is doing: the rate of new events, and each relay's state. */
#pragma once

#include "ui/pages/page.h"

#define ROOST_TYPE_RELAYS_PAGE (roost_relays_page_get_type ())
G_DECLARE_FINAL_TYPE (RoostRelaysPage, roost_relays_page, ROOST, RELAYS_PAGE, RoostPage)
