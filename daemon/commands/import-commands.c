#include "daemon/commands/import-commands.h"

#include <fcntl.h>

#include "daemon/ingest/import.h"

typedef struct {
  Call *call;
  Import *import;
  unsigned long cancel_handler;
} ImportCall;

/* Returns the call, which is still to be answered. */
static Call *
import_call_end (ImportCall *running)
{
  Call *call = running->call;

  g_signal_handler_disconnect (call_get_cancellable (call), running->cancel_handler);
  import_free (running->import);
  g_free (running);
  return call;
}

static void
on_progress (const ImportSummary *summary, void *data)
{
  call_report (((ImportCall *) data)->call, import_summary_to_json (summary, false));
}

static void
on_done (const ImportSummary *summary, const GError *error, void *data)
{
  ImportCall *running = data;

  if (error != NULL)
    call_fail (running->call, g_error_copy (error));
  else
    call_reply (running->call, import_summary_to_json (summary, true));
  import_call_end (running);
}

static void
on_cancelled (G_GNUC_UNUSED GCancellable *cancellable, void *data)
{
  call_reply (import_call_end (data), NULL);
}

static void
run_import (Call *call, void *ingest)
{
  static const ImportFuncs funcs = { on_progress, on_done };

  if (!call_unpack (call, "{!}"))
    return;

  int fd = fcntl (call_get_fd (call), F_DUPFD_CLOEXEC, 0);
  if (fd < 0) {
    call_fail (call, g_error_new (ROOST_ERROR, ROOST_ERROR_INVALID,
                                  "import needs a descriptor to read, sent with the command"));
    return;
  }

  ImportCall *running = g_new (ImportCall, 1);
  *running = (ImportCall){
    .call = call,
    .import = import_start (ingest, fd, &funcs, running),
    .cancel_handler = g_signal_connect (call_get_cancellable (call), "cancelled",
                                        G_CALLBACK (on_cancelled), running),
  };
}

void
import_commands_add (Commands *commands, Ingest *ingest)
{
  commands_add (commands, "import", COMMAND_ON_LOOP, run_import, ingest);
}
