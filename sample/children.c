#include "sample/children.h"

#include <gio/gio.h>
#include <glib-unix.h>
#include <sys/prctl.h>

#include "daemon/client/client.h"
#include "daemon/client/programs.h"

enum {
  KNOCK_MILLISECONDS = 10,
};

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP };

static const struct {
  const char *name;
  const char *build_folder;
} programs[] = {
  [PROGRAM_DAEMON] = { "roostd", "daemon/server" },
  [PROGRAM_CLI] = { "roost", "daemon/cli" },
  [PROGRAM_READER] = { "roost-reader", "ui" },
};

typedef struct {
  Program program;
  GSubprocess *process;
  bool is_running;
} Child;

struct Children {
  const Paths *paths;
  Child daemon;
  GCancellable *interrupted;
  unsigned signal_sources[G_N_ELEMENTS (stop_signals)];
};

static gboolean
on_signal (void *interrupted)
{
  g_cancellable_cancel (interrupted);
  return G_SOURCE_CONTINUE;
}

Children *
children_new (const Paths *paths)
{
  Children *children = g_new0 (Children, 1);
  children->paths = paths;
  children->interrupted = g_cancellable_new ();
  for (size_t i = 0; i < G_N_ELEMENTS (stop_signals); i++)
    children->signal_sources[i] =
        g_unix_signal_add (stop_signals[i], on_signal, children->interrupted);
  return children;
}

static void
end_with_parent (G_GNUC_UNUSED void *data)
{
  prctl (PR_SET_PDEATHSIG, SIGTERM);
}

static void
on_child_exit (GObject *process, GAsyncResult *result, void *data)
{
  Child *child = data;
  g_subprocess_wait_finish (G_SUBPROCESS (process), result, NULL);
  child->is_running = false;
}

static bool
child_start (Child *child, const Paths *paths, const char *const *arguments, GError **error)
{
  g_autofree char *path =
      program_find (programs[child->program].name, programs[child->program].build_folder);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_strv_builder_add_many (builder, path, "--data-dir", paths->data_dir, NULL);
  g_strv_builder_addv (builder, (const char **) arguments);
  g_auto (GStrv) argv = g_strv_builder_end (builder);

  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_subprocess_launcher_set_child_setup (launcher, end_with_parent, NULL, NULL);
  child->process = g_subprocess_launcher_spawnv (launcher, (const char *const *) argv, error);
  child->is_running = child->process != NULL;
  if (child->is_running)
    g_subprocess_wait_async (child->process, NULL, on_child_exit, child);
  return child->is_running;
}

static void
child_stop (Child *child)
{
  if (child->is_running)
    g_subprocess_send_signal (child->process, SIGTERM);
  while (child->is_running)
    g_main_context_iteration (NULL, true);
  g_clear_object (&child->process);
}

static bool
fail_for (const Child *child, GError **error)
{
  return roost_fail (error, ROOST_ERROR_IO, "%s failed", programs[child->program].name);
}

bool
children_run (Children *children, Program program, const char *const *arguments, GError **error)
{
  Child child = { .program = program };
  if (!child_start (&child, children->paths, arguments, error))
    return false;
  while (child.is_running && !g_cancellable_is_cancelled (children->interrupted))
    g_main_context_iteration (NULL, true);

  /* Ctrl-C reaches the child too, and its exit may be noticed first. */
  while (g_main_context_iteration (NULL, false))
    continue;
  bool done = !g_cancellable_set_error_if_cancelled (children->interrupted, error) &&
              (g_subprocess_get_successful (child.process) || fail_for (&child, error));
  child_stop (&child);
  return done;
}

static gboolean
wake_up (G_GNUC_UNUSED void *data)
{
  return G_SOURCE_CONTINUE;
}

bool
children_start_daemon (Children *children, GError **error)
{
  Child *daemon = &children->daemon;
  daemon->program = PROGRAM_DAEMON;
  if (!child_start (daemon, children->paths, (const char *[]){ NULL }, error))
    return false;

  g_autoptr (Client) client = NULL;
  unsigned timer = g_timeout_add (KNOCK_MILLISECONDS, wake_up, NULL);
  while (client == NULL && daemon->is_running &&
         !g_cancellable_is_cancelled (children->interrupted)) {
    g_main_context_iteration (NULL, true);
    client = client_connect (children->paths, NULL);
  }
  g_source_remove (timer);
  return !g_cancellable_set_error_if_cancelled (children->interrupted, error) &&
         (client != NULL || fail_for (daemon, error));
}

/* The reader starts a daemon of its own if ours goes away. */
static void
stop_other_daemon (const Paths *paths)
{
  g_autoptr (Client) client = client_connect (paths, NULL);
  json_t *message = client != NULL ? client_call (client, "stop", NULL, NULL) : NULL;
  for (; message != NULL; message = client_receive (client, NULL))
    json_decref (message);
}

void
children_free (Children *children)
{
  child_stop (&children->daemon);
  stop_other_daemon (children->paths);
  for (size_t i = 0; i < G_N_ELEMENTS (stop_signals); i++)
    g_source_remove (children->signal_sources[i]);
  g_object_unref (children->interrupted);
  g_free (children);
}
