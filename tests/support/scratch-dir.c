#include "tests/support/support.h"

#include <ftw.h>
#include <stdio.h>

ScratchDir *
scratch_dir_new (void)
{
  g_autoptr (GError) error = NULL;
  char *directory = g_dir_make_tmp ("roost-test-XXXXXX", &error);

  g_assert_no_error (error);
  return directory;
}

static int
remove_entry (const char *path, G_GNUC_UNUSED const struct stat *info, G_GNUC_UNUSED int type,
              G_GNUC_UNUSED struct FTW *place)
{
  return remove (path);
}

void
scratch_dir_free (ScratchDir *directory)
{
  if (directory != NULL && g_file_test (directory, G_FILE_TEST_EXISTS))
    g_assert_no_errno (nftw (directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS));
  g_free (directory);
}
