/* The top of a profile page. The signal "content-changed" follows a switch between notes and
 * replies. */
#pragma once

#include "store/views/profile.h"
#include "store/views/timeline.h"
#include "ui/model/library.h"

#define ROOST_TYPE_PROFILE_HEADER (roost_profile_header_get_type ())
G_DECLARE_FINAL_TYPE (RoostProfileHeader, roost_profile_header, ROOST, PROFILE_HEADER, GtkBox)

void roost_profile_header_show (RoostProfileHeader *self, RoostLibrary *library, Snapshot *snapshot,
                                const Profile *person);
void roost_profile_header_show_counts (RoostProfileHeader *self, const FollowCounts *counts);

TimelineContent roost_profile_header_get_content (RoostProfileHeader *self);
