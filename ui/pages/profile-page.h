/* A person: who they are, and their notes or their replies. */
#pragma once

#include "ui/pages/page.h"

#define ROOST_TYPE_PROFILE_PAGE (roost_profile_page_get_type ())
G_DECLARE_FINAL_TYPE (RoostProfilePage, roost_profile_page, ROOST, PROFILE_PAGE, RoostPage)
