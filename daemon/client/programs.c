#include "daemon/client/programs.h"

#include <glib.h>

char *
program_find (const char *name, const char *build_folder)
{
  g_autofree char *self = g_file_read_link ("/proc/self/exe", NULL);

  if (self == NULL)
    return g_strdup (name);

  g_autofree char *folder = g_path_get_dirname (self);
  g_autofree char *beside = g_build_filename (folder, name, NULL);

  if (g_file_test (beside, G_FILE_TEST_IS_EXECUTABLE))
    return g_steal_pointer (&beside);

  for (char *slash; (slash = strrchr (self, '/')) != NULL && slash != self;) {
    *slash = '\0';

    g_autofree char *marker = g_build_filename (self, "build.ninja", NULL);
    g_autofree char *built = g_build_filename (self, build_folder, name, NULL);

    if (g_file_test (marker, G_FILE_TEST_EXISTS) && g_file_test (built, G_FILE_TEST_IS_EXECUTABLE))
      return g_steal_pointer (&built);
  }
  return g_strdup (name);
}
