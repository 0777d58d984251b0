/* Makes a workload's events, oldest first. They have their ids, and are not yet signed. */
#pragma once

#include "tests/bench/workload/cast.h"
#include "tests/bench/workload/prose.h"
#include "tests/bench/workload/workload.h"

typedef struct {
  Event *event;
  unsigned author;
} Draft;

typedef struct Composer Composer;

/* Borrows its arguments. */
Composer *composer_new (const WorkloadOptions *options, Cast *cast, Prose *prose);
void composer_free (Composer *composer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Composer, composer_free)

/* The first is the account's follow list, and the second the root of the huge thread. The event is
 * the caller's, who must keep it while more are made. */
Draft composer_next (Composer *composer);
