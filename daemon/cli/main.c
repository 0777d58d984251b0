/* roost: the command line (docs/cli.md). */
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "daemon/cli/cli.h"
#include "store/event/reference.h"
#include "store/system/damage-note.h"

enum {
  EXIT_USAGE = 2,
};

static const struct {
  const char *heading; /* NULL to stay under the one before */
  const Command *commands;
} groups[] = {
  { "Read", view_commands },
  { "Query and move events", req_commands },
  { NULL, import_commands },
  { "Choose what you see", list_commands },
  { NULL, follow_list_commands },
  { "Set up and inspect", settings_commands },
  { NULL, status_commands },
  { NULL, kv_commands },
  { "Look after the store", upkeep_commands },
};

static const Command *
find_command (const char *name, GError **error)
{
  for (size_t i = 0; i < G_N_ELEMENTS (groups); i++)
    for (const Command *command = groups[i].commands; command->name != NULL; command++)
      if (strcmp (command->name, name) == 0)
        return command;
  roost_set_error (error, ROOST_ERROR_INVALID, "there is no command \"%s\"", name);
  return NULL;
}

static void
describe_program (GString *out)
{
  g_string_append (out,
                   "Usage: roost COMMAND [OPTION]... [ARGUMENT]...\n\n"
                   "Read, search and manage the Nostr events that Roost keeps on this disk.\n");
  for (size_t i = 0; i < G_N_ELEMENTS (groups); i++) {
    if (groups[i].heading != NULL)
      g_string_append_printf (out, "\n%s:\n", groups[i].heading);
    for (const Command *command = groups[i].commands; command->name != NULL; command++)
      g_string_append_printf (out, "  %-12s  %s\n", command->name, command->summary);
  }
  g_string_append (out, "\nOptions:\n");
  arguments_describe_options (NULL, out);
  g_string_append (out, "\n'roost COMMAND --help' says more about each.\n");
}

static char *
usage_of (const Command *command)
{
  return g_strjoin (" ", "roost", command->name, command->operands, NULL);
}

static void
describe_command (const Command *command, GString *out)
{
  g_autofree char *usage = usage_of (command);
  g_string_append_printf (out, "Usage: %s\n\n%s.\n\nOptions:\n", usage, command->summary);
  arguments_describe_options (command, out);
  if (command->details != NULL)
    g_string_append_printf (out, "\n%s\n", command->details);
}

/* Comes before all else, so that no message can echo one and no command store one. */
static bool
refuse_secrets (char **words, GError **error)
{
  for (; *words != NULL; words++)
    if (reference_holds_secret (*words))
      return reference_fail_secret (error);
  return true;
}

/* Leaves @command NULL if none is named. */
static bool
read_command_line (Arguments *arguments, char **words, const Command **command, GError **error)
{
  if (!refuse_secrets (words, error) || !arguments_parse (arguments, NULL, words, error))
    return false;
  words += g_strv_length (words) - arguments->operands->len;
  g_ptr_array_set_size (arguments->operands, 0);

  /* `roost help X` is `roost X --help`. */
  char help[] = "--help";
  char *turned[] = { NULL, help, NULL };
  if (g_strcmp0 (words[0], "help") == 0) {
    if (words[1] == NULL)
      return arguments_parse (arguments, NULL, (char *[]){ words[0], help, NULL }, error);
    turned[0] = words[1];
    words = turned;
  }

  return words[0] == NULL || ((*command = find_command (words[0], error)) != NULL &&
                              arguments_parse (arguments, *command, words, error));
}

static bool
run (Cli *cli, const Command *command, GError **error)
{
  if (arguments_has (cli->arguments, "version")) {
    output_line (cli->out, "roost %s", ROOST_VERSION);
    return true;
  }
  if (arguments_has (cli->arguments, "help")) {
    if (command != NULL)
      describe_command (command, cli->out->buffer);
    else
      describe_program (cli->out->buffer);
    return true;
  }
  if (command == NULL)
    return cli_fail_usage (cli, error, "a command is needed, such as feed, search or status");

  int operands = (int) cli->arguments->operands->len;
  if (operands < command->min_operands || operands > command->max_operands) {
    g_autofree char *usage = usage_of (command);
    return cli_fail_usage (cli, error, "too %s arguments; the form is: %s",
                           operands < command->min_operands ? "few" : "many", usage);
  }

  const char *data_dir = arguments_get (cli->arguments, "data-dir");
  if (g_strcmp0 (data_dir, "") == 0)
    return cli_fail_usage (cli, error, "--data-dir is empty");
  cli->paths = paths_new (data_dir);
  damage_note_leave_on_crash (cli->paths->store);
  return command->run (cli, error);
}

/* The store tells of its repairs with g_message(). */
static void
log_message (G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
             const char *message, G_GNUC_UNUSED void *data)
{
  /* This may be any thread, so it has an output of its own. */
  g_autoptr (Output) err = output_new (STDERR_FILENO);
  output_line (err, "roost: %s", message);
  output_flush (err, NULL);
}

/* Were one of the three closed, a file of the store could take its number, and our output. */
static void
occupy_standard_descriptors (void)
{
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
    if (fcntl (fd, F_GETFD) < 0 && open ("/dev/null", O_RDONLY) != fd)
      exit (EXIT_FAILURE);
}

int
main (G_GNUC_UNUSED int argc, char **argv)
{
  occupy_standard_descriptors ();

  /* These become errors of write(), so that locks are let go and the cause can be named. */
  signal (SIGPIPE, SIG_IGN);
  signal (SIGXFSZ, SIG_IGN);
  g_log_set_handler (NULL, G_LOG_LEVEL_MESSAGE | G_LOG_LEVEL_WARNING, log_message, NULL);

  g_auto (Cli) cli = {
    .arguments = arguments_new (),
    .out = output_new (STDOUT_FILENO),
    .err = output_new (STDERR_FILENO),
  };
  g_autoptr (GError) error = NULL;
  const Command *command = NULL;

  cli.misused = !read_command_line (cli.arguments, argv, &command, &error);
  if (!cli.misused)
    run (&cli, command, &error);
  output_flush (cli.out, error == NULL ? &error : NULL);
  output_flush (cli.err, NULL);
  if (error == NULL)
    return EXIT_SUCCESS;

  cli_say (&cli, "roost: %s", error->message);
  if (!cli.misused)
    return EXIT_FAILURE;
  cli_say (&cli, "Try 'roost %s%s--help'.", command != NULL ? command->name : "",
           command != NULL ? " " : "");
  return EXIT_USAGE;
}
