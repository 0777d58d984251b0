/* Importing a backup: JSON Lines, a JSON array, `const data = [...];` or captured relay messages,
 * streamed from a descriptor through the ingest pipeline. It runs in the pipeline's main context
 * and never blocks it, so it serves the daemon and the CLI alike. */
#pragma once

#include "daemon/ingest/import-summary.h"
#include "daemon/ingest/ingest.h"

typedef struct Import Import;

/* Both borrow their arguments, and are never called from within import_start(). */
typedef struct {
  /* At most ten times a second. May be NULL. */
  void (*progress) (const ImportSummary *summary, void *data);
  /* Once, and it may free the import. Without @error, all that @summary counts is on disk; rejected
   * events are no error. With it, the input could not be read or the store not written. */
  void (*done) (const ImportSummary *summary, const GError *error, void *data);
} ImportFuncs;

/* Takes @fd, which may be a file, pipe or terminal. @funcs must outlive the import. */
Import *import_start (Ingest *ingest, int fd, const ImportFuncs *funcs, void *data);

/* Before `done`, this abandons the rest of the input, and no callback follows. */
void import_free (Import *import);
