/* roost-workload: writes a workload as JSON Lines. */
#include <locale.h>

#include "tests/bench/workload/workload.h"

static bool
parse_order (const char *name, WorkloadOrder *out, GError **error)
{
  static const char *const names[] = { "oldest", "newest", "shuffled" };

  for (size_t order = 0; order < G_N_ELEMENTS (names); order++)
    if (strcmp (name, names[order]) == 0) {
      *out = order;
      return true;
    }
  return roost_fail (error, ROOST_ERROR_INVALID, "--order is oldest, newest or shuffled");
}

static bool
check_options (const WorkloadOptions *options, GError **error)
{
  if (options->count > INT32_MAX || options->follows < 1 || options->follows > 12000)
    return roost_fail (error, ROOST_ERROR_INVALID,
                       "--count cannot be negative, and --follows is from 1 to 12000");
  if ((uint64_t) options->huge_author + options->huge_thread > options->count ||
      options->same_second > options->count)
    return roost_fail (error, ROOST_ERROR_INVALID, "the options ask for more events than --count");
  return true;
}

static bool
parse_arguments (int *argc, char ***argv, WorkloadOptions *options, gboolean *print_account,
                 GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new ("[FILE]");
  g_autofree char *order = NULL;
  gboolean distinct = false;
  const GOptionEntry entries[] = {
    { "count", 'n', 0, G_OPTION_ARG_INT, &options->count, "Events (1000000)", "N" },
    { "seed", 0, 0, G_OPTION_ARG_INT, &options->seed, "Seed (1)", "N" },
    { "follows", 0, 0, G_OPTION_ARG_INT, &options->follows, "People followed (500)", "N" },
    { "until", 0, 0, G_OPTION_ARG_INT64, &options->until, "End of the year, in Unix time", "TIME" },
    { "order", 0, 0, G_OPTION_ARG_STRING, &order, "oldest (first), newest or shuffled", "ORDER" },
    { "cjk-share", 0, 0, G_OPTION_ARG_DOUBLE, &options->cjk_share, "Of the texts (0.08)", "SHARE" },
    { "distinct-authors", 0, 0, G_OPTION_ARG_NONE, &distinct, "A new author for each event", NULL },
    { "bad-signature-every", 0, 0, G_OPTION_ARG_INT, &options->bad_signature_every,
      "Spoil one signature in N", "N" },
    { "huge-author", 0, 0, G_OPTION_ARG_INT, &options->huge_author, "Notes by one follow", "N" },
    { "huge-thread", 0, 0, G_OPTION_ARG_INT, &options->huge_thread, "Replies in one thread", "N" },
    { "same-second", 0, 0, G_OPTION_ARG_INT, &options->same_second, "Events in one second", "N" },
    { "print-account", 0, 0, G_OPTION_ARG_NONE, print_account, "Only print the account's key",
      NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_set_summary (context, "Write a seeded year of signed events as JSON Lines.");
  g_option_context_add_main_entries (context, entries, NULL);
  if (!g_option_context_parse (context, argc, argv, error))
    return false;
  if (*argc > 2)
    return roost_fail (error, ROOST_ERROR_INVALID, "give at most one file");
  options->distinct_authors = distinct;
  return (order == NULL || parse_order (order, &options->order, error)) &&
         check_options (options, error);
}

int
main (int argc, char **argv)
{
  WorkloadOptions options = WORKLOAD_OPTIONS_INIT;
  gboolean print_account = false;
  g_autoptr (GError) error = NULL;
  int status = 2;

  setlocale (LC_CTYPE, "");
  if (parse_arguments (&argc, &argv, &options, &print_account, &error)) {
    g_autoptr (Workload) workload = workload_new (&options);

    if (print_account)
      g_print ("%s\n", bytes32_to_hex (workload_account (workload)).text);
    if (print_account || workload_write (workload, argc > 1 ? argv[1] : "-", &error))
      return 0;
    status = 1;
  }
  g_printerr ("roost-workload: %s\n", error->message);
  return status;
}
