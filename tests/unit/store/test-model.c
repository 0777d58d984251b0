/* The store against a plain array, which shares none of its rules, matching or ordering. */
#include "tests/unit/store/helpers.h"

#include "store/event/json-string.h"
#include "store/event/kinds.h"
#include "store/query/query.h"

enum {
  AUTHORS = 24,
  LAST_SECOND = 400,
  MAX_TAGS = 4,
};

#define LONG_AGO 1000 /* an expiration that has passed */

static const uint16_t kinds[] = { 1, 1, 1, 1, 1, 7, 7, 7, 6, 0, 3, 5, 1111, 30023, 30023, 1059 };
static const char *const words[] = { "owl", "heron", "nest", "perch", "dusk", "feather", "wren" };

typedef struct {
  const char *name;
  char value[96];
} PlainTag;

typedef struct {
  Event *event;
  char id[65], author[65];
  PlainTag tags[MAX_TAGS];
  size_t tag_count;
  bool is_visible;
} Plain;

typedef struct {
  GRand *random;
  Plain *events;
  size_t count;
} Model;

static unsigned
below (Model *model, size_t limit)
{
  return (unsigned) g_rand_int_range (model->random, 0, (int) limit);
}

/* A few authors are busy and most are quiet, so that queries have cause to change plans. */
static unsigned
some_author (Model *model)
{
  return below (model, 1 + below (model, 1 + below (model, AUTHORS)));
}

static const char *
some_word (Model *model)
{
  return words[below (model, 1 + below (model, G_N_ELEMENTS (words)))];
}

static PlainTag
some_tag (Model *model, const char *name)
{
  PlainTag tag = { name, "" };
  const Plain *other = &model->events[below (model, MAX (model->count, 1))];
  if (name[0] == 'e')
    g_strlcpy (tag.value, other->id, sizeof tag.value);
  else if (name[0] == 'p')
    g_strlcpy (tag.value, TEST_HEX (test_pubkey (some_author (model))), sizeof tag.value);
  else if (name[0] == 'a')
    g_snprintf (tag.value, sizeof tag.value, "30023:%s:%s", other->author, some_word (model));
  else
    g_strlcpy (tag.value, some_word (model), sizeof tag.value);
  return tag;
}

static void
add_some_event (Model *model)
{
  Plain plain = { 0 };
  unsigned author = some_author (model);
  uint16_t kind =
      below (model, 300) == 0 ? KIND_VANISH : kinds[below (model, G_N_ELEMENTS (kinds))];
  if (kind == KIND_VANISH)
    plain.tags[plain.tag_count++] = (PlainTag){ "relay", "ALL_RELAYS" };
  else if (below (model, 20) == 0)
    plain.tags[plain.tag_count++] = (PlainTag){ "expiration", G_STRINGIFY (LONG_AGO) };

  static const char *const names[] = { "e", "e", "p", "t", "d", "a", "topic" };
  for (unsigned more = below (model, MAX_TAGS); more > 0; more--)
    plain.tags[plain.tag_count++] = some_tag (model, names[below (model, G_N_ELEMENTS (names))]);

  g_autoptr (GString) tags = g_string_new (NULL);
  for (size_t i = 0; i < plain.tag_count; i++)
    g_string_append_printf (tags, "%s['%s','%s']", i > 0 ? "," : "", plain.tags[i].name,
                            plain.tags[i].value);
  g_autofree char *content =
      g_strdup_printf ("%s %s %zu", some_word (model), some_word (model), model->count);
  int64_t created_at = below (model, kind == KIND_VANISH ? LAST_SECOND / 4 : LAST_SECOND);
  plain.event = test_event (kind, author, created_at, content, "[%s]", tags->str);
  g_strlcpy (plain.id, TEST_HEX (&plain.event->id), sizeof plain.id);
  g_strlcpy (plain.author, TEST_HEX (test_pubkey (author)), sizeof plain.author);
  model->events[model->count++] = plain;
}

/* The first value of a tag called @name, or only one equal to @value; NULL if there is none. */
static const char *
find_tag (const Plain *plain, const char *name, const char *value)
{
  for (const PlainTag *tag = plain->tags; tag < plain->tags + plain->tag_count; tag++)
    if (g_str_equal (tag->name, name) && (value == NULL || g_str_equal (tag->value, value)))
      return tag->value;
  return NULL;
}

static int
compare_plain (const void *a, const void *b)
{
  const Plain *one = a, *other = b;
  int64_t later = other->event->created_at - one->event->created_at;
  return later != 0 ? (int) later : strcmp (one->id, other->id);
}

static const char *
identifier (const Plain *plain)
{
  const char *value = plain->event->kind == KIND_ARTICLE ? find_tag (plain, "d", NULL) : NULL;
  return value != NULL ? value : "";
}

static bool
hides (const Plain *other, const Plain *plain)
{
  uint16_t kind = plain->event->kind;
  bool same_author = g_str_equal (other->author, plain->author);
  if (!same_author && !(kind == KIND_GIFT_WRAP && find_tag (plain, "p", other->author)))
    return false;

  bool is_not_later = plain->event->created_at <= other->event->created_at;
  if (other->event->kind == KIND_VANISH)
    return is_not_later && kind != KIND_VANISH;
  if (other->event->kind == KIND_DELETION && kind != KIND_DELETION && kind != KIND_VANISH) {
    char address[128];
    g_snprintf (address, sizeof address, "%u:%s:%s", kind, plain->author, identifier (plain));
    return find_tag (other, "e", plain->id) || (is_not_later && find_tag (other, "a", address));
  }
  return (kind == KIND_PROFILE || kind == KIND_FOLLOW_LIST || kind == KIND_ARTICLE) &&
         other->event->kind == kind && g_str_equal (identifier (other), identifier (plain)) &&
         compare_plain (other, plain) < 0;
}

static void
model_fill (Model *model, size_t count)
{
  model->events = g_new0 (Plain, count);
  while (model->count < count)
    add_some_event (model);
  qsort (model->events, count, sizeof (Plain), compare_plain);

  for (Plain *plain = model->events; plain < model->events + count; plain++) {
    plain->is_visible = find_tag (plain, "expiration", NULL) == NULL;
    for (size_t i = 0; i < count && plain->is_visible; i++)
      plain->is_visible = !hides (&model->events[i], plain);
  }
}

static void
model_clear (Model *model)
{
  for (size_t i = 0; i < model->count; i++)
    event_free (model->events[i].event);
  g_free (model->events);
  g_rand_free (model->random);
}

static json_t *
some_values (Model *model, const char *key)
{
  json_t *values = json_array ();
  unsigned most = below (model, 4) == 0 ? 150 : 12;
  for (unsigned more = 1 + below (model, 1 + below (model, most)); more > 0; more--) {
    if (g_str_equal (key, "kinds"))
      json_array_append_new (values, json_integer (kinds[below (model, G_N_ELEMENTS (kinds))]));
    else if (g_str_equal (key, "authors"))
      json_array_append_new (values, json_string (TEST_HEX (test_pubkey (below (model, AUTHORS)))));
    else
      json_array_append_new (values,
                             json_string (some_tag (model, key[0] == '#' ? key + 1 : "e").value));
  }
  return values;
}

static json_t *
some_filter (Model *model)
{
  static const struct {
    const char *key;
    unsigned one_in;
  } lists[] = { { "ids", 12 }, { "authors", 2 }, { "kinds", 2 }, { "#e", 10 },
                { "#p", 5 },   { "#t", 5 },      { "#d", 12 } };

  json_t *filter = json_object ();
  for (size_t i = 0; i < G_N_ELEMENTS (lists); i++)
    if (below (model, lists[i].one_in) == 0)
      json_object_set_new (filter, lists[i].key, some_values (model, lists[i].key));
  if (below (model, 4) == 0)
    json_object_set_new (filter, "since", json_integer (below (model, LAST_SECOND / 2)));
  if (below (model, 4) == 0)
    json_object_set_new (filter, "until", json_integer (below (model, LAST_SECOND)));
  if (below (model, 2) == 0)
    json_object_set_new (filter, "limit", json_integer (below (model, 1 + below (model, 200))));
  if (below (model, 5) == 0)
    json_object_set_new (filter, "search",
                         below (model, 2) == 0 ? json_string (some_word (model) + 1)
                                               : json_sprintf ("%u", below (model, model->count)));
  return filter;
}

static bool
value_matches (const Plain *plain, const char *key, const json_t *value)
{
  const Event *event = plain->event;
  const char *text = json_string_value (value);
  json_int_t number = json_integer_value (value);
  switch (key[0]) {
  case 'i':
    return g_str_equal (plain->id, text);
  case 'a':
    return g_str_equal (plain->author, text);
  case 'k':
    return event->kind == number;
  case '#':
    return find_tag (plain, key + 1, text) != NULL;
  case 'u':
    return event->created_at <= number;
  case 's':
    /* A profile is searched by its fields, and these have none. */
    return text == NULL ? event->created_at >= number
                        : (event->kind == 1 || event->kind == 1111 || event->kind == 30023) &&
                              strstr (event->body, text) != NULL;
  default:
    return true;
  }
}

static bool
plain_matches (const Plain *plain, json_t *filter)
{
  const char *key;
  json_t *condition;
  json_object_foreach (filter, key, condition) {
    bool matches = !json_is_array (condition) && value_matches (plain, key, condition);
    for (size_t i = 0; i < json_array_size (condition); i++)
      matches |= value_matches (plain, key, json_array_get (condition, i));
    if (!matches)
      return false;
  }
  return plain->is_visible;
}

static char *
model_answer (const Model *model, const json_t *filters, size_t first)
{
  g_autofree bool *chosen = g_new0 (bool, model->count);
  for (size_t f = 0; f < json_array_size (filters); f++) {
    json_t *filter = json_array_get (filters, f), *limit = json_object_get (filter, "limit");
    json_int_t wanted = limit != NULL ? json_integer_value (limit) : INT_MAX;
    for (size_t i = first; i < model->count && wanted > 0; i++) {
      if (plain_matches (&model->events[i], filter)) {
        chosen[i] = true;
        wanted--;
      }
    }
  }

  GString *ids = g_string_new (NULL);
  for (size_t i = 0; i < model->count; i++)
    if (chosen[i])
      g_string_append_printf (ids, "%.8s ", model->events[i].id);
  return g_string_free (ids, false);
}

/* Now and then the query is given another snapshot, in which it must find its place again. */
static char *
store_answer (Model *model, Store *store, const json_t *filters, size_t first)
{
  g_autoptr (GPtrArray) parsed = filter_list_new ();
  for (size_t f = 0; f < json_array_size (filters); f++)
    g_ptr_array_add (parsed, filter_from_json (json_array_get (filters, f), NULL));
  g_autoptr (Query) query = query_new ((Filter **) parsed->pdata, parsed->len);
  if (first > 0) {
    EventPosition after = event_position (model->events[first - 1].event);
    query_start_after (query, &after);
  }

  GString *ids = g_string_new (NULL);
  for (QueryStatus status = QUERY_PAUSED; status != QUERY_DONE;) {
    g_autoptr (Snapshot) snapshot = store_snapshot (store, NULL);
    snapshot_set_time (snapshot, LONG_AGO + below (model, 2));
    for (unsigned more = 1 + below (model, 100); more > 0 && status != QUERY_DONE; more--) {
      const Event *event;
      status = query_next (query, snapshot, &event, NULL);
      g_assert_cmpint (status, !=, QUERY_FAILED);
      if (status == QUERY_FOUND)
        g_string_append_printf (ids, "%.8s ", TEST_HEX (&event->id));
    }
  }
  return g_string_free (ids, false);
}

static void
assert_same_count (const Model *model, Store *store, json_t *filter)
{
  uint64_t expected = 0, counted = 0;
  for (size_t i = 0; i < model->count; i++)
    expected += plain_matches (&model->events[i], filter);

  g_autoptr (Filter) parsed = filter_from_json (filter, NULL);
  g_autoptr (Query) query = query_new (&parsed, 1);
  g_autoptr (Snapshot) snapshot = store_snapshot (store, NULL);
  snapshot_set_time (snapshot, LONG_AGO);
  bool is_known = query_count_at_once (query, snapshot, &counted);
  g_assert_true (is_known || json_object_size (filter) > (parsed->kinds != NULL));
  if (is_known)
    g_assert_cmpuint (counted, ==, MIN (expected, parsed->limit));
}

static void
assert_same_answers (Model *model, Store *store)
{
  size_t answered = 0;
  for (int round = 0; round < 120; round++) {
    g_autoptr (json_t) filters = json_array ();
    for (unsigned more = 1 + below (model, 1 + below (model, 3)); more > 0; more--)
      json_array_append_new (filters, round == 0 ? json_object () : some_filter (model));

    size_t first = round % 4 == 3 ? below (model, model->count) : 0;
    g_autofree char *expected = model_answer (model, filters, first);
    g_autofree char *found = store_answer (model, store, filters, first);
    if (!g_str_equal (found, expected))
      json_dumpf (filters, stderr, 0);
    g_assert_cmpstr (found, ==, expected);
    assert_same_count (model, store, json_array_get (filters, 0));
    answered += expected[0] != '\0';
  }
  g_assert_cmpuint (answered, >, 40);
  assert_sound (store);
}

/* Sends the events in a random order, some twice, with commits and running rebuilds in between. */
static void
send_shuffled (Model *model, ScratchStore *scratch)
{
  g_autofree size_t *order = g_new0 (size_t, model->count);
  for (size_t i = 0; i < model->count; i++) {
    size_t place = below (model, i + 1);
    order[i] = order[place];
    order[place] = i;
  }

  g_autoptr (Rebuild) running = NULL;
  for (size_t i = 0; i < model->count; i++) {
    /* With the clock turned back, an expired event is stored, to be hidden on reading. */
    store_writer_set_time (scratch->writer, LONG_AGO - below (model, 2));
    add_from (scratch->writer, model->events[order[i]].event, (Provenance){ ORIGIN_RELAY, 1 });
    if (below (model, 8) == 0)
      add_from (scratch->writer, model->events[order[below (model, i + 1)]].event,
                (Provenance){ ORIGIN_RELAY, 2 });
    if (below (model, 250) == 0)
      scratch_store_commit (scratch);
    if (below (model, 300) != 0)
      continue;

    if (running == NULL) {
      running = store_writer_begin_rebuild (scratch->writer, below (model, 2), NULL);
      g_assert_true (rebuild_run (running, NULL, NULL));
    } else {
      g_assert_true (store_writer_finish_rebuild (scratch->writer, running, NULL));
      g_clear_pointer (&running, rebuild_free);
    }
  }
  scratch_store_commit (scratch);
}

static void
test_against_model (void)
{
  uint32_t seeds = g_getenv ("ROOST_TEST_LONG") != NULL ? 200 : 3;
  for (uint32_t seed = 1; seed <= seeds; seed++) {
    g_test_message ("seed %u", seed);
    Model model = { .random = g_rand_new_with_seed (seed) };
    model_fill (&model, 2000);
    for (int order = 0; order < 2; order++) {
      g_autoptr (ScratchStore) scratch = scratch_store_new ();
      send_shuffled (&model, scratch);
      assert_same_answers (&model, scratch->store);
    }
    model_clear (&model);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/model/same-answers", test_against_model);
  return g_test_run ();
}
