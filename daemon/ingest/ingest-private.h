/* The main context's side of the pipeline, shared by ingest.c and source.c. */
#pragma once

#include "daemon/ingest/pipeline.h"
#include "daemon/ingest/rate-meter.h"

/* What was submitted and has had no result yet. */
typedef struct {
  size_t events, bytes;
} Load;

struct Ingest {
  Pipeline *pipeline;
  GPtrArray *verifiers; /* GThread */
  GThread *write_stage;
  bool stopped;

  GHookList commit_hooks;
  GQueue uncommitted;    /* Item: clients' events and barriers, which await the next commit */
  GQueue relay_barriers; /* Item: the same, but they wait for one that works */
  GQueue late_barriers, late_tasks; /* Item and Task, which came when the threads were gone */
  GError *write_error;              /* from a failed write until the next commit */
  GError *lost_in_stop;             /* the cause, if an event could not be written while stopping */

  Slab items[INGEST_ROLES], payloads[INGEST_ROLES]; /* apart, as they are freed at other times */
  Load loads[INGEST_ROLES];
  GQueue paused; /* IngestSource */
  unsigned backlogs;

  IngestStatus counts;
  RateMeter rate;
};

/* Makes the callback that @item is owed, if its source is still there, and frees it. @commit_error
 * is that of the commit which it waited for, or NULL. */
void source_finish_item (Item *item, const GError *commit_error);

/* Resumes the paused sources that have room again. */
void sources_resume (Ingest *ingest);
