/* What people say about themselves (kind 0), read with tolerance: a field of the wrong type is
 * left out, and content that is no JSON object gives a blank profile. */
#pragma once

#include "store/store.h"

/* Owns its strings, which are valid UTF-8 and NULL where not given. All but `about` are one line,
 * without control characters or direction overrides. URLs are otherwise unchecked. */
typedef struct {
  Pubkey pubkey;
  bool known;         /* whether a kind 0 is held */
  char *label;        /* what to call them: display name, name or a shortened npub; never NULL */
  char *name;         /* at most PROFILE_NAME_CHARACTERS */
  char *display_name; /* the same */
  char *about;
  char *picture;
  char *banner;
  char *website;
  char *nip05; /* a claim, as written */
  char *lud16;
} Profile;

enum {
  PROFILE_NAME_CHARACTERS = 80,
};

/* Someone of whom nothing is held gets a blank profile. */
Profile *profile_load (Snapshot *snapshot, const Pubkey *person, GError **error);

/* @event is a kind 0. */
Profile *profile_from_event (const Event *event);

void profile_free (Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Profile, profile_free)

typedef struct {
  uint64_t follows;
  uint64_t followers; /* among the follow lists that are held */
} FollowCounts;

bool profile_count_follows (Snapshot *snapshot, const Pubkey *person, FollowCounts *out,
                            GError **error);
