/* Filters from a command line: FILTER operands, and the flags of `nak req`. */
#pragma once

#include "daemon/cli/cli.h"
#include "store/filter/filter.h"

extern const Option filter_options[];

#define FILTER_DETAILS                                                                             \
  "A FILTER is NIP-01's JSON, an npub, note, nevent or naddr, or - to read filters\n"              \
  "from standard input, one a line. An event has to match one FILTER; the options\n"               \
  "are added to each. A TIME is Unix time, ISO 8601, or an age such as 90m or 3d."

/* A Filter for each that the operands give, with the flags added; with no operand, one of the flags
 * alone. An naddr in place of an id stands for its version now in the store, which is opened for
 * that. Marks wrong usage itself. */
GPtrArray *filter_arguments_read (Cli *cli, GError **error);
