/* Small inputs that other Nostr stores get wrong. */
#include "tests/unit/store/helpers.h"

#include "store/event/event-builder.h"
#include "store/event/kinds.h"

#define KEY(author) TEST_HEX (test_pubkey (author))

static ScratchStore *
store_with (const GPtrArray *events)
{
  ScratchStore *scratch = scratch_store_new ();
  for (size_t i = 0; i < events->len; i++)
    scratch_store_add (scratch, events->pdata[i]);
  scratch_store_commit (scratch);
  return scratch;
}

static int
compare_ids (const void *a, const void *b)
{
  return bytes32_compare (&(*(const Event *const *) a)->id, &(*(const Event *const *) b)->id);
}

static void
test_one_second_by_id (void)
{
  g_autoptr (GPtrArray) notes = event_list_new ();
  for (const char *const *text = (const char *[]){ "a", "b", "c", NULL }; *text != NULL; text++)
    keep (notes, test_event (KIND_NOTE, 1, 100, *text, NULL));
  g_ptr_array_sort (notes, compare_ids);

  g_autoptr (ScratchStore) scratch = scratch_store_new ();
  for (size_t i = notes->len; i-- > 0;)
    scratch_store_add (scratch, notes->pdata[i]);
  scratch_store_commit (scratch);

  g_autofree char *lowest =
      g_strjoin (" ", ((Event *) notes->pdata[0])->body, ((Event *) notes->pdata[1])->body, NULL);
  assert_finds (scratch->store, lowest, "{'limit':2}");
}

/* Proof of work gives ids whose first bytes agree, which is all of an id that a key holds. */
static void
test_ids_with_one_prefix (void)
{
  g_autoptr (ScratchStore) scratch = scratch_store_new ();
  for (const char *letter = "dbeac"; *letter != '\0'; letter++) {
    g_autoptr (Event) note = test_event (KIND_NOTE, 1, 100, (char[]){ *letter, 0 }, "[['t','x']]");
    memset (note->id.bytes, 0, sizeof note->id.bytes);
    note->id.bytes[10] = (uint8_t) *letter;
    add_from (scratch->writer, note, (Provenance){ ORIGIN_LOCAL, 0 });
  }
  scratch_store_commit (scratch);

  assert_finds (scratch->store, "a b c d e", "{}");
  assert_finds (scratch->store, "a b c", "{'#t':['x'],'limit':3}");
  assert_finds (scratch->store, "c", "{'ids':['%020d63%042d']}", 0, 0);
}

static void
test_limits (void)
{
  g_autoptr (GPtrArray) events = event_list_new ();
  for (int i = 1; i <= 5; i++)
    keep (events, test_event (KIND_NOTE, 1, i, (char[]){ 'n', (char) ('0' + i), 0 }, NULL));
  keep (events, test_event (KIND_REACTION, 1, 100, "r3", NULL));
  g_autoptr (ScratchStore) scratch = store_with (events);
  assert_finds (scratch->store, "r3", "{'kinds':[1,7],'limit':1}");

  scratch_store_add (scratch, keep (events, test_event (KIND_REACTION, 1, 99, "r2", NULL)));
  scratch_store_add (scratch, keep (events, test_event (KIND_REACTION, 1, 98, "r1", NULL)));
  scratch_store_commit (scratch);
  assert_finds (scratch->store, "r3 r2 r1 n5", "{'kinds':[1],'limit':1},{'kinds':[7],'limit':3}");
  assert_finds (scratch->store, "r3 r2", "{'limit':2},{'kinds':[7],'limit':1}");
  assert_finds (scratch->store, "", "{'limit':0}");
}

static void
test_inclusive_times (void)
{
  g_autoptr (GPtrArray) events = event_list_new ();
  keep (events, test_event (KIND_NOTE, 1, 99, "before", "[['t','x']]"));
  keep (events, test_event (KIND_NOTE, 1, 101, "after", "[['t','x']]"));
  const Event *note = keep (events, test_event (KIND_NOTE, 1, 100, "note", "[['t','x']]"));
  g_autoptr (ScratchStore) scratch = store_with (events);

#define WHEN "{'since':100,'until':100"
  assert_finds (scratch->store, "note", WHEN "}");
  assert_finds (scratch->store, "note", WHEN ",'kinds':[1]}");
  assert_finds (scratch->store, "note", WHEN ",'#t':['x']}");
  assert_finds (scratch->store, "note", WHEN ",'authors':['%s']}", KEY (1));
  assert_finds (scratch->store, "note", WHEN ",'authors':['%s'],'kinds':[1]}", KEY (1));
  assert_finds (scratch->store, "note", WHEN ",'ids':['%s']}", TEST_HEX (&note->id));
  assert_finds (scratch->store, "note", WHEN ",'search':'note'}");
  assert_finds (scratch->store, "after note before", "{'until':99999999999}");
  assert_finds (scratch->store, "", "{'since':99999999999}");
}

static void
test_absent_neighbour (void)
{
  g_autoptr (GPtrArray) events = event_list_new ();
  keep (events, test_event (KIND_PROFILE, 2, 100, "b", NULL));
  g_autoptr (ScratchStore) scratch = store_with (events);

  /* Keys hold the end of an author, so a change at the start leaves the key the same. */
  for (size_t byte = 0; byte < 32; byte += 31) {
    for (int step = -1; step <= 1; step += 2) {
      Pubkey neighbour = *test_pubkey (2);
      neighbour.bytes[byte] += step;
      assert_finds (scratch->store, "", "{'kinds':[0],'authors':['%s']}", TEST_HEX (&neighbour));
    }
  }
  assert_finds (scratch->store, "", "{'authors':[]}");
  assert_finds (scratch->store, "", "{'kinds':[]},{'ids':[]},{'#t':[]}");
}

static void
test_tag_values (void)
{
  g_autofree char *stem = g_strnfill (4999, 'd');
  g_autoptr (GPtrArray) events = event_list_new ();
  keep (events, test_event (KIND_ARTICLE, 1, 1, "dashed", "[['d','a-b']]"));
  keep (events, test_event (KIND_ARTICLE, 1, 2, "plain", "[['d','a']]"));
  keep (events, test_event (KIND_NOTE, 1, 3, "upper", "[['E','%s']]", KEY (9)));
  keep (events, test_event (KIND_NOTE, 1, 4, "lower", "[['e','%s']]", KEY (9)));
  keep (events, test_event (KIND_NOTE, 1, 5, "nul", "[['t','a\\u0000b']]"));
  keep (events, test_event (KIND_NOTE, 1, 6, "bare", "[[],['t']]"));
  keep (events, test_event (KIND_ARTICLE, 1, 7, "long1", "[['d','%s1']]", stem));
  keep (events, test_event (KIND_ARTICLE, 1, 8, "long2", "[['d','%s2']]", stem));
  g_autoptr (ScratchStore) scratch = store_with (events);

  assert_finds (scratch->store, "long2 long1 bare nul lower upper plain dashed", "{}");
  assert_finds (scratch->store, "plain", "{'#d':['a']}");
  assert_finds (scratch->store, "upper", "{'#E':['%s']}", KEY (9));
  assert_finds (scratch->store, "lower", "{'#e':['%s']}", KEY (9));
  assert_finds (scratch->store, "", "{'#t':['a','']}");
  assert_finds (scratch->store, "nul", "{'#t':['a\\u0000b']}");
  assert_finds (scratch->store, "long1", "{'#d':['%s1']}", stem);
  assert_finds (scratch->store, "long2", "{'#d':['%s2']}", stem);
}

static void
test_long_follow_list (void)
{
  g_autoptr (EventBuilder) builder = event_builder_new ();
  char followed[65];
  for (int i = 1; i <= 12000; i++) {
    g_snprintf (followed, sizeof followed, "%064x", i);
    event_builder_add_tag (builder, "p", followed, NULL);
  }
  g_autoptr (GPtrArray) events = event_list_new ();
  keep (events, event_builder_finish (builder, KIND_FOLLOW_LIST, 1, NULL, text_of ("list")));
  event_sign (events->pdata[0], test_key (1));
  g_autoptr (ScratchStore) scratch = store_with (events);
  assert_finds (scratch->store, "list", "{'#p':['%s']}", followed);

  scratch_store_add (scratch, keep (events, test_event (KIND_FOLLOW_LIST, 1, 2, "", NULL)));
  scratch_store_commit (scratch);
  assert_finds (scratch->store, "", "{'#p':['%s']}", followed);
  assert_sound (scratch->store);
}

static void
test_outcomes (void)
{
  g_autoptr (ScratchStore) scratch = scratch_store_new ();
  store_writer_set_time (scratch->writer, 1000);
  g_autoptr (GPtrArray) events = event_list_new ();
  const Event *note = keep (events, test_event (KIND_NOTE, 1, 1, "", NULL));
  const struct {
    const Event *event;
    StoreOutcome outcome;
  } steps[] = {
    { note, STORE_ADDED },
    { note, STORE_DUPLICATE },
    { keep (events, test_event (KIND_DELETION, 1, 2, "", "[['e','%s']]", TEST_HEX (&note->id))),
      STORE_ADDED },
    { note, STORE_DELETED },
    { keep (events, test_event (KIND_PROFILE, 1, 9, "", NULL)), STORE_ADDED },
    { keep (events, test_event (KIND_PROFILE, 1, 8, "", NULL)), STORE_SUPERSEDED },
    { keep (events, test_event (KIND_NOTE, 1, 1, "", "[['expiration','1000']]")), STORE_EXPIRED },
    { keep (events, test_event (20001, 1, 1, "", NULL)), STORE_EPHEMERAL },
    { keep (events, test_event (KIND_NOTE, 1, 1900, "", NULL)), STORE_ADDED },
    { keep (events, test_event (KIND_NOTE, 1, 1901, "", NULL)), STORE_FUTURE },
    { keep (events, test_event (KIND_PROFILE, 1, 2461449600, "", NULL)), STORE_FUTURE },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (steps); i++)
    g_assert_cmpint (scratch_store_add (scratch, steps[i].event), ==, steps[i].outcome);

  scratch_store_commit (scratch);
  g_assert_cmpuint (stats_of (scratch->store).events, ==, 3);
}

/* Makes the events of one case for the people @author and @author + 1, and returns what must be
 * visible of them. */
typedef const char *(*Story) (GPtrArray *events, unsigned author);

static const char *
tie_between_versions (GPtrArray *events, unsigned author)
{
  const Event *a = keep (events, test_event (KIND_PROFILE, author, 10, "a", NULL));
  const Event *b = keep (events, test_event (KIND_PROFILE, author, 10, "b", NULL));
  return bytes32_compare (&a->id, &b->id) < 0 ? "a" : "b";
}

static const char *
deletion_by_address (GPtrArray *events, unsigned author)
{
  keep (events, test_event (KIND_ARTICLE, author, 10, "old", "[['d','x:y']]"));
  keep (events,
        test_event (KIND_DELETION, author, 20, "del", "[['a','30023:%s:x:y']]", KEY (author)));
  keep (events, test_event (KIND_ARTICLE, author, 30, "new", "[['d','x:y']]"));
  return "new del";
}

static const char *
deletion_of_the_same_second (GPtrArray *events, unsigned author)
{
  keep (events, test_event (KIND_PROFILE, author, 20, "gone", NULL));
  keep (events, test_event (KIND_DELETION, author, 20, "del", "[['a','0:%s:']]", KEY (author)));
  return "del";
}

static const char *
deletion_by_a_stranger (GPtrArray *events, unsigned author)
{
  const Event *article =
      keep (events, test_event (KIND_ARTICLE, author, 10, "mine", "[['d','x']]"));
  keep (events, test_event (KIND_DELETION, author + 1, 20, "del", "[['e','%s'],['a','30023:%s:x']]",
                            TEST_HEX (&article->id), KEY (author)));
  return "del mine";
}

static const char *
deletion_of_the_newer_version (GPtrArray *events, unsigned author)
{
  keep (events, test_event (KIND_ARTICLE, author, 10, "old", NULL));
  const Event *newer = keep (events, test_event (KIND_ARTICLE, author, 20, "new", "[['d','']]"));
  keep (events,
        test_event (KIND_DELETION, author, 30, "del", "[['e','%s']]", TEST_HEX (&newer->id)));
  return "del";
}

static const char *
deletion_of_a_deletion (GPtrArray *events, unsigned author)
{
  const Event *note = keep (events, test_event (KIND_NOTE, author, 10, "note", NULL));
  const Event *first = keep (events, test_event (KIND_DELETION, author, 20, "first", "[['e','%s']]",
                                                 TEST_HEX (&note->id)));
  keep (events,
        test_event (KIND_DELETION, author, 30, "second", "[['e','%s']]", TEST_HEX (&first->id)));
  return "second first";
}

static const char *
expired_events_keep_their_effects (GPtrArray *events, unsigned author)
{
  const Event *note = keep (events, test_event (KIND_NOTE, author, 10, "note", NULL));
  keep (events, test_event (KIND_DELETION, author, 20, "del", "[['e','%s'],['expiration','50']]",
                            TEST_HEX (&note->id)));
  keep (events, test_event (KIND_PROFILE, author, 10, "old", NULL));
  keep (events, test_event (KIND_PROFILE, author, 20, "new", "[['expiration','50']]"));
  return "";
}

static const char *
vanishing (GPtrArray *events, unsigned author)
{
  const Event *request =
      keep (events, test_event (KIND_VANISH, author, 20, "vanish", "[['relay','ALL_RELAYS']]"));
  keep (events, test_event (KIND_DELETION, author, 20, "early", NULL));
  keep (events, test_event (KIND_GIFT_WRAP, author + 1, 15, "wrap", "[['p','%s']]", KEY (author)));
  keep (events,
        test_event (KIND_DELETION, author, 30, "undo", "[['e','%s']]", TEST_HEX (&request->id)));
  return "undo vanish";
}

static const char *
vanishing_from_one_relay (GPtrArray *events, unsigned author)
{
  keep (events, test_event (KIND_NOTE, author, 10, "note", NULL));
  keep (events, test_event (KIND_VANISH, author, 20, "vanish", "[['relay','wss://a.invalid']]"));
  return "vanish note";
}

static const char *
recipient_deletes_a_gift_wrap (GPtrArray *events, unsigned author)
{
  const Event *wrap = keep (
      events, test_event (KIND_GIFT_WRAP, author + 1, 10, "wrap", "[['p','%s']]", KEY (author)));
  const Event *note =
      keep (events, test_event (KIND_NOTE, author + 1, 11, "note", "[['p','%s']]", KEY (author)));
  keep (events, test_event (KIND_DELETION, author, 20, "del", "[['e','%s'],['e','%s']]",
                            TEST_HEX (&wrap->id), TEST_HEX (&note->id)));
  return "del note";
}

typedef struct {
  GPtrArray *events;
  const char *visible;
} Telling;

/* Puts @events in order number @number of all their orders. False if there are not that many. */
static bool
permute (GPtrArray *events, unsigned number)
{
  for (unsigned left = events->len; left > 0; number /= left--)
    g_ptr_array_add (events, g_ptr_array_steal_index (events, number % left));
  return number == 0;
}

static void
assert_endings (Store *store, const GArray *tellings)
{
  for (unsigned i = 0; i < tellings->len; i++)
    assert_finds (store, g_array_index (tellings, Telling, i).visible, "{'authors':['%s','%s']}",
                  KEY (2 * i), KEY (2 * i + 1));
  assert_sound (store);
}

static void
send_all (ScratchStore *scratch, const GArray *tellings, bool commit_each)
{
  for (unsigned step = 0; step < g_array_index (tellings, Telling, 0).events->len; step++) {
    for (unsigned i = 0; i < tellings->len; i++)
      scratch_store_add (scratch, g_array_index (tellings, Telling, i).events->pdata[step]);
    if (commit_each)
      scratch_store_commit (scratch);
  }
  scratch_store_commit (scratch);
}

/* Each order has its own people, so one store serves for all. */
static void
test_story (const void *story)
{
  g_autoptr (GPtrArray) lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GArray) tellings = g_array_new (false, false, sizeof (Telling));
  for (unsigned order = 0;; order++) {
    Telling telling = { event_list_new (), NULL };
    g_ptr_array_add (lists, telling.events);
    telling.visible = ((Story) story) (telling.events, 2 * order);
    if (!permute (telling.events, order))
      break;
    g_array_append_val (tellings, telling);
  }

  for (int commit_each = 0; commit_each <= 1; commit_each++) {
    g_autoptr (ScratchStore) scratch = scratch_store_new ();
    send_all (scratch, tellings, commit_each);
    assert_endings (scratch->store, tellings);
    rebuild (scratch->writer, "reindex");
    rebuild (scratch->writer, "compact");
    send_all (scratch, tellings, false);
    assert_endings (scratch->store, tellings);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cases/one-second-by-id", test_one_second_by_id);
  g_test_add_func ("/cases/ids-with-one-prefix", test_ids_with_one_prefix);
  g_test_add_func ("/cases/limits", test_limits);
  g_test_add_func ("/cases/inclusive-times", test_inclusive_times);
  g_test_add_func ("/cases/absent-neighbour", test_absent_neighbour);
  g_test_add_func ("/cases/tag-values", test_tag_values);
  g_test_add_func ("/cases/long-follow-list", test_long_follow_list);
  g_test_add_func ("/cases/outcomes", test_outcomes);

#define ADD_STORY(story) g_test_add_data_func ("/cases/every-order/" #story, story, test_story)
  ADD_STORY (tie_between_versions);
  ADD_STORY (deletion_by_address);
  ADD_STORY (deletion_of_the_same_second);
  ADD_STORY (deletion_by_a_stranger);
  ADD_STORY (deletion_of_the_newer_version);
  ADD_STORY (deletion_of_a_deletion);
  ADD_STORY (expired_events_keep_their_effects);
  ADD_STORY (vanishing);
  ADD_STORY (vanishing_from_one_relay);
  ADD_STORY (recipient_deletes_a_gift_wrap);
  return g_test_run ();
}
