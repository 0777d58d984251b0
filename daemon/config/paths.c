#include "daemon/config/paths.h"

#include "store/system/disk.h"

#define SETTINGS_NAME "roost.conf"
#define SOCKET_NAME "roostd.sock"

Paths *
paths_new (const char *data_dir)
{
  Paths *paths = g_new0 (Paths, 1);

  if (data_dir == NULL)
    data_dir = g_getenv ("ROOST_DATA_DIR");

  if (data_dir != NULL && *data_dir != '\0') {
    paths->data_dir = g_canonicalize_filename (data_dir, NULL);
    paths->store = g_strdup (paths->data_dir);
    paths->media = g_build_filename (paths->data_dir, "media", NULL);
    paths->settings = g_build_filename (paths->data_dir, SETTINGS_NAME, NULL);
    paths->socket = g_build_filename (paths->data_dir, SOCKET_NAME, NULL);
  } else {
    paths->store = g_build_filename (g_get_user_data_dir (), "roost", NULL);
    paths->media = g_build_filename (g_get_user_cache_dir (), "roost", "media", NULL);
    paths->settings = g_build_filename (g_get_user_config_dir (), "roost", SETTINGS_NAME, NULL);
    paths->socket = g_build_filename (g_get_user_runtime_dir (), "roost", SOCKET_NAME, NULL);
  }
  return paths;
}

Paths *
paths_copy (const Paths *paths)
{
  Paths *copy = g_new (Paths, 1);

  *copy = (Paths){
    .data_dir = g_strdup (paths->data_dir),
    .store = g_strdup (paths->store),
    .media = g_strdup (paths->media),
    .settings = g_strdup (paths->settings),
    .socket = g_strdup (paths->socket),
  };
  return copy;
}

void
paths_free (Paths *paths)
{
  g_free (paths->data_dir);
  g_free (paths->store);
  g_free (paths->media);
  g_free (paths->settings);
  g_free (paths->socket);
  g_free (paths);
}

bool
paths_make_parent (const char *path, GError **error)
{
  g_autofree char *parent = g_path_get_dirname (path);

  return disk_make_directory (parent, error);
}
