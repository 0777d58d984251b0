/* The `kv` command of the socket and the CLI: user state for other programs (docs/state.md).
 *
 *   op     arguments                                result
 *   get    namespace key [path]                     {found, value, expires_at?}
 *   set    namespace key value [path] [ttl]         {}
 *   del    namespace key [path]                     {found}
 *   list   [namespace [key] [after] [limit]]        {entries: [{key, value, expires_at?}], more},
 *                                                   or with no namespace {namespaces: [name]}
 *   incr   namespace key [value] [path] [ttl]       {value}
 *   push   namespace key value [path] [ttl]         {length}
 *   pull   namespace key [value] [path] [ttl]       {found, value, length}
 *
 * For `list`, key is a prefix; while `more` is true, ask again with the last key as `after`. `pull`
 * removes every item equal to value, or with no value takes the first. A value is any JSON. With
 * "typed": true it is text from a command line, which inside a list or document stands for the JSON
 * that it spells, if it spells any. Roost's own namespaces can be read but not changed. */
#pragma once

#include <jansson.h>

#include "store/state/state.h"

/* Runs one operation, atomically. Wrong arguments are ROOST_ERROR_INVALID. */
json_t *kv_run (State *state, const json_t *arguments, GError **error);
