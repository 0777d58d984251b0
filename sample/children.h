/* The programs that the sample runs. While it waits for one, the main context keeps turning, and
 * with it the relay. SIGINT, SIGTERM and SIGHUP end the wait instead of the process, so that
 * the caller can clean up. */
#pragma once

#include "daemon/config/paths.h"

typedef struct Children Children;

typedef enum {
  PROGRAM_DAEMON,
  PROGRAM_CLI,
  PROGRAM_READER,
} Program;

/* Every program gets the data folder of @paths, which must outlive the result. */
Children *children_new (const Paths *paths);

/* Stops the daemon, whoever started it, and waits until it is gone. */
void children_free (Children *children);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Children, children_free)

/* Runs @program to its end. @arguments ends with NULL. After a signal this and the next function
 * fail with G_IO_ERROR_CANCELLED. */
bool children_run (Children *children, Program program, const char *const *arguments,
                   GError **error);

/* Starts the daemon, and returns once it answers. */
bool children_start_daemon (Children *children, GError **error);
