/* A command line, taken apart. Its strings are borrowed from argv, and need not be UTF-8. */
#pragma once

#include <stdint.h>

#include "daemon/cli/command.h"

typedef struct {
  const Option *option;
  const char *value; /* "" for a switch */
} GivenOption;

typedef struct {
  GArray *options;     /* GivenOption, in the order given */
  GPtrArray *operands; /* const char *, NULL-terminated */
} Arguments;

Arguments *arguments_new (void);
void arguments_free (Arguments *arguments);

/* Adds what follows the first of the NULL-terminated @words. With a NULL @command, takes only the
 * options that all commands have, and everything from the first operand on is an operand. */
bool arguments_parse (Arguments *arguments, const Command *command, char **words, GError **error);

/* The last value of the option with this long name, or NULL if it was not given. */
const char *arguments_get (const Arguments *arguments, const char *name);

static inline bool
arguments_has (const Arguments *arguments, const char *name)
{
  return arguments_get (arguments, name) != NULL;
}

/* Leaves @out alone if the option was not given. At most INT64_MAX. */
bool arguments_get_number (const Arguments *arguments, const char *name, uint64_t *out,
                           GError **error);

/* NULL past the last. */
const char *arguments_operand (const Arguments *arguments, size_t index);

/* The operands from number @index on, which is at most their count. */
const char *const *arguments_operands_from (const Arguments *arguments, size_t index);

/* Appends a line for each option of @command, which may be NULL as above. */
void arguments_describe_options (const Command *command, GString *out);
