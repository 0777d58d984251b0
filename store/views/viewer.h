/* Whose eyes the views look through: the account, and whom and what it follows, mutes and has
 * bookmarked. A viewer never changes, holds no snapshot, and may be shared between threads. */
#pragma once

#include "store/filter/filter.h"
#include "store/state/state.h"
#include "store/store.h"
#include "store/text/pointer.h"

typedef struct Viewer Viewer;

/* What a program adds to user state, where the settings that roostd last ran with are already. */
typedef struct {
  const Pubkey *account; /* in place of the one in user state; may be NULL */
  const Pubkey *follows;
  size_t follow_count;
} ViewerSettings;

/* @settings may be NULL, and is copied. */
Viewer *viewer_load (State *state, Snapshot *snapshot, const ViewerSettings *settings,
                     GError **error);
Viewer *viewer_ref (Viewer *viewer);
void viewer_unref (Viewer *viewer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Viewer, viewer_unref)

/* Replaces *@viewer with one of the same settings if the account, the follows, the mutes or the
 * bookmarks are no longer the same, and says so in @changed, which may be NULL. If *@viewer is
 * NULL, loads one without settings. A few microseconds when nothing was written, so call it before
 * each use or after each commit. */
bool viewer_refresh (Viewer **viewer, State *state, Snapshot *snapshot, bool *changed,
                     GError **error);

/* NULL if there is none. */
const Pubkey *viewer_get_account (const Viewer *viewer);
bool viewer_is_account (const Viewer *viewer, const Pubkey *person);

/* The account's follow list, the settings' follows and the local ones. */
const KeySet *viewer_get_follows (const Viewer *viewer);
bool viewer_follows (const Viewer *viewer, const Pubkey *person);

/* The account's mute list and the local mutes: people, hashtags, words and threads. The account's
 * own events are never muted. A repost is judged without its target. */
bool viewer_has_mutes (const Viewer *viewer);
bool viewer_mutes_person (const Viewer *viewer, const Pubkey *person);
bool viewer_mutes_event (const Viewer *viewer, const Event *event);

/* Mutes that do not count, because the user asked for that very thing. */
typedef struct {
  const Pubkey *person; /* may be NULL */
  const char *hashtag;  /* folded; may be NULL */
  bool threads;
} MuteExceptions;

bool viewer_mutes_event_except (const Viewer *viewer, const Event *event,
                                const MuteExceptions *exceptions);

/* The account's bookmark list and the local bookmarks, as `Pointer *`. */
const GPtrArray *viewer_get_bookmarks (const Viewer *viewer);
bool viewer_has_bookmark (const Viewer *viewer, const Event *event);
