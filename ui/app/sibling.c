#include "ui/app/sibling.h"

#include "daemon/client/programs.h"

typedef struct {
  SiblingEndFunc ended;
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
sibling_run (const char *const *command, const char *folder, GCancellable *cancellable,
             SiblingEndFunc ended, void *data)
{
  g_auto (GStrv) argv = g_strdupv ((char **) command);
  g_free (argv[0]);
  argv[0] = program_find (command[0], folder);

  g_autoptr (GError) error = NULL;
  g_autoptr (GSubprocess) process =
      g_subprocess_newv ((const char *const *) argv, G_SUBPROCESS_FLAGS_NONE, &error);
  if (process == NULL)
    ended (error, data);
  else
    g_subprocess_wait_check_async (process, cancellable, on_exited,
                                   g_memdup2 (&(Waiter){ ended, data }, sizeof (Waiter)));
}
