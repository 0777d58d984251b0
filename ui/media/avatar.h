/* A person's picture, or their initials until there is one. */
#pragma once

#include <adwaita.h>

#include "store/views/profile.h"
#include "ui/model/library.h"

#define ROOST_TYPE_AVATAR (roost_avatar_get_type ())
G_DECLARE_FINAL_TYPE (RoostAvatar, roost_avatar, ROOST, AVATAR, AdwBin)

void roost_avatar_show (RoostAvatar *self, RoostLibrary *library, const Profile *person, int size);

/* The user has asked for this picture, so its host may be contacted. */
void roost_avatar_ask (RoostAvatar *self);
