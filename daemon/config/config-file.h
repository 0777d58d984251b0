/* The lines of roost.conf. Private to daemon/config.
 *
 * GKeyFile would not do: it knows no line numbers, lets the last of two equal keys win in silence,
 * and drops comments that follow a value. */
#pragma once

#include "daemon/config/setting-table.h"

typedef struct {
  char *text;
  const Setting *setting; /* NULL for a comment, a blank line, the group, or a fault */
  char *value;
  char *comment; /* what follows the value, from the space before its #; or NULL */
  GError *fault; /* why the line means nothing, or NULL */
} ConfigLine;

/* The ConfigLines of the file at @path; none if it does not exist. A line at fault is no error. */
GPtrArray *config_file_read (const char *path, GError **error);

/* The items of @setting, NULL-terminated: from @flags (which may be NULL), else from @lines, else
 * its default. */
GPtrArray *config_file_resolve (const GPtrArray *lines, const SettingFlags *flags,
                                const Setting *setting);

/* Gives @setting one line for each of @items, where it stood before; or none if @items is NULL. */
void config_file_set (GPtrArray *lines, const Setting *setting, const GPtrArray *items);

/* Atomic and durable. A symbolic link is written through. */
bool config_file_write (const GPtrArray *lines, const char *path, GError **error);
