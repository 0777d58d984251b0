/* A person's name on one line, with their NIP-05 address and its mark once that has been checked.
 * An address that is merely claimed is not shown. */
#pragma once

#include "store/views/profile.h"
#include "ui/model/library.h"

#define ROOST_TYPE_BYLINE (roost_byline_get_type ())
G_DECLARE_FINAL_TYPE (RoostByline, roost_byline, ROOST, BYLINE, GtkBox)

/* The matches of @terms, which may be NULL, are highlighted. */
void roost_byline_show (RoostByline *self, RoostLibrary *library, const Profile *person,
                        const SearchTerms *terms);
