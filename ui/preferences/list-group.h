/* A group of preferences that is a list of items, each with a button. The signal "chosen" has the
 * item whose button was pressed, and "added" what was typed into the row for new ones. */
#pragma once

#include <adwaita.h>

#define ROOST_TYPE_LIST_GROUP (roost_list_group_get_type ())
G_DECLARE_FINAL_TYPE (RoostListGroup, roost_list_group, ROOST, LIST_GROUP, AdwPreferencesGroup)

/* Shows @items, under the @labels of the same length, or as they are if that is NULL. Texts are
 * plain. @button is the label of each item's button. */
void roost_list_group_show (RoostListGroup *self, const char *const *items,
                            const char *const *labels, const char *button);

/* Adds the row for new items. */
void roost_list_group_accept_new (RoostListGroup *self, const char *prompt);
