#include "store/upkeep/backup.h"

#include <errno.h>

#include "store/system/disk.h"
#include "store/write/rebuild.h"

bool
backup_store (Store *store, State *state, const char *directory, GError **error)
{
  if (!disk_make_directory (directory, error))
    return false;
  g_autoptr (GDir) folder = g_dir_open (directory, 0, NULL);
  if (folder == NULL)
    return roost_fail_errno (error, errno, "cannot read %s", directory);
  if (g_dir_read_name (folder) != NULL)
    return roost_fail (error, ROOST_ERROR_INVALID, "%s is not empty", directory);

  /* User state goes first: its sync positions must not claim events that the copy lacks. */
  return state_copy (state, directory, error) && rebuild_copy_store (store, directory, error);
}

bool
backup_file (const char *path, const char *directory, const char *name, GError **error)
{
  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    return true;

  g_autofree char *copy = g_build_filename (directory, name, NULL);
  g_autofree char *contents = NULL;
  size_t size;
  return g_file_get_contents (path, &contents, &size, error) &&
         g_file_set_contents_full (copy, contents, (gssize) size,
                                   G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                   0600, error);
}
