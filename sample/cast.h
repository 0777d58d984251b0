/* Turns the script into signed events, and publishes them on the sample's relay. */
#pragma once

#include "sample/relay.h"
#include "sample/script.h"

typedef struct Cast Cast;

/* Publishes the profiles, the lists and the notes that were written before @now. @script and
 * @relay must outlive the cast. */
Cast *cast_new (const Script *script, SampleRelay *relay, int64_t now);
void cast_free (Cast *cast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Cast, cast_free)

/* Publishes the next live note, and the answers to it. After the last comes the first again. */
void cast_post_next (Cast *cast, int64_t now);

/* The person whose feed the sample is. */
const Part *cast_get_account (const Cast *cast);
