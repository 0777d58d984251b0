#include "daemon/cli/arguments.h"

#include <getopt.h>

enum {
  GOT_OPERAND = 1,
  GOT_LONG_OPTION = 256, /* plus its index */
};

const Option json_options[] = {
  { "json", 0, NULL, "Print JSON, one object a line" },
  { 0 },
};

static const Option common_options[] = {
  { "data-dir", 0, "DIR", "Keep everything in DIR (also $ROOST_DATA_DIR)" },
  { "help", 'h', NULL, "Show this help" },
  { 0 },
};

static const Option program_options[] = {
  { "version", 0, NULL, "Show the version" },
  { 0 },
};

static GPtrArray *
list_options (const Command *command)
{
  const Option *lists[] = { command != NULL ? command->options[0] : program_options,
                            command != NULL ? command->options[1] : NULL, common_options };
  GPtrArray *options = g_ptr_array_new ();
  for (size_t i = 0; i < G_N_ELEMENTS (lists); i++)
    for (const Option *option = lists[i]; option != NULL && option->summary != NULL; option++)
      g_ptr_array_add (options, (void *) option);
  return options;
}

Arguments *
arguments_new (void)
{
  Arguments *arguments = g_new (Arguments, 1);
  arguments->options = g_array_new (false, false, sizeof (GivenOption));
  arguments->operands = g_ptr_array_new_null_terminated (1, NULL, true);
  return arguments;
}

void
arguments_free (Arguments *arguments)
{
  if (arguments == NULL)
    return;
  g_array_unref (arguments->options);
  g_ptr_array_unref (arguments->operands);
  g_free (arguments);
}

static struct option *
describe_to_getopt (const GPtrArray *options, GString *letters)
{
  struct option *names = g_new0 (struct option, options->len + 1), *next = names;
  for (unsigned i = 0; i < options->len; i++) {
    const Option *option = options->pdata[i];
    bool has_value = option->placeholder != NULL;
    if (option->letter != 0)
      g_string_append_printf (letters, "%c%s", option->letter, has_value ? ":" : "");
    if (option->name != NULL)
      *next++ = (struct option){ option->name, has_value, NULL, GOT_LONG_OPTION + (int) i };
  }
  return names;
}

static const Option *
find_option (const GPtrArray *options, int got)
{
  for (unsigned i = 0; i < options->len; i++) {
    const Option *option = options->pdata[i];
    if (got == GOT_LONG_OPTION + (int) i || got == option->letter)
      return option;
  }
  return NULL;
}

static bool
is_dashed_operand (const GPtrArray *options, const char *word)
{
  return word[0] == '-' && word[1] != '-' && word[1] != '\0' &&
         (word[2] != '\0' || find_option (options, word[1]) == NULL);
}

bool
arguments_parse (Arguments *arguments, const Command *command, char **words, GError **error)
{
  g_autoptr (GPtrArray) options = list_options (command);
  g_autoptr (GString) letters = g_string_new (command != NULL ? "-:" : "+:");
  g_autofree struct option *names = describe_to_getopt (options, letters);
  int count = (int) g_strv_length (words);

  /* Has getopt start afresh, without taking a word yet. */
  optind = 0;
  getopt_long (1, words, letters->str, names, NULL);

  while (optind < count) {
    char *word = words[optind];
    if (command != NULL && command->dashed_operands && is_dashed_operand (options, word)) {
      g_ptr_array_add (arguments->operands, words[optind++]);
      continue;
    }

    int got = getopt_long (count, words, letters->str, names, NULL);
    GivenOption given = { find_option (options, got), optarg != NULL ? optarg : "" };
    if (got == -1)
      break;
    if (got == GOT_OPERAND)
      g_ptr_array_add (arguments->operands, optarg);
    else if (got == ':')
      return roost_fail (error, ROOST_ERROR_INVALID, "%s needs a value", word);
    else if (given.option == NULL)
      return roost_fail (error, ROOST_ERROR_INVALID, "unknown option %s", word);
    else
      g_array_append_val (arguments->options, given);
  }

  for (int i = optind; i < count; i++)
    g_ptr_array_add (arguments->operands, words[i]);
  return true;
}

const char *
arguments_get (const Arguments *arguments, const char *name)
{
  for (unsigned i = arguments->options->len; i-- > 0;) {
    const GivenOption *given = &g_array_index (arguments->options, GivenOption, i);
    if (g_strcmp0 (given->option->name, name) == 0)
      return given->value;
  }
  return NULL;
}

bool
arguments_get_number (const Arguments *arguments, const char *name, uint64_t *out, GError **error)
{
  const char *value = arguments_get (arguments, name);
  return value == NULL || g_ascii_string_to_unsigned (value, 10, 0, INT64_MAX, out, NULL) ||
         roost_fail (error, ROOST_ERROR_INVALID, "--%s takes a whole number, not \"%s\"", name,
                     value);
}

const char *
arguments_operand (const Arguments *arguments, size_t index)
{
  return index < arguments->operands->len ? arguments->operands->pdata[index] : NULL;
}

const char *const *
arguments_operands_from (const Arguments *arguments, size_t index)
{
  return (const char *const *) arguments->operands->pdata + index;
}

void
arguments_describe_options (const Command *command, GString *out)
{
  g_autoptr (GPtrArray) options = list_options (command);
  for (unsigned i = 0; i < options->len; i++) {
    const Option *option = options->pdata[i];
    g_autoptr (GString) forms = g_string_new ("    ");
    if (option->letter != 0)
      g_string_printf (forms, "-%c%s", option->letter, option->name != NULL ? ", " : "");
    if (option->name != NULL)
      g_string_append_printf (forms, "--%s", option->name);
    if (option->placeholder != NULL)
      g_string_append_printf (forms, " %s", option->placeholder);
    g_string_append_printf (out, "  %-22s  %s\n", forms->str, option->summary);
  }
}
