#include "daemon/config/settings.h"

#include "daemon/config/config-file.h"
#include "daemon/config/setting-types.h"
#include "store/event/plain.h"
#include "store/event/reference.h"

/* Of a bad value, this many characters are quoted. */
#define QUOTED_LENGTH 80

static Settings *
settings_new (void)
{
  Settings *settings = g_atomic_rc_box_new0 (Settings);

  settings->follows = g_array_new (false, false, sizeof (Pubkey));
  settings->relays = g_ptr_array_new_with_free_func (g_free);
  settings->lookup_relays = g_ptr_array_new_with_free_func (g_free);
  settings->fallback_relays = g_ptr_array_new_with_free_func (g_free);
  settings->mirrors = filter_list_new ();
  settings->allowed_origins = g_ptr_array_new_with_free_func (g_free);
  settings->allowed_hosts = g_ptr_array_new_with_free_func (g_free);
  settings->allowed_writers = g_array_new (false, false, sizeof (Pubkey));
  return settings;
}

static void
settings_clear (void *data)
{
  Settings *settings = data;

  g_free (settings->account);
  g_array_unref (settings->follows);
  g_ptr_array_unref (settings->relays);
  g_ptr_array_unref (settings->lookup_relays);
  g_ptr_array_unref (settings->fallback_relays);
  g_ptr_array_unref (settings->mirrors);
  g_free (settings->proxy);
  if (settings->listen != NULL)
    g_free (settings->listen->host);
  g_free (settings->listen);
  g_ptr_array_unref (settings->allowed_origins);
  g_ptr_array_unref (settings->allowed_hosts);
  g_array_unref (settings->allowed_writers);
}

Settings *
settings_ref (Settings *settings)
{
  return g_atomic_rc_box_acquire (settings);
}

void
settings_unref (Settings *settings)
{
  g_atomic_rc_box_release_full (settings, settings_clear);
}

static bool
apply_item (Settings *settings, const Setting *setting, const char *item, GError **error)
{
  if (reference_holds_secret (item))
    return roost_fail (error, ROOST_ERROR_INVALID,
                       "%s: that is a secret key (nsec), which Roost never takes", setting->name);
  if (!g_utf8_validate (item, -1, NULL))
    return roost_fail (error, ROOST_ERROR_INVALID, "%s: this is not UTF-8 text", setting->name);

  g_autoptr (GError) cause = NULL;
  if (setting->type->parse (item, (char *) settings + setting->offset, &cause))
    return true;

  /* A mistyped key may be a secret one, and what stands before an @ may be a password. */
  if (setting->type == &setting_type_key || setting->type == &setting_type_keys ||
      strchr (item, '@') != NULL)
    return roost_fail (error, ROOST_ERROR_INVALID, "%s: %s", setting->name, cause->message);

  g_autofree char *quoted = plain_shorten (item, QUOTED_LENGTH);
  return roost_fail (error, ROOST_ERROR_INVALID, "%s: '%s': %s", setting->name, quoted,
                     cause->message);
}

static bool
apply (Settings *settings, const Setting *setting, const char *const *values, GError **error)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_free);

  for (; values != NULL && *values != NULL; values++)
    setting_split (setting, *values, items);
  if (!setting->is_list && items->len > 1)
    return roost_fail (error, ROOST_ERROR_INVALID, "%s: takes one value", setting->name);

  for (unsigned i = 0; i < items->len; i++)
    if (!apply_item (settings, setting, items->pdata[i], error))
      return false;
  return true;
}

bool
settings_check (const Setting *setting, const char *const *values, GError **error)
{
  g_autoptr (Settings) scratch = settings_new ();

  return apply (scratch, setting, values, error);
}

/* Every line must be right, also one that a flag overrides: the next run may lack the flag. */
static bool
check_lines (const GPtrArray *lines, const char *path, GError **error)
{
  g_autoptr (GHashTable) first_line = g_hash_table_new (NULL, NULL);

  for (unsigned number = 1; number <= lines->len; number++) {
    const ConfigLine *line = lines->pdata[number - 1];
    const Setting *setting = line->setting;
    unsigned first = GPOINTER_TO_UINT (g_hash_table_lookup (first_line, setting));
    g_autoptr (GError) fault = line->fault != NULL ? g_error_copy (line->fault) : NULL;

    if (setting != NULL && first != 0 && !setting->is_list)
      roost_set_error (&fault, ROOST_ERROR_INVALID, "%s: already set on line %u", setting->name,
                       first);
    else if (setting != NULL)
      settings_check (setting, (const char *const[]){ line->value, NULL }, &fault);

    if (fault != NULL)
      return roost_fail (error, ROOST_ERROR_INVALID, "%s:%u: %s", path, number, fault->message);
    g_hash_table_insert (first_line, (void *) setting, GUINT_TO_POINTER (number));
  }
  return true;
}

Settings *
settings_load (const char *path, const SettingFlags *flags, GError **error)
{
  g_autoptr (GPtrArray) lines = config_file_read (path, error);
  g_autoptr (Settings) settings = settings_new ();

  if (lines == NULL || !check_lines (lines, path, error))
    return NULL;

  for (const Setting *setting = setting_table (); setting->name != NULL; setting++) {
    g_autoptr (GPtrArray) items = config_file_resolve (lines, flags, setting);

    /* The lines were found right, so only a flag can be wrong. */
    if (!apply (settings, setting, (const char *const *) items->pdata, error)) {
      g_prefix_error (error, "--");
      return NULL;
    }
  }
  return g_steal_pointer (&settings);
}
