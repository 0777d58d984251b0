#include "relay/sync/pull/report.h"
#include "tests/unit/sync/simulation.h"

#define MONTH (29 * DAY_SECONDS)

static const Subject *
find_subject (const Simulation *simulation, const FakeRelay *relay, unsigned person)
{
  Pubkey key = person_key (person);
  return subjects_find (puller_find_peer (simulation->puller, relay->url)->subjects, TOPIC_NOTES,
                        &key);
}

static void
pull (Simulation *simulation, Wishes *wishes)
{
  puller_set_wishes (simulation->puller, wishes);
  simulation_settle (simulation, HOURS (1));
}

static Wishes *
mirroring (const FakeRelay *relay, const char *json)
{
  g_autoptr (Filter) filter = test_filter ("%s", json);
  Wishes *wishes = wishes_following (0, relay);
  wishes_add_mirror (wishes, filter);
  return wishes;
}

/* Most of the notes lie within ten minutes, so that many share a second. */
static void
test_habit (const void *habits)
{
  for (int hurry = false; hurry <= true; hurry++) {
    g_autoptr (Simulation) simulation = simulation_new ();
    FakeRelay *relay = fake_relay_new (simulation, *(const Habits *) habits);
    for (unsigned person = 0; person < 12; person++) {
      fake_relay_fill (relay, person, 75, 0, 600);
      fake_relay_fill (relay, person, 25, 0, MONTH);
    }

    puller_set_hurry (simulation->puller, hurry);
    pull (simulation, wishes_following (12, relay));
    g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 0);
    g_assert_cmpuint (g_hash_table_size (simulation->store), ==, relay->events->len);
    g_assert_cmpuint (find_subject (simulation, relay, 0)->gaps.count, ==, 0);
    g_assert_true (puller_has_synced (simulation->puller));
  }
}

/* Few relays have just one habit. A backfill is cut short, and taken up hours later. Without EOSE
 * the empty time in between is never proven, which must not keep the older notes waiting. */
static void
test_mixed_habits (void)
{
  for (unsigned round = 0; round < 40; round++) {
    g_autoptr (Simulation) simulation = simulation_new ();
    Habits habits = { .nip77 = g_test_rand_bit (),
                      .hints = g_test_rand_bit (),
                      .auth = g_test_rand_bit (),
                      .omits_eose = g_test_rand_bit (),
                      .forges = g_test_rand_bit (),
                      .strays = g_test_rand_bit (),
                      .clamp = g_test_rand_bit () ? 30 : 0,
                      .drops_at = g_test_rand_bit () ? 70 : 0,
                      .most_subscriptions = g_test_rand_bit () ? 2 : 0,
                      .filters_a_minute = g_test_rand_bit () ? 20 : 0 };
    FakeRelay *relay = fake_relay_new (simulation, habits);
    for (unsigned person = 0; person < 3; person++)
      fake_relay_fill (relay, person, 100, HOUR_SECONDS, 20 * DAY_SECONDS);
    puller_set_wishes (simulation->puller, wishes_following (3, relay));
    simulation_run (simulation, SECONDS (3));

    simulation_restart (simulation);
    simulation->slept += HOURS (5);
    puller_set_wishes (simulation->puller, wishes_following (3, relay));
    simulation_run (simulation, HOURS (2));
    fake_relay_publish (relay, simulation_event (simulation, KIND_NOTE, 1, 0, "", NULL));
    simulation_run (simulation, HOURS (2));
    g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 0);
  }
}

static void
test_fetches_little_twice (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ 0 });
  fake_relay_fill (relay, 0, 2000, HOUR_SECONDS, MONTH);
  const Event *too_old = fake_relay_store (
      relay, simulation_event (simulation, KIND_NOTE, 0, 31 * DAY_SECONDS, "", NULL));
  const Event *profile = fake_relay_store (
      relay, simulation_event (simulation, KIND_PROFILE, 0, 900 * DAY_SECONDS, "", NULL));

  pull (simulation, wishes_following (1, relay));
  g_assert_false (simulation_holds (simulation, too_old));
  g_assert_true (simulation_holds (simulation, profile));
  g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 1);
  g_assert_cmpuint (relay->events_sent, <, 2015);
}

/* In simulated time, 21 pages take 1.7 s of round trips; waiting for each check would add 5 s. */
static void
test_runs_ahead_of_checks (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ .clamp = 50, .hints = true });
  fake_relay_fill (relay, 0, 1000, 0, MONTH);

  puller_set_wishes (simulation->puller, wishes_following (1, relay));
  g_assert_cmpint (simulation_settle (simulation, HOURS (1)), <=, 2500);
  g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 0);
}

static void
test_restart_fetches_what_is_new (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ 0 });
  fake_relay_fill (relay, 0, 700, HOUR_SECONDS, MONTH);
  pull (simulation, wishes_following (1, relay));

  simulation_restart (simulation);
  simulation_run (simulation, HOURS (3));
  fake_relay_fill (relay, 0, 10, 0, 2 * HOUR_SECONDS);
  relay->events_sent = 0;
  pull (simulation, wishes_following (1, relay));
  g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 0);
  g_assert_cmpuint (relay->events_sent, <=, 12);

  /* That it kept silent about NIP-77 is remembered. */
  g_assert_cmpuint (relay->reconciliations, ==, 1);
  simulation_restart (simulation);
  pull (simulation, wishes_following (1, relay));
  g_assert_cmpuint (relay->reconciliations, ==, 1);
}

static void
test_stop_at_any_moment_loses_nothing (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ .clamp = 40, .forges = true });
  for (unsigned person = 0; person < 4; person++)
    fake_relay_fill (relay, person, 200, 0, MONTH);

  for (unsigned run = 0; run < 12; run++) {
    puller_set_wishes (simulation->puller, wishes_following (1 + run / 3, relay));
    simulation_run (simulation, g_test_rand_int_range (0, 1000));
    simulation_restart (simulation);
  }
  pull (simulation, wishes_following (4, relay));
  g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 0);
}

static void
test_new_follow_has_its_own_backfill (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ 0 });
  for (unsigned person = 0; person <= 300; person++)
    fake_relay_fill (relay, person, 4, 0, MONTH);
  pull (simulation, wishes_following (300, relay));
  g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 4);

  relay->events_sent = 0;
  pull (simulation, wishes_following (301, relay));
  g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 0);
  g_assert_cmpuint (relay->events_sent, <=, 5);

  /* An unfollowed person's notes may be evicted, so following again starts afresh. */
  pull (simulation, wishes_following (300, relay));
  relay->events_sent = 0;
  pull (simulation, wishes_following (301, relay));
  g_assert_cmpuint (relay->events_sent, >=, 4);
}

/* Their events lie close together, so that the groups' positions are never far apart. */
static void
test_requests_grow_with_the_groups (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ 0 });
  for (unsigned person = 0; person < 2000; person++)
    fake_relay_fill (relay, person, 1, DAY_SECONDS, DAY_SECONDS + 2000);
  pull (simulation, wishes_following (2000, relay));

  /* Eight groups: three pages of notes and one of profiles each, and five live requests. */
  g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 0);
  g_assert_cmpuint (relay->requests, <=, 8 * 4 + 5);
}

static void
test_crowded_second (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ .clamp = 100 });
  for (unsigned person = 0; person < 6; person++) {
    fake_relay_fill (relay, person, person == 5 ? 130 : 60, 5000, 5000);
    fake_relay_fill (relay, person, 5, 0, MONTH);
  }
  int64_t second = simulation_time (simulation) - 5000;
  pull (simulation, wishes_following (6, relay));

  g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 30);
  g_assert_cmpuint (find_subject (simulation, relay, 4)->gaps.count, ==, 0);
  const Spans *gaps = &find_subject (simulation, relay, 5)->gaps;
  g_assert_cmpuint (gaps->count, ==, 1);
  g_assert_cmpint (gaps->items[0].since, ==, second);
  g_assert_cmpint (gaps->items[0].until, ==, second);
}

static void
test_crowded_second_of_one (const void *habits)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, *(const Habits *) habits);
  fake_relay_fill (relay, 0, 1234, 5000, 5000);
  fake_relay_fill (relay, 0, 20, 0, MONTH);
  pull (simulation, wishes_following (1, relay));

  g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 0);
  g_assert_cmpuint (find_subject (simulation, relay, 0)->gaps.count, ==, 0);
}

static void
test_mirror_keeps_its_kinds_and_times (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ .clamp = 50 });
  for (unsigned i = 0; i < 400; i++)
    fake_relay_store (
        relay, simulation_event (simulation, (uint16_t) (1000 + i), i, i * DAY_SECONDS, "", NULL));
  g_autofree char *bounded =
      g_strdup_printf ("{'limit':5,'since':%" G_GINT64_FORMAT ",'until':%" G_GINT64_FORMAT "}",
                       simulation_time (simulation) - 299 * DAY_SECONDS,
                       simulation_time (simulation) - 100 * DAY_SECONDS);

  pull (simulation, mirroring (relay, bounded));
  g_assert_cmpuint (g_hash_table_size (simulation->store), ==, 200);
  pull (simulation, mirroring (relay, "{}"));
  g_assert_cmpuint (g_hash_table_size (simulation->store), ==, 400);
}

static void
test_long_mirror_is_cut_to_fit (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ 0 });
  g_autofree Pubkey *keys = g_new (Pubkey, 2000);
  for (unsigned person = 0; person < 2000; person++) {
    keys[person] = person_key (person);
    fake_relay_fill (relay, person, person % 10 == 9, 0, MONTH);
  }
  g_autoptr (Filter) filter = filter_new ();
  filter_set_authors (filter, keys, 2000);
  Wishes *wishes = wishes_following (0, relay);
  wishes_add_mirror (wishes, filter);
  pull (simulation, wishes);
  g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 0);

  /* Not all of its parts can be live, and those are polled. */
  fake_relay_publish (relay, simulation_event (simulation, KIND_NOTE, 1999, 0, "", NULL));
  simulation_run (simulation, MINUTES (6));
  g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 0);
}

static void
test_future_note_moves_no_position (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ 0 });
  const Event *early =
      fake_relay_store (relay, simulation_event (simulation, KIND_NOTE, 0, -600, "", NULL));
  pull (simulation, wishes_following (1, relay));
  g_assert_true (simulation_holds (simulation, early));

  fake_relay_publish (relay, simulation_event (simulation, KIND_NOTE, 0, -800, "", NULL));
  simulation_run (simulation, SECONDS (1));
  simulation_restart (simulation);
  g_assert_cmpint (spans_top (&find_subject (simulation, relay, 0)->covered), <=,
                   simulation_time (simulation));
}

static void
test_late_events_are_swept_up (const void *habits)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, *(const Habits *) habits);
  fake_relay_fill (relay, 0, 300, 0, MONTH);
  pull (simulation, wishes_following (1, relay));

  fake_relay_fill (relay, 0, 5, HOUR_SECONDS, DAY_SECONDS);
  simulation_run (simulation, HOURS (13));
  g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 0);
  g_assert_cmpuint (relay->connections, ==, 1);
}

static void
test_resync_moves_only_the_change (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ .nip77 = true, .clamp = 100 });
  fake_relay_fill (relay, 0, 1500, HOUR_SECONDS, 300 * DAY_SECONDS);
  fake_relay_store (relay, simulation_event (simulation, KIND_NOTE, 0, MONTH, DECLINED, NULL));
  pull (simulation, mirroring (relay, "{}"));

  fake_relay_fill (relay, 1, 300, HOUR_SECONDS, 300 * DAY_SECONDS);
  relay->events_sent = 0;
  simulation_run (simulation, HOURS (13));
  g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 1);
  g_assert_cmpuint (relay->events_sent, ==, 300);
}

static void
test_held_history_is_reconciled (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *first = fake_relay_new (simulation, (Habits){ 0 });
  FakeRelay *second = fake_relay_new (simulation, (Habits){ .nip77 = true, .clamp = 200 });
  fake_relay_fill (first, 0, 1500, 0, MONTH);
  pull (simulation, wishes_following (1, first));

  g_ptr_array_extend (second->events, first->events, NULL, NULL);
  fake_relay_fill (second, 0, 10, 20 * DAY_SECONDS, MONTH);
  pull (simulation, wishes_following (1, second));
  g_assert_cmpuint (simulation_count_missing (simulation, second), ==, 0);
  g_assert_cmpuint (second->events_sent, ==, 210);
}

static void
test_evicted_history_stays_away (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ .nip77 = true });
  fake_relay_fill (relay, 0, 100, 11 * DAY_SECONDS, MONTH);
  fake_relay_fill (relay, 0, 7, 0, 9 * DAY_SECONDS);
  fake_relay_store (relay, simulation_event (simulation, KIND_PROFILE, 0, MONTH, "", NULL));

  Wishes *wishes = wishes_following (1, relay);
  wishes->reach.evicted_until = simulation_time (simulation) - 10 * DAY_SECONDS;
  pull (simulation, wishes);
  simulation_run (simulation, HOURS (25));
  g_assert_cmpuint (relay->reconciliations, >, 0);
  g_assert_cmpuint (g_hash_table_size (simulation->store), ==, 8);
}

static void
test_lost_events_are_fetched_again (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ 0 });
  fake_relay_fill (relay, 0, 50, 0, MONTH);
  pull (simulation, wishes_following (1, relay));

  g_hash_table_remove_all (simulation->store);
  puller_forget_positions (simulation->puller);
  simulation_settle (simulation, MINUTES (1));
  g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 0);
}

/* The relay forgets us during the night, and no packet says so. */
static void
test_sleep (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ 0 });
  pull (simulation, wishes_following (1, relay));

  fake_relay_disconnected (relay);
  simulation->slept += HOURS (8);
  fake_relay_fill (relay, 0, 40, 0, 8 * HOUR_SECONDS);
  puller_tick (simulation->puller);
  simulation_run (simulation, MINUTES (1));
  g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 0);
}

static void
test_clock_set_back (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ 0 });
  simulation->slept = HOURS (48);
  pull (simulation, wishes_following (1, relay));

  simulation_restart (simulation);
  simulation->slept = 0;
  fake_relay_fill (relay, 0, 5, 0, 600);
  pull (simulation, wishes_following (1, relay));
  simulation_restart (simulation);
  simulation_run (simulation, HOURS (5));
  fake_relay_fill (relay, 0, 5, HOUR_SECONDS, 4 * HOUR_SECONDS);
  pull (simulation, wishes_following (1, relay));
  g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 0);
}

static void
test_live_and_idle (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ 0 });
  pull (simulation, wishes_following (500, relay));

  fake_relay_publish (relay, simulation_event (simulation, KIND_NOTE, 499, 0, "", NULL));
  fake_relay_publish (relay,
                      simulation_event (simulation, KIND_NOTE, 7, 5 * DAY_SECONDS, "", NULL));
  simulation_run (simulation, SECONDS (1));
  g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 0);

  simulation->ticks = relay->requests = 0;
  simulation_run (simulation, HOURS (11));
  g_assert_cmpuint (simulation->ticks, ==, 0);
  g_assert_cmpuint (relay->requests, ==, 0);
}

static void
test_useless_relay (const void *habits)
{
  for (int hurry = false; hurry <= true; hurry++) {
    g_autoptr (Simulation) simulation = simulation_new ();
    FakeRelay *relay = fake_relay_new (simulation, *(const Habits *) habits);
    puller_set_hurry (simulation->puller, hurry);
    puller_set_wishes (simulation->puller, wishes_following (1, relay));
    simulation_settle (simulation, hurry ? MINUTES (1) : MINUTES (5));
    g_assert_cmpuint (find_subject (simulation, relay, 0)->covered.count, ==, 0);

    /* Thirty minutes apart at most, and not much less. */
    relay->connections = relay->requests = 0;
    simulation_run (simulation, HOURS (24));
    g_assert_cmpuint (relay->connections, <=, hurry ? 0 : 85);
    g_assert_cmpuint (relay->connections + relay->requests, >=, hurry ? 0 : 48);
    g_assert_cmpuint (relay->requests, <=, hurry ? 0 : 2000);
  }
}

static void
test_refusal_is_reported_safely (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ .refuses_all = true });
  pull (simulation, wishes_following (1, relay));

  json_t *why = report_why (simulation->puller,
                            wishes_person (puller_get_wishes (simulation->puller), 0), true);
  g_assert_cmpstr (json_string_value (json_object_get (json_array_get (why, 0), "answer")), ==,
                   "incomplete: restricted: members  only");
  json_decref (why);
  g_assert_false (puller_has_synced (simulation->puller));
}

static void
test_newer_positions_are_refused (void)
{
  g_autoptr (Subjects) subjects = subjects_new ();
  g_autoptr (GError) error = NULL;
  RelayMemory memory;
  g_assert_true (positions_load (text_of ("{\"groups\":[7,{\"topic\":"), subjects, &memory, NULL));
  g_assert_false (positions_load (text_of ("{\"version\":2}"), subjects, &memory, &error));
  g_assert_error (error, ROOST_ERROR, ROOST_ERROR_UNSUPPORTED);
}

int
main (int argc, char **argv)
{
  static const struct {
    const char *path;
    GTestDataFunc func;
    Habits habits;
  } cases[] = {
    { "/paging/habit/clamps", test_habit, { 0 } },
    { "/paging/habit/clamps-low", test_habit, { .clamp = 30 } },
    { "/paging/habit/hints", test_habit, { .hints = true, .clamp = 100 } },
    { "/paging/habit/auth", test_habit, { .auth = true } },
    { "/paging/habit/ignores-until", test_habit, { .ignores_until = true } },
    { "/paging/habit/omits-eose", test_habit, { .omits_eose = true } },
    { "/paging/habit/forges", test_habit, { .forges = true, .strays = true, .clamp = 100 } },
    { "/paging/habit/drops", test_habit, { .drops_at = 130 } },
    { "/paging/habit/one-subscription", test_habit, { .most_subscriptions = 1 } },
    { "/paging/habit/rate-limit", test_habit, { .filters_a_minute = 20, .clamp = 40 } },
    { "/paging/crowded/nip77", test_crowded_second_of_one, { .nip77 = true } },
    { "/paging/crowded/larger-page", test_crowded_second_of_one, { .clamp = 5000 } },
    { "/paging/sweep/paging", test_late_events_are_swept_up, { 0 } },
    { "/paging/sweep/nip77", test_late_events_are_swept_up, { .nip77 = true } },
    { "/paging/useless/dead", test_useless_relay, { .dead = true } },
    { "/paging/useless/mute", test_useless_relay, { .mute = true } },
    { "/paging/useless/refuses", test_useless_relay, { .refuses_all = true } },
    { "/paging/useless/only-forges", test_useless_relay, { .only_forges = true } },
  };

  g_test_init (&argc, &argv, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i].habits, cases[i].func);
  g_test_add_func ("/paging/habit/mixed", test_mixed_habits);
  g_test_add_func ("/paging/fetches-little-twice", test_fetches_little_twice);
  g_test_add_func ("/paging/runs-ahead-of-checks", test_runs_ahead_of_checks);
  g_test_add_func ("/paging/restart/fetches-what-is-new", test_restart_fetches_what_is_new);
  g_test_add_func ("/paging/restart/at-any-moment", test_stop_at_any_moment_loses_nothing);
  g_test_add_func ("/paging/restart/newer-format", test_newer_positions_are_refused);
  g_test_add_func ("/paging/new-follow", test_new_follow_has_its_own_backfill);
  g_test_add_func ("/paging/many-groups", test_requests_grow_with_the_groups);
  g_test_add_func ("/paging/crowded/split", test_crowded_second);
  g_test_add_func ("/paging/mirror/kinds-and-times", test_mirror_keeps_its_kinds_and_times);
  g_test_add_func ("/paging/mirror/long", test_long_mirror_is_cut_to_fit);
  g_test_add_func ("/paging/future-note", test_future_note_moves_no_position);
  g_test_add_func ("/paging/nip77/resync", test_resync_moves_only_the_change);
  g_test_add_func ("/paging/nip77/held-history", test_held_history_is_reconciled);
  g_test_add_func ("/paging/evicted", test_evicted_history_stays_away);
  g_test_add_func ("/paging/lost", test_lost_events_are_fetched_again);
  g_test_add_func ("/paging/clock-set-back", test_clock_set_back);
  g_test_add_func ("/paging/sleep", test_sleep);
  g_test_add_func ("/paging/live-and-idle", test_live_and_idle);
  g_test_add_func ("/paging/refusal", test_refusal_is_reported_safely);
  return g_test_run ();
}
