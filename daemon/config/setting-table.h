/* The one table of settings, from which come the keys of roost.conf, the flags of roostd, their
 * checks, their defaults and their help. */
#pragma once

#include "store/error.h"

typedef struct SettingType SettingType; /* setting-types.h */

typedef struct {
  const char *name;        /* the key, and the flag */
  const char *placeholder; /* for its value in help; NULL for a switch, which is true or false */
  const char *summary;
  const char *fallback;     /* the default as it would be written, or NULL for none */
  const char *fallback_key; /* a setting whose value, if it has one, replaces the default */
  bool is_list;
  bool is_flag; /* false if only the file may set it */
  const SettingType *type;
  size_t offset; /* of its field in Settings */
} Setting;

/* The table ends with an entry whose name is NULL. */
const Setting *setting_table (void);

/* ROOST_ERROR_NOT_FOUND if there is no such setting. */
const Setting *setting_find (const char *name, GError **error);

/* The values that a command line gave. */
typedef struct SettingFlags SettingFlags;

/* Adds a flag for each setting that has one to @context, whose parsing then fills the result. */
SettingFlags *setting_flags_new (GOptionContext *context);
void setting_flags_free (SettingFlags *flags);

/* NULL if the flag was not given. */
const char *const *setting_flags_get (const SettingFlags *flags, const Setting *setting);
