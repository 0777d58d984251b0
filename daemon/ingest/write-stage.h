/* The second stage: the one thread that adds events to the store, commits, and runs tasks. */
#pragma once

#include "daemon/ingest/pipeline.h"

/* The body of that thread, for a Pipeline. Returns once that has stopped and run dry, after a last
 * commit. */
void *write_stage_run (void *pipeline);
