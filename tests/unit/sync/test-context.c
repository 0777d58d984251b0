#include "relay/sync/context/fetch.h"
#include "tests/unit/sync/simulation.h"

enum {
  STRANGER = 100
};

static void
ignore_progress (bool urgent G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
}

static void
ignore_fetch_progress (void *data G_GNUC_UNUSED)
{
}

static Simulation *
simulation_with_context (void)
{
  Simulation *simulation = simulation_new ();
  simulation->context = context_new (simulation->puller, ignore_progress, NULL);
  return simulation;
}

static Event *
add_note (FakeRelay *relay, unsigned person, int64_t age)
{
  return fake_relay_store (relay,
                           simulation_event (relay->simulation, KIND_NOTE, person, age, "", NULL));
}

/* @name is that of the tag which points to @target, and @hint may be NULL. */
static Event *
add_pointing (FakeRelay *relay, uint16_t kind, unsigned person, const char *name,
              const Event *target, const FakeRelay *hint)
{
  g_autofree char *tags = g_strdup_printf ("[[\"%s\",\"%s\",\"%s\"]]", name, TEST_HEX (&target->id),
                                           hint != NULL ? hint->url : "");
  return fake_relay_store (relay, simulation_event (relay->simulation, kind, person, 60, "", tags));
}

static Event *
add_profile (FakeRelay *relay, unsigned person)
{
  return fake_relay_store (relay,
                           simulation_event (relay->simulation, KIND_PROFILE, person, 9, "", NULL));
}

static void
test_is_batched (void)
{
  g_autoptr (Simulation) simulation = simulation_with_context ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ .clamp = 200 });
  for (unsigned i = 0; i < 600; i++) {
    static const uint16_t kinds[] = { KIND_NOTE, KIND_NOTE, KIND_REPOST };
    const Event *target = add_note (relay, STRANGER + i % 20, 100 * DAY_SECONDS + i);
    add_pointing (relay, kinds[i % 3], i % 10, i % 3 == 1 ? "q" : "e", target, NULL);
  }
  for (unsigned i = 0; i < 20; i++)
    add_profile (relay, STRANGER + i);

  puller_set_wishes (simulation->puller, wishes_following (10, relay));
  simulation_settle (simulation, MINUTES (1));
  g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 0);
  g_assert_cmpuint (relay->requests, <, 45);
}

static void
test_is_bounded (void)
{
  g_autoptr (Simulation) simulation = simulation_with_context ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ 0 });
  const Event *note = add_note (relay, STRANGER, 0);
  for (unsigned i = 0; i < 20; i++)
    note = add_pointing (relay, KIND_NOTE, STRANGER, "q", note, NULL);
  add_pointing (relay, KIND_NOTE, 0, "q", note, NULL);
  add_pointing (relay, KIND_REACTION, 0, "e", add_note (relay, STRANGER, 0), NULL);

  puller_set_wishes (simulation->puller, wishes_following (1, relay));
  simulation_settle (simulation, MINUTES (1));
  g_assert_cmpuint (g_hash_table_size (simulation->store), ==, 4);

  /* Evicted, and pointed to once more: it is not fetched again. */
  g_hash_table_remove (simulation->store, &note->id);
  context_examine (simulation->context, add_pointing (relay, KIND_NOTE, 0, "q", note, NULL));
  simulation_settle (simulation, MINUTES (1));
  g_assert_false (simulation_holds (simulation, note));
}

static void
test_follows_no_hint_of_a_stranger (void)
{
  g_autoptr (Simulation) simulation = simulation_with_context ();
  FakeRelay *home = fake_relay_new (simulation, (Habits){ 0 });
  FakeRelay *hinted = fake_relay_new (simulation, (Habits){ 0 });
  FakeRelay *trap = fake_relay_new (simulation, (Habits){ 0 });
  FakeRelay *dead = fake_relay_new (simulation, (Habits){ .dead = true });
  const Event *quoted =
      add_pointing (hinted, KIND_NOTE, STRANGER, "q", add_note (trap, STRANGER, 0), trap);
  add_pointing (home, KIND_NOTE, 0, "q", quoted, hinted);
  add_pointing (home, KIND_NOTE, 0, "e", add_note (home, STRANGER, 0), dead);

  puller_set_wishes (simulation->puller, wishes_following (1, home));
  simulation_settle (simulation, MINUTES (1));
  g_assert_true (simulation_holds (simulation, quoted));
  g_assert_cmpuint (simulation_count_missing (simulation, home), ==, 0);
  g_assert_cmpuint (trap->connections, ==, 0);

  simulation_run (simulation, HOURS (1));
  g_assert_cmpuint (simulation->connections, ==, 1);
  g_assert_cmpuint (dead->connections, ==, 1);
}

static void
test_outlasts_an_outage (void)
{
  g_autoptr (Simulation) simulation = simulation_with_context ();
  FakeRelay *home = fake_relay_new (simulation, (Habits){ 0 });
  FakeRelay *hinted = fake_relay_new (simulation, (Habits){ .dead = true });
  FakeRelay *gone = fake_relay_new (simulation, (Habits){ .dead = true });
  puller_set_wishes (simulation->puller, wishes_following (1, home));
  simulation_settle (simulation, MINUTES (1));

  const Event *near = add_note (home, STRANGER, 0), *far = add_note (hinted, STRANGER, 0);
  simulation_cut (home->channel);
  context_examine (simulation->context, add_pointing (home, KIND_NOTE, 0, "e", near, NULL));
  context_examine (simulation->context, add_pointing (home, KIND_NOTE, 0, "e", far, hinted));
  add_pointing (home, KIND_NOTE, 0, "e", add_note (gone, STRANGER, 0), gone);
  simulation_settle (simulation, MINUTES (1));
  g_assert_true (simulation_holds (simulation, near));

  simulation_run (simulation, MINUTES (20));
  hinted->habits.dead = false;
  simulation_run (simulation, HOURS (24));
  g_assert_true (simulation_holds (simulation, far));
  g_assert_cmpuint (gone->connections, ==, 7);
}

static void
test_missed_responses_are_made_up (void)
{
  g_autoptr (Simulation) simulation = simulation_with_context ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ 0 });
  const Event *note = add_note (relay, 0, 100);
  const Event *like = add_pointing (relay, KIND_REACTION, STRANGER, "e", note, NULL);
  puller_set_wishes (simulation->puller, wishes_following (1, relay));
  simulation_settle (simulation, MINUTES (1));

  relay->habits.dead = true;
  simulation_cut (relay->channel);
  context_add_recent (simulation->context, note, like->created_at);
  simulation_run (simulation, MINUTES (1));
  relay->habits.dead = false;

  for (unsigned round = 0; round < 2; round++) {
    simulation_run (simulation, MINUTES (15));
    relay->events_sent = 0;
    context_add_recent (simulation->context, note, simulation_time (simulation));
    simulation_settle (simulation, MINUTES (1));
    g_assert_true (simulation_holds (simulation, like));
    g_assert_cmpuint (relay->events_sent, ==, round == 0 ? 1 : 0);
  }
}

static void
test_responses (void)
{
  g_autoptr (Simulation) simulation = simulation_with_context ();
  FakeRelay *outbox = fake_relay_new (simulation, (Habits){ 0 });
  FakeRelay *inbox = fake_relay_new (simulation, (Habits){ 0 });
  const Event *note = add_note (outbox, 0, 100);
  add_pointing (inbox, KIND_NOTE, STRANGER, "e", note, NULL);
  add_pointing (inbox, KIND_COMMENT, STRANGER, "E", note, NULL);
  add_pointing (inbox, KIND_REACTION, STRANGER + 1, "e", note, NULL);
  add_pointing (inbox, KIND_ZAP_RECEIPT, STRANGER + 1, "e", note, NULL);
  add_profile (outbox, STRANGER);

  Wishes *wishes = wishes_following (1, outbox);
  url_list_add (wishes_person (wishes, 0)->read, text_of (inbox->url));
  puller_set_wishes (simulation->puller, wishes);
  simulation_settle (simulation, MINUTES (1));
  context_add_recent (simulation->context, note, 0);
  simulation_settle (simulation, MINUTES (1));
  g_assert_cmpuint (simulation_count_missing (simulation, inbox), ==, 0);
  g_assert_cmpuint (simulation_count_missing (simulation, outbox), ==, 0);
}

static void
test_read_through (void)
{
  g_autoptr (Simulation) simulation = simulation_with_context ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ 0 });
  const Event *note = add_note (relay, STRANGER, 0);
  const Event *other = add_note (relay, STRANGER, 1);
  add_profile (relay, STRANGER);
  fake_relay_store (
      relay, simulation_event (simulation, KIND_ARTICLE, STRANGER, 0, "", "[[\"d\",\"a:b\"]]"));
  puller_set_wishes (simulation->puller, wishes_following (0, relay));

  g_autoptr (Filter) by_id = test_filter ("{'ids':['%s','%064d']}", TEST_HEX (&note->id), 0);
  g_autoptr (Filter) by_address =
      test_filter ("{'kinds':[0,1,30023],'authors':['%s'],'#d':['a:b']}", TEST_HEX (&note->pubkey));
  for (unsigned round = 0; round < 2; round++) {
    relay->requests = 0;
    context_read_through (simulation->context, by_id);
    context_read_through (simulation->context, by_address);
    simulation_run (simulation, SECONDS (2));
    g_assert_cmpuint (relay->requests, ==, round == 0 ? 3 : 0);
  }
  g_assert_false (simulation_holds (simulation, other));
  g_assert_cmpuint (simulation_count_missing (simulation, relay), ==, 1);
}

static Fetch *
new_fetch (Simulation *simulation)
{
  g_autoptr (GPtrArray) hints = url_list_new ();
  return fetch_new (simulation->puller, hints, ignore_fetch_progress, NULL);
}

static QuestOutcome
finish (Simulation *simulation, Fetch *fetch, Millis limit)
{
  simulation_run (simulation, limit);
  g_assert_true (fetch_is_done (fetch));
  QuestOutcome outcome = fetch_get_outcome (fetch);
  fetch_free (fetch);
  return outcome;
}

static void
test_thread_goes_ahead_of_the_backfill (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ .clamp = 20, .most_subscriptions = 1 });
  FakeRelay *far = fake_relay_new (simulation, (Habits){ 0 });
  fake_relay_fill (relay, 0, 2000, 0, 20 * DAY_SECONDS);
  const Event *root = add_note (far, STRANGER, 100);
  add_pointing (far, KIND_NOTE, STRANGER, "e", root, NULL);
  const Event *reply = add_pointing (relay, KIND_NOTE, STRANGER + 1, "e", root, far);
  const Event *profile = add_profile (relay, STRANGER + 1);
  puller_set_wishes (simulation->puller, wishes_following (1, relay));
  simulation_run (simulation, SECONDS (2));

  Fetch *fetch = new_fetch (simulation);
  Pointer pointer = pointer_to_event (&reply->id);
  fetch_thread (fetch, &pointer, NULL);
  QuestOutcome outcome = finish (simulation, fetch, SECONDS (3));
  g_assert_cmpuint (outcome.events, ==, 4);
  g_assert_cmpuint (outcome.answered, ==, 2);
  g_assert_true (simulation_holds (simulation, profile));
  g_assert_cmpuint (simulation_count_missing (simulation, relay), >, 0);
}

static void
test_profile_follows_the_relay_list (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *indexer = fake_relay_new (simulation, (Habits){ 0 });
  FakeRelay *outbox = fake_relay_new (simulation, (Habits){ 0 });
  g_autofree char *tags = g_strdup_printf ("[[\"r\",\"%s\"]]", outbox->url);
  fake_relay_store (indexer, simulation_event (simulation, KIND_RELAY_LIST, STRANGER, 9, "", tags));
  fake_relay_fill (outbox, STRANGER, 30, 0, 300 * DAY_SECONDS);
  Wishes *wishes = wishes_following (0, NULL);
  url_list_add (wishes->lookup, text_of (indexer->url));
  puller_set_wishes (simulation->puller, wishes);

  Fetch *fetch = new_fetch (simulation);
  Pubkey key = person_key (STRANGER);
  fetch_profile (fetch, &key);
  g_assert_cmpuint (finish (simulation, fetch, SECONDS (2)).events, ==, 31);
}

static void
test_older_crosses_a_silence (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ .clamp = 50 });
  fake_relay_fill (relay, 0, 200, 100 * DAY_SECONDS, 101 * DAY_SECONDS);
  add_note (relay, 0, 2000 * DAY_SECONDS);
  puller_set_wishes (simulation->puller, wishes_following (1, relay));
  simulation_settle (simulation, MINUTES (1));

  Fetch *fetch = new_fetch (simulation);
  fetch_older (fetch, simulation_time (simulation) - 30 * DAY_SECONDS, NULL);
  g_assert_cmpuint (finish (simulation, fetch, SECONDS (5)).events, ==, 200);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/context/is-batched", test_is_batched);
  g_test_add_func ("/context/is-bounded", test_is_bounded);
  g_test_add_func ("/context/hints", test_follows_no_hint_of_a_stranger);
  g_test_add_func ("/context/outage", test_outlasts_an_outage);
  g_test_add_func ("/context/responses", test_responses);
  g_test_add_func ("/context/missed-responses", test_missed_responses_are_made_up);
  g_test_add_func ("/context/read-through", test_read_through);
  g_test_add_func ("/fetch/thread", test_thread_goes_ahead_of_the_backfill);
  g_test_add_func ("/fetch/profile", test_profile_follows_the_relay_list);
  g_test_add_func ("/fetch/older", test_older_crosses_a_silence);
  return g_test_run ();
}
