#include "daemon/config/config-file.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "daemon/config/setting-types.h"
#include "store/event/plain.h"

#define GROUP "[roost]"
#define NO_BREAK_SPACE "\xc2\xa0"
#define MAX_FILE_BYTES (16 << 20)

static void
config_line_free (void *data)
{
  ConfigLine *line = data;

  g_free (line->text);
  g_free (line->value);
  g_free (line->comment);
  g_clear_error (&line->fault);
  g_free (line);
}

/* Cuts off and returns a comment, which begins with space and # outside double quotes. */
static char *
take_comment (char *text)
{
  bool quoted = false;

  for (char *c = text; *c != '\0'; c++) {
    if (quoted && c[0] == '\\' && c[1] != '\0') {
      c++;
    } else if (*c == '"') {
      quoted = !quoted;
    } else if (!quoted && g_ascii_isspace (c[0]) && c[1] == '#') {
      char *comment = g_strdup (c);
      *c = '\0';
      return comment;
    }
  }
  return NULL;
}

static char *
without_quotes (const char *value)
{
  size_t length = strlen (value);

  if (length >= 2 && strchr ("\"'", value[0]) != NULL && value[length - 1] == value[0])
    return g_strndup (value + 1, length - 2);
  return g_strdup (value);
}

/* Text that was pasted from a web page brings no-break spaces along. Between quotes they may be
 * meant. */
static char *
trimmed (const char *text)
{
  GString *copy = g_string_new (text);

  if (strchr (text, '"') == NULL)
    g_string_replace (copy, NO_BREAK_SPACE, " ", 0);
  return g_strstrip (g_string_free (copy, false));
}

/* Takes over @text. */
static ConfigLine *
config_line_new (char *text)
{
  ConfigLine *line = g_new0 (ConfigLine, 1);
  g_autofree char *words = trimmed (text);

  line->text = text;
  if (words[0] == '\0' || words[0] == '#' || words[0] == ';')
    return line;

  line->comment = take_comment (words);
  if (g_ascii_strcasecmp (g_strchomp (words), GROUP) == 0)
    return line;

  char *equals = strchr (words, '=');
  if (!g_utf8_validate (words, -1, NULL)) {
    roost_set_error (&line->fault, ROOST_ERROR_INVALID, "this is not UTF-8 text");
  } else if (words[0] == '[') {
    roost_set_error (&line->fault, ROOST_ERROR_INVALID, "the only group is " GROUP);
  } else if (equals == NULL) {
    roost_set_error (&line->fault, ROOST_ERROR_INVALID, "expected NAME = VALUE");
  } else {
    *equals = '\0';
    line->setting = setting_find (g_strchomp (words), &line->fault);
    line->value = without_quotes (g_strchug (equals + 1));
  }
  return line;
}

static bool
fail_file (GError **error, GError *cause)
{
  roost_set_error (error, ROOST_ERROR_IO, "%s", cause->message);
  return false;
}

static bool
read_text (const char *path, char **text, GError **error)
{
  g_autoptr (GError) cause = NULL;
  struct stat status;
  gsize length = 0;

  if (stat (path, &status) == 0 && status.st_size > MAX_FILE_BYTES)
    return roost_fail (error, ROOST_ERROR_LIMIT, "%s is larger than %d MiB", path,
                       MAX_FILE_BYTES >> 20);

  if (!g_file_get_contents (path, text, &length, &cause)) {
    *text = g_strdup ("");
    return g_error_matches (cause, G_FILE_ERROR, G_FILE_ERROR_NOENT) || fail_file (error, cause);
  }
  if (strlen (*text) != length)
    return roost_fail (error, ROOST_ERROR_INVALID, "%s is not UTF-8 text: save it as such", path);
  return true;
}

GPtrArray *
config_file_read (const char *path, GError **error)
{
  g_autofree char *text = NULL;

  if (!read_text (path, &text, error))
    return NULL;

  GPtrArray *lines = g_ptr_array_new_with_free_func (config_line_free);
  const char *next = text;

  if (g_str_has_prefix (next, BYTE_ORDER_MARK))
    next += strlen (BYTE_ORDER_MARK);
  while (*next != '\0') {
    size_t length = strcspn (next, "\r\n");

    g_ptr_array_add (lines, config_line_new (g_strndup (next, length)));
    next += length;
    next += *next == '\r';
    next += *next == '\n';
  }
  return lines;
}

/* Appends what a flag or else the file gives @setting. False if neither mentions it. */
static bool
collect (const GPtrArray *lines, const SettingFlags *flags, const Setting *setting,
         GPtrArray *items)
{
  const char *const *given = flags != NULL ? setting_flags_get (flags, setting) : NULL;
  bool mentioned = given != NULL;

  for (size_t i = 0; given != NULL && given[i] != NULL; i++)
    setting_split (setting, given[i], items);

  for (unsigned i = 0; given == NULL && i < lines->len; i++) {
    const ConfigLine *line = lines->pdata[i];

    if (line->setting == setting) {
      setting_split (setting, line->value, items);
      mentioned = true;
    }
  }
  return mentioned;
}

GPtrArray *
config_file_resolve (const GPtrArray *lines, const SettingFlags *flags, const Setting *setting)
{
  GPtrArray *items = g_ptr_array_new_null_terminated (1, g_free, true);

  /* An empty list is a choice, while an empty single value is none. */
  if (collect (lines, flags, setting, items) && setting->is_list)
    return items;

  if (items->len == 0 && setting->fallback_key != NULL)
    collect (lines, flags, setting_find (setting->fallback_key, NULL), items);
  if (items->len == 0 && setting->fallback != NULL)
    setting_split (setting, setting->fallback, items);
  return items;
}

/* Takes the lines of @setting out of @lines, and returns where the first one stood. */
static unsigned
take_lines (GPtrArray *lines, const Setting *setting, GPtrArray *taken)
{
  unsigned place = lines->len;

  for (unsigned i = lines->len; i-- > 0;) {
    if (((ConfigLine *) lines->pdata[i])->setting == setting) {
      g_ptr_array_insert (taken, 0, g_ptr_array_steal_index (lines, i));
      place = i;
    }
  }
  return place;
}

/* A comment stays with its item; for a setting with one value, with whatever that becomes. */
static char *
take_comment_of (GPtrArray *old_lines, const char *item)
{
  for (unsigned i = 0; i < old_lines->len; i++) {
    ConfigLine *line = old_lines->pdata[i];

    if (line->comment != NULL && (!line->setting->is_list || g_str_equal (line->value, item)))
      return g_steal_pointer (&line->comment);
  }
  return NULL;
}

void
config_file_set (GPtrArray *lines, const Setting *setting, const GPtrArray *items)
{
  g_autoptr (GPtrArray) old_lines = g_ptr_array_new_with_free_func (config_line_free);

  if (lines->len == 0)
    g_ptr_array_add (lines, config_line_new (g_strdup (GROUP)));

  int place = (int) take_lines (lines, setting, old_lines);
  for (unsigned i = 0; items != NULL && i < MAX (items->len, 1); i++) {
    const char *item = i < items->len ? items->pdata[i] : "";
    g_autofree char *comment = take_comment_of (old_lines, item);
    char *text = g_strconcat (setting->name, " = ", item, comment, NULL);

    g_ptr_array_insert (lines, place++, config_line_new (g_strchomp (text)));
  }

  for (unsigned i = 0; i < old_lines->len; i++) {
    char *comment = g_steal_pointer (&((ConfigLine *) old_lines->pdata[i])->comment);

    if (comment != NULL)
      g_ptr_array_insert (lines, place++, config_line_new (g_strchug (comment)));
  }
}

bool
config_file_write (const GPtrArray *lines, const char *path, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GError) cause = NULL;
  g_autofree char *target = realpath (path, NULL);

  for (unsigned i = 0; i < lines->len; i++)
    g_string_append_printf (text, "%s\n", ((ConfigLine *) lines->pdata[i])->text);

  return g_file_set_contents_full (target != NULL ? target : path, text->str, (gssize) text->len,
                                   G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                   0600, &cause) ||
         fail_file (error, cause);
}
