/* roost-sample: Roost on made-up posts. It runs a relay on loopback, has roostd pull from it into a
 * scratch folder, and shows the result. */
#include <ftw.h>
#include <gio/gio.h>
#include <locale.h>
#include <stdio.h>

#include "daemon/config/config.h"
#include "sample/cast.h"
#include "sample/children.h"
#include "store/system/unix-time.h"

enum {
  POST_SECONDS = 8,
  OPEN_FOLDERS = 16,
};

typedef struct {
  gboolean prints;
  GStrv reader_arguments;
} Options;

/* In roost.conf, so that they also hold for a daemon that the reader starts. */
static bool
write_settings (const Paths *paths, const Cast *cast, const SampleRelay *relay, GError **error)
{
  Hex32 account = part_pubkey_hex (cast_get_account (cast));
  const char *const settings[][2] = {
    { "account", account.text }, { "relay", sample_relay_get_url (relay) },
    { "no-discovery", "true" },  { "allow-private-hosts", "true" },
    { "media", "all" },          { "log-level", "warning" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (settings); i++)
    if (!config_set (paths, settings[i][0], (const char *[]){ settings[i][1], NULL }, error))
      return false;
  return true;
}

static bool
print_command (Children *children, const char *const *arguments, GError **error)
{
  g_autofree char *line = g_strjoinv (" ", (char **) arguments);
  printf ("\n$ roost %s\n\n", line);
  fflush (stdout);
  return children_run (children, PROGRAM_CLI, arguments, error);
}

static bool
show_in_terminal (Children *children, GError **error)
{
  return children_run (children, PROGRAM_DAEMON, (const char *[]){ "--once", NULL }, error) &&
         print_command (children, (const char *[]){ "feed", "--limit", "10", NULL }, error) &&
         print_command (children, (const char *[]){ "search", "coffee", NULL }, error);
}

static gboolean
post_next (void *cast)
{
  cast_post_next (cast, unix_time_now ());
  return G_SOURCE_CONTINUE;
}

static bool
show_in_reader (Children *children, Cast *cast, const char *const *arguments, GError **error)
{
  unsigned timer = g_timeout_add_seconds (POST_SECONDS, post_next, cast);
  bool done = children_start_daemon (children, error) &&
              children_run (children, PROGRAM_READER, arguments, error);
  g_source_remove (timer);
  return done;
}

static bool
has_display (void)
{
  const char *x11 = g_getenv ("DISPLAY"), *wayland = g_getenv ("WAYLAND_DISPLAY");
  return (x11 != NULL && *x11 != '\0') || (wayland != NULL && *wayland != '\0');
}

static bool
run_in (const char *folder, const Options *options, GError **error)
{
  g_autoptr (Paths) paths = paths_new (folder);
  g_autoptr (Script) script = script_load ();
  g_autoptr (SampleRelay) relay = sample_relay_new (script, error);
  if (relay == NULL)
    return false;
  g_autoptr (Children) children = children_new (paths);
  g_autoptr (Cast) cast = cast_new (script, relay, unix_time_now ());
  if (!write_settings (paths, cast, relay, error))
    return false;

  fprintf (stderr,
           "This is a sample: made-up people, served by a relay at %s.\n"
           "Its store is in %s, and is removed at the end.\n",
           sample_relay_get_url (relay), folder);
  if (options->prints || !has_display ())
    return show_in_terminal (children, error);
  return show_in_reader (children, cast, (const char *const *) options->reader_arguments, error);
}

static int
remove_entry (const char *path, G_GNUC_UNUSED const struct stat *info, G_GNUC_UNUSED int type,
              G_GNUC_UNUSED struct FTW *place)
{
  return remove (path);
}

static bool
run (const Options *options, GError **error)
{
  g_autofree char *folder = g_dir_make_tmp ("roost-sample-XXXXXX", error);
  if (folder == NULL)
    return false;
  bool done = run_in (folder, options, error);
  if (nftw (folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) != 0 && done)
    return roost_fail_errno (error, errno, "cannot remove %s", folder);
  return done;
}

/* Leaves the reader's arguments in @argv. */
static bool
parse_options (int *argc, char ***argv, Options *options, GError **error)
{
  const GOptionEntry entries[] = {
    { "print", 0, 0, G_OPTION_ARG_NONE, &options->prints,
      "Print the feed and a search, as when there is no display", NULL },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new ("[READER ARGUMENT…]");
  g_option_context_set_summary (context, "Try Roost on made-up posts. Nothing is kept, and nothing "
                                         "beyond this computer is contacted.");
  g_option_context_add_main_entries (context, entries, NULL);
  g_option_context_set_ignore_unknown_options (context, true);
  if (!g_option_context_parse (context, argc, argv, error))
    return false;

  options->reader_arguments = *argv + 1;
  for (char **argument = options->reader_arguments; *argument != NULL; argument++)
    if (g_str_has_prefix (*argument, "--data-dir"))
      return roost_fail (error, ROOST_ERROR_INVALID, "the sample makes its own --data-dir");
  if (*argc > 1 && (options->prints || !has_display ()))
    return roost_fail (error, ROOST_ERROR_INVALID,
                       "other arguments are for the reader, which will not be opened");
  return true;
}

int
main (int argc, char **argv)
{
  setlocale (LC_ALL, "");
  g_autoptr (GError) error = NULL;
  Options options = { 0 };
  bool is_understood = parse_options (&argc, &argv, &options, &error);
  if (is_understood &&
      (run (&options, &error) || g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED)))
    return 0;

  fprintf (stderr, "roost-sample: %s\n", error->message);
  return is_understood ? 1 : 2;
}
