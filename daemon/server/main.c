#include <glib-unix.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>

#include "daemon/server/daemon.h"
#include "daemon/server/reload.h"
#include "store/event/reference.h"
#include "store/system/damage-note.h"

#define EXIT_USAGE 2

/* The usual limit of 1,024 is too few for a busy listener, and libwebsockets makes tables of this
 * size, so the hard limit may be too many. */
#define MAX_DESCRIPTORS 16384

typedef struct {
  char *data_dir;
  gboolean once, on_demand, version;
  SettingFlags *flags;
} Arguments;

static void
arguments_clear (Arguments *arguments)
{
  g_free (arguments->data_dir);
  g_clear_pointer (&arguments->flags, setting_flags_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Arguments, arguments_clear)

static bool
check_flags (const SettingFlags *flags, GError **error)
{
  for (const Setting *setting = setting_table (); setting->name != NULL; setting++) {
    if (!settings_check (setting, setting_flags_get (flags, setting), error)) {
      g_prefix_error (error, "--");
      return false;
    }
  }
  return true;
}

static bool
parse_arguments (int argc, char **argv, Arguments *out, GError **error)
{
  const GOptionEntry entries[] = {
    { "data-dir", 0, 0, G_OPTION_ARG_FILENAME, &out->data_dir, "Keep everything in DIR", "DIR" },
    { "once", 0, 0, G_OPTION_ARG_NONE, &out->once, "Stop when every relay is caught up", NULL },
    { "on-demand", 0, 0, G_OPTION_ARG_NONE, &out->on_demand, "Stop when the last client leaves",
      NULL },
    { "version", 0, 0, G_OPTION_ARG_NONE, &out->version, "Print the version", NULL },
    { 0 },
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);

  /* The errors below quote their input. */
  for (int i = 1; i < argc; i++)
    if (reference_holds_secret (argv[i]))
      return reference_fail_secret (error);

  g_option_context_set_summary (context, "Keeps your Nostr feed on this disk, and serves it.");
  g_option_context_set_description (context, "Flags override roost.conf for this run. See "
                                             "roostd(1) and roost.conf(5).");
  g_option_context_add_main_entries (context, entries, NULL);
  out->flags = setting_flags_new (context);

  if (!g_option_context_parse (context, &argc, &argv, error))
    return false;
  if (argc > 1)
    return roost_fail (error, ROOST_ERROR_INVALID, "unexpected argument '%s'", argv[1]);
  if (out->data_dir != NULL && *out->data_dir == '\0')
    return roost_fail (error, ROOST_ERROR_INVALID, "--data-dir: the folder's name is empty");
  return check_flags (out->flags, error);
}

static void
prepare_process (void)
{
  struct rlimit limit;

  umask (0077);
  signal (SIGPIPE, SIG_IGN);
  signal (SIGXFSZ, SIG_IGN); /* a file size limit then fails the write, like a full disk */
  signal (SIGHUP, SIG_IGN);  /* until there is something to reload */
  if (getrlimit (RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = MIN (limit.rlim_max, MAX_DESCRIPTORS);
    setrlimit (RLIMIT_NOFILE, &limit);
  }
}

static gboolean
on_stop_signal (void *daemon)
{
  daemon_quit (daemon, EXIT_SUCCESS);
  return G_SOURCE_CONTINUE;
}

static gboolean
on_reload_signal (void *data)
{
  Daemon *daemon = data;

  if (daemon->is_running)
    reload_run (daemon->reload, NULL);
  return G_SOURCE_CONTINUE;
}

static int
run (const Arguments *arguments)
{
  g_autoptr (Paths) paths = paths_new (arguments->data_dir);
  g_autoptr (GError) error = NULL;
  DaemonOptions options = { arguments->once, arguments->on_demand, logging_start () };

  damage_note_leave_on_crash (paths->store);
  Daemon *daemon = daemon_new (paths, arguments->flags, options, &error);

  if (daemon == NULL) {
    fprintf (stderr, "roostd: %s\n", error->message);
    return EXIT_FAILURE;
  }

  g_unix_signal_add (SIGTERM, on_stop_signal, daemon);
  g_unix_signal_add (SIGINT, on_stop_signal, daemon);
  g_unix_signal_add (SIGHUP, on_reload_signal, daemon);

  g_message ("ready on %s", paths->socket);
  sd_notify (false, "READY=1");
  daemon_run (daemon);
  sd_notify (false, "STOPPING=1");
  return daemon_free (daemon);
}

int
main (int argc, char **argv)
{
  g_auto (Arguments) arguments = { 0 };
  g_autoptr (GError) error = NULL;

  setlocale (LC_CTYPE, "");
  /* The kernel tells of network changes too, and GIO's other sources block on D-Bus. */
  g_setenv ("GIO_USE_NETWORK_MONITOR", "netlink", false);
  if (!parse_arguments (argc, argv, &arguments, &error)) {
    fprintf (stderr, "roostd: %s\nTry 'roostd --help'.\n", error->message);
    return EXIT_USAGE;
  }
  if (arguments.version) {
    puts ("roostd " ROOST_VERSION);
    return EXIT_SUCCESS;
  }

  prepare_process ();
  return run (&arguments);
}
