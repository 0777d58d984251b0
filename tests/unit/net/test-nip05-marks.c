#include "store/state/nip05-marks.h"
#include "tests/support/support.h"

enum {
  HOUR = 60 * 60,
  DAY = 24 * HOUR,
};

static const char address[] = "bob@host.invalid";

static Nip05Mark
mark_of (State *state, unsigned person, const char *claim)
{
  Nip05Mark mark;
  g_assert_true (nip05_mark_get (state, test_pubkey (person), claim, &mark, NULL));
  return mark;
}

static Nip05Mark
record (State *state, int64_t now, Nip05Outcome outcome)
{
  state_set_time (state, now);
  g_assert_true (nip05_mark_record (state, test_pubkey (1), address, outcome, NULL));
  return mark_of (state, 1, address);
}

static void
test_life_of_a_mark (void)
{
  g_autoptr (ScratchDir) directory = scratch_dir_new ();
  g_autoptr (State) state = state_open (directory, NULL);
  g_assert_cmpint (mark_of (state, 1, address).ask_again_at, ==, 0);
  g_assert_false (record (state, DAY, NIP05_UNREACHABLE).verified);

  g_assert_true (record (state, DAY, NIP05_CONFIRMED).verified);
  g_assert_false (mark_of (state, 2, address).verified);
  g_assert_false (mark_of (state, 1, "eve@host.invalid").verified);

  Nip05Mark during_outage = record (state, 59 * DAY, NIP05_UNREACHABLE);
  g_assert_true (during_outage.verified);
  g_assert_cmpint (during_outage.ask_again_at, ==, 59 * DAY + HOUR);
  g_assert_false (record (state, 62 * DAY, NIP05_UNREACHABLE).verified);

  g_assert_true (record (state, 63 * DAY, NIP05_CONFIRMED).verified);
  g_assert_false (record (state, 64 * DAY, NIP05_REFUTED).verified);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/nip05-marks/life-of-a-mark", test_life_of_a_mark);
  return g_test_run ();
}
