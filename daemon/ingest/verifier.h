/* The first stage: threads that parse events and check their ids and signatures. */
#pragma once

#include "daemon/ingest/pipeline.h"

/* The body of a verifier thread, for a Pipeline. Returns once that has stopped and run dry. */
void *verifier_run (void *pipeline);
