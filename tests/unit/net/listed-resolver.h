/* A GResolver that knows only the names that it is given, and never asks the network. */
#pragma once

#include <gio/gio.h>

/* Makes it the default. Each of @entries, which must last, is "NAME=ADDRESS[,ADDRESS]...". Every
 * look-up is printed as ["lookup", NAME]. */
void listed_resolver_install (char **entries);
