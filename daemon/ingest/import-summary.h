/* What an import has done, and its form on the socket. */
#pragma once

#include <jansson.h>

#include "store/error.h"

#include <stdint.h>

/* Rejections past this many are only counted. */
#define IMPORT_MAX_PROBLEMS 5000

typedef struct {
  uint64_t line; /* counted from 1 */
  char *reason;  /* UTF-8 that may quote the input, control characters included */
} ImportProblem;

typedef struct {
  uint64_t bytes_done;  /* how far into the input the counts reach */
  uint64_t bytes_total; /* 0 if unknown, as for a pipe */
  uint64_t added, duplicates, superseded, deleted, expired, ephemeral, rejected;
  GArray *problems; /* ImportProblem, in the order of the input */
} ImportSummary;

ImportSummary *import_summary_new (void);
void import_summary_free (ImportSummary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ImportSummary, import_summary_free)

/* Counts a rejection, and lists it if there is room. */
void import_summary_reject (ImportSummary *summary, uint64_t line, const char *reason);

/* An object with the fields above, under the same names. Progress reports leave the problems out.
 * With them it stays below LIMIT_MESSAGE_BYTES. */
json_t *import_summary_to_json (const ImportSummary *summary, bool with_problems);
ImportSummary *import_summary_from_json (const json_t *object, GError **error);
