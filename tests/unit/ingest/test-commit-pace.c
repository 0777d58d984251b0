#include <glib.h>

#include "daemon/ingest/commit-pace.h"
#include "daemon/ingest/rate-meter.h"

#define MS G_TIME_SPAN_MILLISECOND
#define SECOND G_TIME_SPAN_SECOND

/* Writes at @now and commits when that falls due. Returns how long it was put off. */
static int64_t
play_window (CommitPace *pace, int64_t *now, int64_t cost)
{
  int64_t start = *now;

  commit_pace_note_write (pace, start);
  int64_t due = MAX (commit_pace_due (pace, true, false), start);
  *now = due + cost;
  commit_pace_note_commit (pace, true, due, *now);
  return due - start;
}

static void
test_live (void)
{
  CommitPace pace = { 0 };

  g_assert_cmpint (commit_pace_due (&pace, false, true), ==, INT64_MAX);
  commit_pace_note_write (&pace, SECOND);
  g_assert_cmpint (commit_pace_due (&pace, false, true), <=, SECOND);
  /* A steady stream cannot put the commit off. */
  commit_pace_note_write (&pace, 2 * SECOND);
  g_assert_cmpint (commit_pace_due (&pace, false, false), ==, SECOND + 20 * MS);
}

static void
test_bulk_windows (void)
{
  CommitPace pace = { 0 };
  int64_t now = SECOND;

  g_assert_cmpint (play_window (&pace, &now, MS), ==, 0);
  g_assert_cmpint (play_window (&pace, &now, MS), ==, 250 * MS);
  g_assert_cmpint (play_window (&pace, &now, MS), ==, SECOND);
  g_assert_cmpint (play_window (&pace, &now, MS), ==, 4 * SECOND);
  g_assert_cmpint (play_window (&pace, &now, 5 * SECOND), ==, 4 * SECOND);
  g_assert_cmpint (play_window (&pace, &now, 100 * SECOND), ==, 15 * SECOND);
  g_assert_cmpint (play_window (&pace, &now, MS), ==, 60 * SECOND);

  /* A lull shows what has come. */
  commit_pace_note_write (&pace, now);
  g_assert_cmpint (commit_pace_due (&pace, true, true), ==, now + 500 * MS);

  /* The next backlog starts with a first page again. */
  commit_pace_note_commit (&pace, false, now, now);
  g_assert_cmpint (play_window (&pace, &now, MS), ==, 0);
}

static void
test_retries (void)
{
  static const int64_t delays[] = { 100, 200, 400, 800, 1600, 3200, 5000, 5000 };
  CommitPace pace = { 0 };

  for (size_t i = 0; i < G_N_ELEMENTS (delays); i++) {
    commit_pace_note_failure (&pace, SECOND);
    g_assert_cmpint (commit_pace_due (&pace, false, true), ==, SECOND + delays[i] * MS);
  }
  commit_pace_note_commit (&pace, false, SECOND, SECOND);
  g_assert_cmpint (commit_pace_due (&pace, false, true), ==, INT64_MAX);
}

static void
test_rate (void)
{
  RateMeter meter = { 0 };

  for (int64_t now = 100 * SECOND; now < 110 * SECOND + 500 * MS; now += 100 * MS)
    rate_meter_add (&meter, now, 30);
  g_assert_cmpfloat_with_epsilon (rate_meter_per_second (&meter, 110 * SECOND + 500 * MS), 300, 1);
  g_assert_cmpfloat (rate_meter_per_second (&meter, 115 * SECOND), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/commit-pace/live", test_live);
  g_test_add_func ("/commit-pace/bulk-windows", test_bulk_windows);
  g_test_add_func ("/commit-pace/retries", test_retries);
  g_test_add_func ("/rate-meter/steady-then-idle", test_rate);
  return g_test_run ();
}
