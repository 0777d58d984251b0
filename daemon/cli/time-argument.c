#include "daemon/cli/time-argument.h"

#include <string.h>

static bool
parse_number (const char *text, int64_t now, int64_t *out)
{
  static const char units[] = "smhdwy";
  static const int64_t seconds[] = { 1, 60, 3600, 86400, 7 * 86400, 365 * 86400 };

  g_autofree char *digits = g_strndup (text, strspn (text, "0123456789"));
  const char *suffix = text + strlen (digits);
  if (!g_ascii_string_to_signed (digits, 10, 0, INT64_MAX, out, NULL))
    return false;
  if (*suffix == '\0')
    return true;

  const char *unit = strchr (units, *suffix);
  if (unit == NULL || suffix[1] != '\0')
    return false;
  int64_t length = seconds[unit - units];
  *out = *out > now / length ? 0 : now - *out * length;
  return true;
}

static bool
parse_iso (const char *text, DayEdge edge, int64_t *out)
{
  const size_t day = strlen ("2024-03-09"), minute = strlen ("2024-03-09T12:30");

  /* GLib wants the time in full. */
  g_autoptr (GString) whole = g_string_new (text);
  if (whole->len == day)
    g_string_append (whole, edge == DAY_START ? "T00:00:00" : "T23:59:59");
  else if (whole->len >= minute && text[minute - 3] == ':' && text[minute] != ':')
    g_string_insert (whole, (gssize) minute, ":00");

  g_autoptr (GTimeZone) local = g_time_zone_new_local ();
  g_autoptr (GDateTime) time = g_date_time_new_from_iso8601 (whole->str, local);
  if (time != NULL)
    *out = MAX (g_date_time_to_unix (time), 0);
  return time != NULL;
}

bool
time_argument_parse (const char *text, int64_t now, DayEdge edge, int64_t *out, GError **error)
{
  *out = now;
  return strcmp (text, "now") == 0 || parse_number (text, now, out) ||
         parse_iso (text, edge, out) ||
         roost_fail (error, ROOST_ERROR_INVALID,
                     "\"%s\" is no time: give Unix time, a date such as 2024-03-09 or "
                     "2024-03-09T12:30, or an age such as 90m, 12h, 3d or 2w",
                     text);
}
