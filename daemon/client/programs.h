/* Finding Roost's other programs, so that those that were installed or built together run
 * together. */
#pragma once

/* The path of @name beside this program, or else in @build_folder (such as "daemon/server") of the
 * build tree that this program lies in. Failing both it is @name itself, for a search of PATH. */
char *program_find (const char *name, const char *build_folder);
