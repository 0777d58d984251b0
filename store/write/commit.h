/* Bringing the indexes up to the log. */
#pragma once

#include "store/generation.h"
#include "store/write/pending.h"

/* Indexes @pending, which is all that the log holds between the last commit and @log_length, and is
 * on disk. Readers see all of it or none. After a failure it may be called again, also with more.
 */
bool commit_pending (Generation *generation, Pending *pending, uint64_t log_length, GError **error);
