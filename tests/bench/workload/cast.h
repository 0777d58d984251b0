/* The people of a workload, by number: the account, then its follows, then strangers. */
#pragma once

#include "store/verify/sign.h"

#define CAST_ACCOUNT 0

typedef struct Cast Cast;

Cast *cast_new (unsigned seed, unsigned follows);
void cast_free (Cast *cast);

unsigned cast_follow (const Cast *cast, unsigned rank);
unsigned cast_stranger (const Cast *cast, unsigned rank);

/* A follow with the chance of @follow_share, else a stranger; the busy ones more often. */
unsigned cast_draw (const Cast *cast, GRand *random, double follow_share);

/* Borrowed, and made when first needed. Once a key is made, any thread may ask for it. */
const SigningKey *cast_key (Cast *cast, unsigned person);
const Pubkey *cast_pubkey (Cast *cast, unsigned person);
