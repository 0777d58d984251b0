#include "daemon/session/match-index.h"
#include "tests/support/support.h"

enum {
  PEOPLE = 12,
  EVENTS = 100,
  OWNERS = 300,
};

typedef struct {
  GPtrArray *filters;
  MatchEntries *entries; /* NULL while it is out of the index */
} Owner;

static unsigned
pick (GRand *random, unsigned count)
{
  return (unsigned) g_rand_int_range (random, 0, (int) count);
}

static Filter *
random_filter (GRand *random, const GPtrArray *events)
{
  const Event *event = events->pdata[pick (random, events->len)];
  g_autoptr (GString) json = g_string_new ("{'since':0");

  if (pick (random, 6) == 0)
    g_string_append_printf (json, ",'ids':['%s']", TEST_HEX (&event->id));
  if (pick (random, 2) == 0)
    g_string_append_printf (json, ",'authors':['%s','%s']", TEST_HEX (&event->pubkey),
                            TEST_HEX (test_pubkey (pick (random, PEOPLE))));
  if (pick (random, 2) == 0)
    g_string_append_printf (json, ",'kinds':[%u,%u]", pick (random, 4), pick (random, 4));
  if (pick (random, 3) == 0)
    g_string_append_printf (json, ",'#t':['%u','%u','']", pick (random, 5), pick (random, 5));
  if (pick (random, 3) == 0)
    g_string_append_printf (json, ",'#p':['%s']", TEST_HEX (test_pubkey (pick (random, PEOPLE))));
  return test_filter ("%s}", json->str);
}

static void
assert_finds_all (MatchIndex *index, const Owner *owners, const Event *event)
{
  g_autoptr (GPtrArray) found = g_ptr_array_new ();
  unsigned times[OWNERS] = { 0 };

  match_index_find (index, event, found);
  for (unsigned i = 0; i < found->len; i++)
    times[(const Owner *) found->pdata[i] - owners]++;

  for (unsigned i = 0; i < OWNERS; i++) {
    bool is_in = owners[i].entries != NULL;

    g_assert_cmpuint (times[i], <=, is_in);
    for (unsigned f = 0; is_in && f < owners[i].filters->len; f++)
      g_assert_cmpuint (times[i], >=, filter_matches (owners[i].filters->pdata[f], event));
  }
}

static void
test_against_trying_every_filter (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GPtrArray) events = event_list_new ();
  MatchIndex *index = match_index_new ();
  Owner owners[OWNERS];

  for (int i = 0; i < EVENTS; i++)
    g_ptr_array_add (events, test_event (pick (random, 4), pick (random, PEOPLE), i, "",
                                         "[['t','%u'],['t','%s'],['p','%s']]", pick (random, 5),
                                         i % 9 == 0 ? "" : "1",
                                         TEST_HEX (test_pubkey (pick (random, PEOPLE)))));

  for (Owner *owner = owners; owner < owners + OWNERS; owner++) {
    owner->filters = filter_list_new ();
    for (unsigned count = 1 + pick (random, 3); count > 0; count--)
      g_ptr_array_add (owner->filters, random_filter (random, events));
    owner->entries = match_index_add (index, owner->filters, owner);
  }

  for (unsigned i = 0; i < OWNERS; i++) {
    Owner *leaving = &owners[i * 7 % OWNERS];

    assert_finds_all (index, owners, events->pdata[i % EVENTS]);
    match_index_remove (index, g_steal_pointer (&leaving->entries));
    g_ptr_array_unref (leaving->filters);
  }
  match_index_free (index);
}

static void
test_other_subscriptions_are_not_looked_at (void)
{
  g_autoptr (Event) event = test_event (1, 1, 100, "", "[['t','77']]");
  g_autoptr (GPtrArray) entries = g_ptr_array_new ();
  g_autoptr (GPtrArray) found = g_ptr_array_new ();
  MatchIndex *index = match_index_new ();

  for (unsigned i = 0; i < 10000; i++) {
    g_autoptr (GPtrArray) filters = filter_list_new ();

    g_ptr_array_add (filters, test_filter ("{'kinds':[1],'#t':['%u']}", i));
    g_ptr_array_add (entries, match_index_add (index, filters, GUINT_TO_POINTER (i)));
  }

  match_index_find (index, event, found);
  g_assert_cmpuint (found->len, ==, 1);
  g_assert_cmpuint (GPOINTER_TO_UINT (found->pdata[0]), ==, 77);

  for (unsigned i = 0; i < entries->len; i++)
    match_index_remove (index, entries->pdata[i]);
  match_index_free (index);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/match-index/against-trying-every-filter", test_against_trying_every_filter);
  g_test_add_func ("/match-index/other-subscriptions-are-not-looked-at",
                   test_other_subscriptions_are_not_looked_at);
  return g_test_run ();
}
