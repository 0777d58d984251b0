/* Running another of Roost's programs to its end. */
#pragma once

#include <gio/gio.h>

typedef void (*SiblingEndFunc) (const GError *error, void *data);

/* @command is the program's name and arguments, and @folder is as for program_find(). @ended gets
 * NULL if it succeeded. It may be called before this returns, and is not called once @cancellable
 * is cancelled, which leaves the program running. */
void sibling_run (const char *const *command, const char *folder, GCancellable *cancellable,
                  SiblingEndFunc ended, void *data);
