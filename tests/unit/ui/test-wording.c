#include "ui/text/wording.h"

static void
assert_wording (char *found, const char *expected)
{
  g_assert_cmpstr (found, ==, expected);
  g_free (found);
}

static void
test_age (void)
{
  const int64_t now = 1767571200; /* 5 January 2026 */
  assert_wording (wording_age (now + 600, now), "now");
  assert_wording (wording_age (now - 3599, now), "59m");
  assert_wording (wording_age (now - 3600, now), "1h");
  assert_wording (wording_age (now - 6 * 86400, now), "6d");
  assert_wording (wording_age (now - 7 * 86400, now), "29 Dec");
  assert_wording (wording_age (0, now), "1 Jan 1970");
  assert_wording (wording_date (INT64_MAX), "");
}

static void
test_count (void)
{
  assert_wording (wording_count (999), "999");
  assert_wording (wording_count (1234), "1.2K");
  assert_wording (wording_count (9999), "10K");
  assert_wording (wording_count (999999), "1.0M");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_setenv ("TZ", "UTC", TRUE);
  g_test_add_func ("/wording/age", test_age);
  g_test_add_func ("/wording/count", test_count);
  return g_test_run ();
}
