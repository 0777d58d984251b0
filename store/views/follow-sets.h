/* Lists of people: the follow list (NIP-02) and named follow sets (NIP-51). */
#pragma once

#include "store/filter/filter.h"
#include "store/store.h"

typedef struct {
  GString *identifier; /* the `d` tag */
  char *title;         /* one line; the identifier if the set has no title */
  size_t people;
} FollowSet;

/* Appends the keys or ids (Bytes32) in the well-formed @name tags of @list, which may be NULL. */
void follow_list_append_keys (const Event *list, const char *name, GArray *keys);

/* The people in the well-formed `p` tags of @list, which may be NULL for nobody. */
KeySet *follow_list_people (const Event *list);

/* The sets (FollowSet *) of @owner that name anyone in public, by title. */
GPtrArray *follow_sets_load (Snapshot *snapshot, const Pubkey *owner, GError **error);
