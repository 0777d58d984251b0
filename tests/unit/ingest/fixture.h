/* A pipeline on a scratch store, and a disk that can be made to fail. */
#pragma once

#include "daemon/ingest/ingest.h"
#include "tests/bench/workload/workload.h"
#include "tests/support/support.h"

typedef struct {
  ScratchStore *scratch;
  Ingest *ingest;
} Fixture;

void fixture_add_test (const char *path, void (*test) (Fixture *fixture));

/* What a reader sees. */
bool fixture_has (Fixture *fixture, const Event *event);
uint64_t fixture_count (Fixture *fixture);

/* While this is on, no file of the process can be written. */
void fail_writes (bool failing);

/* Different notes (Event) by a few authors. */
GPtrArray *make_notes (unsigned count);
