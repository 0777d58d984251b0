#include "ui/text/wording.h"

#include <glib/gi18n.h>

enum {
  MINUTE = 60,
  HOUR = 60 * MINUTE,
  DAY = 24 * HOUR,
  WEEK = 7 * DAY,
  HALF_A_YEAR = 182 * DAY,
};

static char *
format_time (int64_t time, const char *format)
{
  g_autoptr (GDateTime) local = g_date_time_new_from_unix_local (time);
  return local != NULL ? g_date_time_format (local, format) : g_strdup ("");
}

char *
wording_age (int64_t time, int64_t now)
{
  int64_t age = now - time;
  if (age < MINUTE)
    return g_strdup (C_ ("age", "now"));
  if (age < HOUR)
    return g_strdup_printf (C_ ("age in minutes", "%dm"), (int) (age / MINUTE));
  if (age < DAY)
    return g_strdup_printf (C_ ("age in hours", "%dh"), (int) (age / HOUR));
  if (age < WEEK)
    return g_strdup_printf (C_ ("age in days", "%dd"), (int) (age / DAY));
  /* Translators: a strftime format, as in "5 Jan". */
  return age < HALF_A_YEAR ? format_time (time, _ ("%-d %b")) : wording_date (time);
}

char *
wording_date (int64_t time)
{
  /* Translators: a strftime format, as in "5 Jan 2026". */
  return format_time (time, _ ("%-d %b %Y"));
}

char *
wording_date_and_time (int64_t time)
{
  /* Translators: a strftime format, as in "5 January 2026, 14:30". */
  return format_time (time, _ ("%-d %B %Y, %H:%M"));
}

char *
wording_count (uint64_t count)
{
  if (count < 1000)
    return g_strdup_printf ("%u", (unsigned) count);
  if (count < 999500)
    return g_strdup_printf (C_ ("thousands", "%.*fK"), count < 9950, (double) count / 1e3);
  return g_strdup_printf (C_ ("millions", "%.*fM"), count < 9950000, (double) count / 1e6);
}

char *
wording_error (const GError *error)
{
  char *sentence = g_utf8_make_valid (error->message, -1);
  if (!g_str_has_prefix (sentence, "roost"))
    sentence[0] = g_ascii_toupper (sentence[0]);
  return sentence;
}

const char *
wording_nip05 (const char *address)
{
  return g_str_has_prefix (address, "_@") ? address + 2 : address;
}
