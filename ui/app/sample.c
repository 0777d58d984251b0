#include "ui/app/sample.h"

#include "daemon/client/programs.h"

typedef struct {
  void (*ended) (const GError *error, void *data);
  void *data;
} Waiter;

static void
on_exited (GObject *process, GAsyncResult *result, void *data)
{
  g_autofree Waiter *waiter = data;
  g_autoptr (GError) error = NULL;
  g_subprocess_wait_check_finish (G_SUBPROCESS (process), result, &error);
  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    waiter->ended (error, waiter->data);
}

void
sample_run (GCancellable *cancellable, void (*ended) (const GError *error, void *data), void *data)
{
  g_autofree char *program = program_find ("roost-sample", "sample");
  g_autoptr (GError) error = NULL;
  g_autoptr (GSubprocess) process =
      g_subprocess_new (G_SUBPROCESS_FLAGS_NONE, &error, program, NULL);
  if (process == NULL)
    ended (error, data);
  else
    g_subprocess_wait_check_async (process, cancellable, on_exited,
                                   g_memdup2 (&(Waiter){ ended, data }, sizeof (Waiter)));
}
