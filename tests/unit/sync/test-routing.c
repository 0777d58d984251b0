#include "relay/sync/pull/report.h"
#include "store/event/event-builder.h"
#include "store/event/json-string.h"
#include "tests/unit/sync/simulation.h"

#define WEEKS (25 * DAY_SECONDS) /* still within the history when the test ends */

static FakeRelay *
relay_at (const Simulation *simulation, unsigned index)
{
  return simulation->relays->pdata[index];
}

static void
declare (Wishes *wishes, unsigned person, const FakeRelay *relay)
{
  url_list_add (wishes_person (wishes, person)->write, text_of (relay->url));
}

static unsigned
count_listeners (const Simulation *simulation, unsigned person)
{
  const GPtrArray *peers = puller_get_peers (simulation->puller);
  Pubkey key = person_key (person);
  unsigned count = 0;
  for (unsigned i = 0; i < peers->len; i++) {
    const Subject *subject =
        subjects_find (((Peer *) peers->pdata[i])->subjects, TOPIC_NOTES, &key);
    count += subject != NULL && subject->listening;
  }
  return count;
}

/* Low numbers are far more popular, as among real relays. */
static unsigned
pick_relay (const Simulation *simulation)
{
  double draw = g_test_rand_double ();
  return (unsigned) (draw * draw * simulation->relays->len);
}

static void
post_everywhere (Simulation *simulation, unsigned person, int64_t age)
{
  const Person *declared = wishes_person (puller_get_wishes (simulation->puller), person);
  Event *event = simulation_event (simulation, KIND_NOTE, person, age, "", NULL);
  for (unsigned i = 0; i < simulation->relays->len; i++)
    if (url_list_contains (declared->write, relay_at (simulation, i)->url) && g_test_rand_bit ())
      fake_relay_publish (relay_at (simulation, i), event);
}

static void
assert_nothing_missing (const Simulation *simulation)
{
  for (unsigned i = 0; i < simulation->relays->len; i++)
    if (!relay_at (simulation, i)->habits.dead)
      g_assert_cmpuint (simulation_count_missing (simulation, relay_at (simulation, i)), ==, 0);
}

/* Three days among 90 relays of all habits, of which a changing third is dead. */
static void
test_days_in_a_rough_network (void)
{
  static const Habits habits[] = {
    { .nip77 = true },
    { .hints = true },
    { .dead = true },
    { .clamp = 25 },
    { .auth = true },
    { .dead = true },
    { .forges = true },
    { .ignores_until = true },
    { .dead = true },
    { .drops_at = 60 },
    { .most_subscriptions = 2 },
    { .dead = true },
    { .omits_eose = true },
    { .filters_a_minute = 20 },
    { .dead = true },
  };
  g_autoptr (Simulation) simulation = simulation_new ();
  for (unsigned i = 0; i < 90; i++)
    fake_relay_new (simulation, habits[i % G_N_ELEMENTS (habits)]);

  Wishes *wishes = wishes_following (300, NULL);
  for (unsigned i = 0; i < 300 * 4; i++)
    declare (wishes, i / 4, relay_at (simulation, pick_relay (simulation)));
  puller_set_wishes (simulation->puller, wishes);
  for (unsigned i = 0; i < 1500; i++)
    post_everywhere (simulation, i % 300, g_test_rand_int_range (0, (int32_t) WEEKS));
  simulation_settle (simulation, MINUTES (30));
  assert_nothing_missing (simulation);

  for (unsigned hour = 0; hour < 60; hour++) {
    FakeRelay *relay = relay_at (simulation, pick_relay (simulation));
    relay->habits.dead = !relay->habits.dead;
    if (relay->channel != NULL)
      simulation_cut (relay->channel);
    for (unsigned i = 0; i < 10; i++)
      post_everywhere (simulation, g_test_rand_int_range (0, 300), g_test_rand_int_range (0, 7200));
    simulation_run (simulation, HOURS (1));
  }
  simulation_run (simulation, HOURS (14));
  assert_nothing_missing (simulation);
  g_assert_cmpuint (simulation->most_connections, <=, ROUTES_CONNECTIONS);
}

static void
test_three_each_and_reassignment (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  Wishes *wishes = wishes_following (1, NULL);
  for (unsigned i = 0; i < 5; i++)
    declare (wishes, 0, fake_relay_new (simulation, (Habits){ 0 }));
  puller_set_wishes (simulation->puller, wishes);
  simulation_run (simulation, MINUTES (1));
  g_assert_cmpuint (count_listeners (simulation, 0), ==, 3);
  g_assert_cmpuint (simulation->connections, ==, 3);

  for (unsigned i = 0, killed = 0; killed < 2; i++) {
    FakeRelay *relay = relay_at (simulation, i);
    g_assert_cmpuint (relay->connections, ==, 1);
    if (relay->channel != NULL) {
      relay->habits.dead = true;
      simulation_cut (relay->channel);
      killed++;
    }
  }
  simulation_run (simulation, MINUTES (1));
  g_assert_cmpuint (count_listeners (simulation, 0), ==, 3);
}

/* Each has a relay of their own, so most cannot be live. */
static void
test_more_relays_than_connections (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  Wishes *wishes = wishes_following (100, NULL);
  for (unsigned person = 0; person < 100; person++)
    declare (wishes, person, fake_relay_new (simulation, (Habits){ 0 }));
  puller_set_wishes (simulation->puller, wishes);
  simulation_settle (simulation, MINUTES (2));

  for (unsigned person = 0; person < 100; person++)
    fake_relay_publish (relay_at (simulation, person),
                        simulation_event (simulation, KIND_NOTE, person, 0, "", NULL));
  simulation_run (simulation, MINUTES (17));
  assert_nothing_missing (simulation);
  g_assert_cmpuint (simulation->most_connections, <=, ROUTES_CONNECTIONS);
}

static void
test_fallback_is_only_for_those_in_need (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *fallback = fake_relay_new (simulation, (Habits){ 0 });
  FakeRelay *blocked = fake_relay_new (simulation, (Habits){ 0 });
  Wishes *wishes = wishes_following (4, NULL);
  url_list_add (wishes->fallback, text_of (fallback->url));
  url_list_add (wishes->blocked, text_of (blocked->url));
  declare (wishes, 0, fake_relay_new (simulation, (Habits){ 0 }));
  declare (wishes, 1, fake_relay_new (simulation, (Habits){ .dead = true }));
  declare (wishes, 2, blocked);
  for (unsigned person = 0; person < 4; person++)
    fake_relay_fill (fallback, person, 1, person, person);

  puller_set_wishes (simulation->puller, wishes);
  simulation_run (simulation, MINUTES (1));
  g_assert_false (simulation_holds (simulation, fallback->events->pdata[0]));
  g_assert_cmpuint (simulation_count_missing (simulation, fallback), ==, 1);
  g_assert_cmpuint (blocked->connections, ==, 0);

  g_autoptr (json_t) status = report_status (simulation->puller, false);
  g_autoptr (json_t) expected =
      test_json ("{'mode':'live','follows':4,'unreached':0,'connections':2,'progress':1.0}");
  g_assert_true (json_equal (json_object_get (status, "sync"), expected));
}

static void
test_mentions_come_from_the_inbox (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *inbox = fake_relay_new (simulation, (Habits){ 0 });
  FakeRelay *outbox = fake_relay_new (simulation, (Habits){ 0 });
  Wishes *wishes = wishes_following (1, NULL);
  wishes->account = wishes_person (wishes, 0);
  url_list_add (wishes->account->read, text_of (inbox->url));
  declare (wishes, 0, outbox);

  g_autofree char *tags = g_strdup_printf ("[[\"p\",\"%s\"]]", TEST_HEX (&wishes->account->key));
  fake_relay_store (inbox, simulation_event (simulation, KIND_NOTE, 50, 100, "", tags));
  tags[3] = 'P';
  fake_relay_store (inbox, simulation_event (simulation, KIND_COMMENT, 51, 100, "", tags));
  fake_relay_store (outbox,
                    simulation_event (simulation, KIND_MUTE_LIST, 0, 99 * DAY_SECONDS, "", NULL));
  puller_set_wishes (simulation->puller, wishes);
  simulation_settle (simulation, MINUTES (1));
  assert_nothing_missing (simulation);
}

/* One relay has no room to keep so many people's lists live. */
static void
test_own_lists_stay_live_among_many_follows (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ 0 });
  Wishes *wishes = wishes_following (2000, relay);
  wishes->account = wishes_person (wishes, 1999);
  puller_set_wishes (simulation->puller, wishes);
  simulation_settle (simulation, MINUTES (1));

  fake_relay_publish (relay, simulation_event (simulation, KIND_FOLLOW_LIST, 1999, 0, "", NULL));
  fake_relay_publish (relay, simulation_event (simulation, KIND_MUTE_LIST, 1999, 0, "", NULL));
  simulation_run (simulation, SECONDS (1));
  assert_nothing_missing (simulation);
}

static void
test_nothing_to_pull (void)
{
  g_autoptr (Simulation) simulation = simulation_new ();
  FakeRelay *relay = fake_relay_new (simulation, (Habits){ 0 });
  puller_set_wishes (simulation->puller, wishes_following (0, relay));
  simulation_run (simulation, HOURS (48));
  g_assert_cmpuint (relay->connections, ==, 0);
  g_assert_cmpuint (simulation->ticks, ==, 1);
}

static void
test_relay_list (void)
{
  g_autoptr (EventBuilder) builder = event_builder_new ();
  event_builder_add_tag (builder, "r", "WSS://Both.invalid:443/", NULL);
  event_builder_add_tag (builder, "r", "wss://both.invalid", "write", NULL);
  event_builder_add_tag (builder, "r", "wss://in.invalid", "read", NULL);
  event_builder_add_tag (builder, "r", "https://web.invalid", NULL);
  event_builder_add_tag (builder, "r", NULL);
  for (unsigned i = 0; i < 300; i++) {
    g_autofree char *url = g_strdup_printf ("wss://%u.invalid", i);
    event_builder_add_tag (builder, "r", url, "write", NULL);
  }
  g_autoptr (Event) list = event_builder_finish (builder, KIND_RELAY_LIST, 1, NULL, text_of (""));
  g_autoptr (Person) person = person_new (&list->pubkey, list);

  g_assert_cmpuint (person->write->len, ==, 10);
  g_assert_cmpstr (person->write->pdata[0], ==, "wss://both.invalid");
  g_assert_cmpstr (person->write->pdata[1], ==, "wss://0.invalid");
  g_assert_cmpuint (person->read->len, ==, 2);
  g_assert_cmpstr (person->read->pdata[1], ==, "wss://in.invalid");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/routing/days-in-a-rough-network", test_days_in_a_rough_network);
  g_test_add_func ("/routing/three-each-and-reassignment", test_three_each_and_reassignment);
  g_test_add_func ("/routing/more-relays-than-connections", test_more_relays_than_connections);
  g_test_add_func ("/routing/fallback", test_fallback_is_only_for_those_in_need);
  g_test_add_func ("/routing/mentions", test_mentions_come_from_the_inbox);
  g_test_add_func ("/routing/own-lists", test_own_lists_stay_live_among_many_follows);
  g_test_add_func ("/routing/nothing-to-pull", test_nothing_to_pull);
  g_test_add_func ("/routing/relay-list", test_relay_list);
  return g_test_run ();
}
