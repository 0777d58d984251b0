#include "daemon/cli/time-argument.h"
#include "store/event/relative-time.h"

#define NOW 1710000000 /* 2024-03-09T16:00:00Z */

static void
test_arguments (void)
{
  static const struct {
    const char *text;
    int64_t start, end;
  } cases[] = {
    { "0", 0, 0 },
    { "1700000000", 1700000000, 1700000000 },
    { "now", NOW, NOW },
    { "90m", NOW - 5400, NOW - 5400 },
    { "3d", NOW - 3 * 86400, NOW - 3 * 86400 },
    { "9223372036854775807y", 0, 0 },
    { "2024-03-09", NOW - 18 * 3600, NOW + 6 * 3600 - 1 },
    { "2024-03-09T18:00", NOW, NOW },
    { "2024-03-09 18:00:05", NOW + 5, NOW + 5 },
    { "2024-03-09T16:00Z", NOW, NOW },
    { "2024-03-09T11:00:00.250-05:00", NOW, NOW },
    { "1960-01-01", 0, 0 },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    int64_t time;
    g_assert_true (time_argument_parse (cases[i].text, NOW, DAY_START, &time, NULL));
    g_assert_cmpint (time, ==, cases[i].start);
    g_assert_true (time_argument_parse (cases[i].text, NOW, DAY_END, &time, NULL));
    g_assert_cmpint (time, ==, cases[i].end);
  }
}

static void
test_bad_arguments (void)
{
  static const char *const texts[] = {
    "", "d", "-3d", "3M", "3mo", "1.5h", "01/02/2024", "2024-02-30", "99999999999999999999",
  };
  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++) {
    int64_t time;
    g_autoptr (GError) error = NULL;
    g_assert_false (time_argument_parse (texts[i], NOW, DAY_START, &time, &error));
    g_assert_error (error, ROOST_ERROR, ROOST_ERROR_INVALID);
  }
}

static void
test_relative (void)
{
  g_assert_cmpstr (relative_time (NOW + 600, NOW).text, ==, "now");
  g_assert_cmpstr (relative_time (NOW - 59, NOW).text, ==, "now");
  g_assert_cmpstr (relative_time (NOW - 3599, NOW).text, ==, "59m");
  g_assert_cmpstr (relative_time (NOW - 3600, NOW).text, ==, "1h");
  g_assert_cmpstr (relative_time (NOW - 7 * 86400 + 1, NOW).text, ==, "6d");
  g_assert_cmpstr (relative_time (NOW - 7 * 86400, NOW).text, ==, "2024-03-02");
  g_assert_cmpstr (relative_time (NOW + 7 * 3600, NOW).text, ==, "2024-03-10");
  g_assert_cmpstr (relative_time (INT64_MAX, NOW).text, ==, "?");
}

int
main (int argc, char **argv)
{
  g_setenv ("TZ", "EET-2", true);
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/time/arguments", test_arguments);
  g_test_add_func ("/time/bad-arguments", test_bad_arguments);
  g_test_add_func ("/time/relative", test_relative);
  return g_test_run ();
}
