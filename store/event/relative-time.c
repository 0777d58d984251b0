#include "store/event/relative-time.h"

#include <glib.h>
#include <time.h>

#include "store/stated-limits.h"

enum {
  MINUTE = 60,
  HOUR = 60 * MINUTE,
  DAY = 24 * HOUR,
  WEEK = 7 * DAY,
};

RelativeTime
relative_time (int64_t time, int64_t now)
{
  RelativeTime out = { "now" };
  if (time <= now - WEEK || time > now + LIMIT_FUTURE_SECONDS) {
    struct tm date;
    if (localtime_r (&(time_t){ time }, &date) == NULL ||
        strftime (out.text, sizeof out.text, "%F", &date) == 0)
      return (RelativeTime){ "?" };
    return out;
  }

  int age = (int) (now - time);
  if (age >= DAY)
    g_snprintf (out.text, sizeof out.text, "%dd", age / DAY);
  else if (age >= HOUR)
    g_snprintf (out.text, sizeof out.text, "%dh", age / HOUR);
  else if (age >= MINUTE)
    g_snprintf (out.text, sizeof out.text, "%dm", age / MINUTE);
  return out;
}
