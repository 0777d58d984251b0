/* A row for a GtkListBox that leads to a person's profile. */
#pragma once

#include "store/views/profile.h"
#include "ui/model/library.h"

/* The matches of @terms, which may be NULL, are highlighted. */
GtkWidget *person_row_new (RoostLibrary *library, const Profile *person, const SearchTerms *terms);
