/* Signing events. Roost holds no user's secret key: this serves the throw-away key of NIP-42, the
 * sample and the tests. */
#pragma once

#include "store/verify/verify.h"

/* Read-only once made, so threads may share it. */
typedef struct SigningKey SigningKey;

/* The same @seed always gives the same key, so it is as secret as the seed and no more. */
SigningKey *signing_key_new_from_seed (const char *seed);
SigningKey *signing_key_new_random (GError **error);
void signing_key_free (SigningKey *key);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SigningKey, signing_key_free)

const Pubkey *signing_key_get_pubkey (const SigningKey *key);

/* Sets the pubkey, id and signature of @event, which the result borrows. The same key and fields
 * give the same signature. */
const VerifiedEvent *event_sign (Event *event, const SigningKey *key);

/* Sets only the pubkey and id, for an event that others must refer to before it is signed. */
void event_set_author (Event *event, const Pubkey *author);
