#include <errno.h>
#include <fcntl.h>

#include "daemon/ingest/import.h"
#include "tests/bench/timer/timer.h"

typedef struct {
  bool is_done;
  GError *error;
} Outcome;

static void
note_done (const ImportSummary *summary G_GNUC_UNUSED, const GError *error, void *data)
{
  *(Outcome *) data = (Outcome){ true, error != NULL ? g_error_copy (error) : NULL };
}

bool
import_one_at_a_time (char **arguments, GError **error)
{
  static const ImportFuncs funcs = { .done = note_done };
  g_autoptr (StoreWriter) writer = store_writer_open (arguments[0], error);
  if (writer == NULL)
    return false;
  int fd = open (arguments[1], O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return roost_fail_errno (error, errno, "cannot open %s", arguments[1]);

  Outcome outcome = { 0 };
  g_autoptr (Ingest) ingest = ingest_new (writer);
  ingest_disable_batches (ingest);
  Import *import = import_start (ingest, fd, &funcs, &outcome);
  while (!outcome.is_done)
    g_main_context_iteration (NULL, true);
  import_free (import);

  if (outcome.error != NULL)
    g_propagate_error (error, outcome.error);
  return outcome.error == NULL;
}
