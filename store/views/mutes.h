/* What a viewer does not want to see. Read-only once loaded. Only for this folder: see viewer.h. */
#pragma once

#include "store/state/state.h"

typedef struct Mutes Mutes;

/* The local mutes, and the public part of the kind 10000 @list, which may be NULL. */
Mutes *mutes_load (State *state, const Event *list, GError **error);
void mutes_free (Mutes *mutes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Mutes, mutes_free)

bool mutes_is_empty (const Mutes *mutes);
bool mutes_cover_person (const Mutes *mutes, const Pubkey *person);
bool mutes_cover_thread (const Mutes *mutes, const Event *event);

/* By a word or a hashtag, other than @spared_hashtag, which is folded or NULL. */
bool mutes_cover_text (const Mutes *mutes, const Event *event, const char *spared_hashtag);
