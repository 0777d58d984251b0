#include "daemon/client/launch.h"

#include <unistd.h>

#include "daemon/client/programs.h"

typedef struct {
  GSubprocess *process;
  GDataInputStream *log;
  char *last_line;
  GCancellable *cancellable;
  LaunchEndFunc ended;
  void *data;
} Launch;

static void
launch_free (Launch *launch)
{
  g_object_unref (launch->process);
  g_object_unref (launch->log);
  g_object_unref (launch->cancellable);
  g_free (launch->last_line);
  g_free (launch);
}

static void
on_exit_status (G_GNUC_UNUSED GObject *source, GAsyncResult *result, void *data)
{
  Launch *launch = data;
  g_autoptr (GError) status = NULL;
  g_autoptr (GError) problem = NULL;

  if (!g_subprocess_wait_check_finish (launch->process, result, &status)) {
    bool explained = status->domain == G_SPAWN_EXIT_ERROR && launch->last_line != NULL;

    roost_set_error (&problem, ROOST_ERROR_IO, "%s",
                     explained ? launch->last_line : "roostd stopped unexpectedly");
  }
  if (!g_cancellable_is_cancelled (launch->cancellable))
    launch->ended (problem, launch->data);
  launch_free (launch);
}

/* Reads the log to its end; @result is NULL at first. */
static void
read_log (G_GNUC_UNUSED GObject *source, GAsyncResult *result, void *data)
{
  Launch *launch = data;

  if (result != NULL) {
    g_autofree char *line = g_data_input_stream_read_line_finish (launch->log, result, NULL, NULL);

    if (line == NULL) {
      g_subprocess_wait_check_async (launch->process, launch->cancellable, on_exit_status, launch);
      return;
    }
    g_printerr ("%s\n", line);
    g_free (launch->last_line);
    launch->last_line = g_utf8_make_valid (line, -1);
  }
  g_data_input_stream_read_line_async (launch->log, G_PRIORITY_DEFAULT, launch->cancellable,
                                       read_log, launch);
}

/* Ctrl+C in the terminal of the program that started it is not meant for the daemon. */
static void
leave_terminal (G_GNUC_UNUSED void *data)
{
  setsid ();
}

bool
launch_daemon (const Paths *paths, const char *const *flags, GCancellable *cancellable,
               LaunchEndFunc ended, void *data, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (
      G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *program = program_find ("roostd", "daemon/server");
  g_autoptr (GError) cause = NULL;

  g_strv_builder_add_many (builder, program, "--on-demand", NULL);
  if (paths->data_dir != NULL)
    g_strv_builder_add_many (builder, "--data-dir", paths->data_dir, NULL);
  if (flags != NULL)
    g_strv_builder_addv (builder, (const char **) flags);
  g_subprocess_launcher_set_child_setup (launcher, leave_terminal, NULL, NULL);

  g_auto (GStrv) argv = g_strv_builder_end (builder);
  GSubprocess *process =
      g_subprocess_launcher_spawnv (launcher, (const char *const *) argv, &cause);
  if (process == NULL)
    return roost_fail (error, ROOST_ERROR_IO, "cannot start roostd: %s", cause->message);

  Launch *launch = g_new (Launch, 1);
  *launch = (Launch){
    .process = process,
    .log = g_data_input_stream_new (g_subprocess_get_stderr_pipe (process)),
    .cancellable = g_object_ref (cancellable),
    .ended = ended,
    .data = data,
  };
  read_log (NULL, NULL, launch);
  return true;
}
