#include "daemon/config/config.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "daemon/config/config-file.h"
#include "daemon/config/setting-types.h"

/* Turns @items, the present value of @setting, into the new one; NULL stands for the default. */
typedef bool (*EditFunc) (const Setting *setting, GPtrArray **items, const char *const *values,
                          GError **error);

GStrv
config_get (const Paths *paths, const char *name, GError **error)
{
  const Setting *setting = setting_find (name, error);
  g_autoptr (GPtrArray) lines = setting != NULL ? config_file_read (paths->settings, error) : NULL;

  if (lines == NULL)
    return NULL;

  g_autoptr (GPtrArray) items = config_file_resolve (lines, NULL, setting);
  if (!settings_check (setting, (const char *const *) items->pdata, error)) {
    g_prefix_error (error, "%s: ", paths->settings);
    return NULL;
  }
  return g_strdupv ((char **) items->pdata);
}

static bool
edit_file (const char *path, const Setting *setting, EditFunc edit, const char *const *values,
           GError **error)
{
  g_autoptr (GPtrArray) lines = config_file_read (path, error);

  if (lines == NULL)
    return false;

  g_autoptr (GPtrArray) items = config_file_resolve (lines, NULL, setting);
  if (!edit (setting, &items, values, error))
    return false;
  config_file_set (lines, setting, items);
  return config_file_write (lines, path, error);
}

/* The file is replaced and so cannot hold a lock. Its folder does, lest two changes lose one. */
static bool
edit_locked (const char *path, const Setting *setting, EditFunc edit, const char *const *values,
             GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);

  if (!paths_make_parent (path, error))
    return false;

  int fd = open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  bool done = fd >= 0 && flock (fd, LOCK_EX) == 0
                  ? edit_file (path, setting, edit, values, error)
                  : roost_fail_errno (error, errno, "cannot lock %s", folder);
  if (fd >= 0)
    close (fd);
  return done;
}

static bool
add_items (const Setting *setting, GPtrArray **items, const char *const *values, GError **error)
{
  g_autoptr (GPtrArray) added = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  if (!settings_check (setting, values, error))
    return false;

  for (unsigned i = 0; i < (*items)->len; i++)
    g_hash_table_add (known, setting_normal_item (setting, (*items)->pdata[i]));
  for (; *values != NULL; values++)
    setting_split (setting, *values, added);
  for (unsigned i = 0; i < added->len; i++)
    if (g_hash_table_add (known, setting_normal_item (setting, added->pdata[i])))
      g_ptr_array_add (*items, g_strdup (added->pdata[i]));
  return true;
}

static bool
replace_items (const Setting *setting, GPtrArray **items, const char *const *values, GError **error)
{
  if (values == NULL || *values == NULL) {
    g_clear_pointer (items, g_ptr_array_unref);
    return true;
  }
  g_ptr_array_set_size (*items, 0);
  return add_items (setting, items, values, error);
}

static bool
remove_item (const Setting *setting, GPtrArray **items, const char *const *values, GError **error)
{
  g_autofree char *unwanted = setting_normal_item (setting, values[0]);
  unsigned before = (*items)->len;

  for (unsigned i = before; i-- > 0;) {
    g_autofree char *item = setting_normal_item (setting, (*items)->pdata[i]);

    if (g_str_equal (item, unwanted))
      g_ptr_array_remove_index (*items, i);
  }
  if ((*items)->len == before)
    return settings_check (setting, values, error) &&
           roost_fail (error, ROOST_ERROR_NOT_FOUND, "%s: that is not in the list", setting->name);

  if ((*items)->len == 0 && setting->fallback == NULL)
    g_clear_pointer (items, g_ptr_array_unref);
  return true;
}

bool
config_set (const Paths *paths, const char *name, const char *const *values, GError **error)
{
  const Setting *setting = setting_find (name, error);

  return setting != NULL && edit_locked (paths->settings, setting, replace_items, values, error);
}

static bool
edit_list (const Paths *paths, const char *name, EditFunc edit, const char *value, GError **error)
{
  const Setting *setting = setting_find (name, error);

  if (setting == NULL)
    return false;
  if (!setting->is_list)
    return roost_fail (error, ROOST_ERROR_INVALID, "%s is not a list", setting->name);
  return edit_locked (paths->settings, setting, edit, (const char *const[]){ value, NULL }, error);
}

bool
config_add (const Paths *paths, const char *name, const char *value, GError **error)
{
  return edit_list (paths, name, add_items, value, error);
}

bool
config_remove (const Paths *paths, const char *name, const char *value, GError **error)
{
  return edit_list (paths, name, remove_item, value, error);
}
