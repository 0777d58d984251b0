/* The commands of `roost`. Parsing, --help and the shell completions all follow from these. */
#pragma once

#include <limits.h>

#include "store/error.h"

typedef struct Cli Cli; /* cli.h */

/* A list of options ends with { 0 }. */
typedef struct {
  const char *name;        /* the long form; NULL if there is only the letter */
  char letter;             /* or 0 */
  const char *placeholder; /* for its value; NULL for a switch */
  const char *summary;
} Option;

#define ANY_NUMBER INT_MAX
#define KEY_DETAILS "A KEY is hex, an npub, an nprofile or a nostr: URI."

/* A list of commands ends with { 0 }. */
typedef struct {
  const char *name;
  const char *operands; /* as in a usage line; may be NULL */
  const char *summary;
  const char *details; /* lines of at most 80 columns for --help; may be NULL */
  int min_operands, max_operands;
  const Option *options[2]; /* either may be NULL */
  bool dashed_operands;     /* whether -word is an operand, unless it is exactly an option */

  /* On failure the error is printed, and roost exits with 1; see cli_misused() for 2. */
  bool (*run) (Cli *cli, GError **error);
} Command;

/* Just --json. */
extern const Option json_options[];

extern const Command view_commands[];
extern const Command req_commands[];
extern const Command import_commands[];
extern const Command list_commands[];
extern const Command settings_commands[];
extern const Command kv_commands[];
extern const Command status_commands[];
extern const Command follow_list_commands[];
extern const Command upkeep_commands[];
