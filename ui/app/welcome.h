/* The first start. Nothing connects until the user has named someone. */
#pragma once

#include "ui/model/library.h"

#define ROOST_TYPE_WELCOME (roost_welcome_get_type ())
G_DECLARE_FINAL_TYPE (RoostWelcome, roost_welcome, ROOST, WELCOME, GtkBox)

/* It opens Home as soon as there is something to read or someone to ask for. */
GtkWidget *roost_welcome_new (RoostLibrary *library);
