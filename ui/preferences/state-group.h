/* Ties a list group to one of the lists in user state, for as long as the group lasts. */
#pragma once

#include "ui/model/library.h"
#include "ui/preferences/list-group.h"

/* @button, which must last, is the label of the button that removes an item. New people are typed
 * as for a PersonLookup; what goes wrong is the library's signal "failed". */
void state_group_bind (RoostLibrary *library, StateList list, RoostListGroup *group,
                       const char *button);
