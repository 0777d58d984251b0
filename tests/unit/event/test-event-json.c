#include "store/event/event-builder.h"
#include "store/event/event-json.h"
#include "store/event/kinds.h"
#include "store/stated-limits.h"
#include "tests/support/support.h"

#define ZEROS "0000000000000000000000000000000000000000000000000000000000000000"

static char *
serialize (const Event *event)
{
  GString *json = g_string_new (NULL);
  event_append_json (event, json);
  g_assert_cmpuint (strlen (json->str), ==, json->len);
  return g_string_free (json, false);
}

static json_t *
as_object (const Event *event)
{
  g_autofree char *text = serialize (event);
  json_t *object = json_parse (text_of (text), NULL);
  g_assert_nonnull (object);
  return object;
}

static void
assert_round_trip (const Event *event)
{
  g_autoptr (json_t) object = as_object (event);
  g_autoptr (Event) again = event_from_json (object, NULL);
  g_assert_nonnull (again);
  g_assert_cmpmem (again, again->head.size, event, event->head.size);
}

static void
test_wire_form (void)
{
  g_autoptr (Event) event =
      event_new (65535, INT64_MAX, NULL, "[[],[\"t\"],[\"\",\"]\",\"" ZEROS "\"]]", "a/é\x7f\n");
  g_autofree char *json = serialize (event);
  g_assert_cmpstr (json, ==,
                   "{\"id\":\"" ZEROS "\",\"pubkey\":\"" ZEROS "\","
                   "\"created_at\":9223372036854775807,\"kind\":65535,"
                   "\"tags\":[[],[\"t\"],[\"\",\"]\",\"" ZEROS "\"]],"
                   "\"content\":\"a/é\x7f\\n\",\"sig\":\"" ZEROS ZEROS "\"}");
}

static void
assert_preimage (const Event *event, ControlForm form, bool differs, const char *end)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *expected = g_strconcat ("[0,\"" ZEROS "\",0,1,", end, NULL);
  g_assert_cmpint (event_append_preimage (event, form, text), ==, differs);
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_preimage_forms (void)
{
  g_autoptr (Event) common = event_new (KIND_NOTE, 0, NULL, NULL, "\b\t\n\f\r\"\\");
  assert_preimage (common, CONTROLS_RAW, false, "[],\"\\b\\t\\n\\f\\r\\\"\\\\\"]");
  assert_preimage (common, CONTROLS_ESCAPED, false, "[],\"\\b\\t\\n\\f\\r\\\"\\\\\"]");

  g_autoptr (Event) rare = event_new (KIND_NOTE, 0, NULL, NULL, "\x01\x1b");
  assert_preimage (rare, CONTROLS_RAW, true, "[],\"\x01\x1b\"]");
  assert_preimage (rare, CONTROLS_ESCAPED, true, "[],\"\\u0001\\u001b\"]");

  g_autoptr (Event) in_tag = event_new (KIND_NOTE, 0, NULL, "[[\"\\u001F\"],[\"a\"]]", "");
  assert_preimage (in_tag, CONTROLS_RAW, true, "[[\"\x1f\"],[\"a\"]],\"\"]");
  assert_preimage (in_tag, CONTROLS_ESCAPED, true, "[[\"\\u001f\"],[\"a\"]],\"\"]");
}

/* Strings are copied in blocks, so try each byte at each place in and after one. */
static void
test_every_byte_at_every_place (void)
{
  for (int byte = 0; byte < 128; byte++)
    for (size_t place = 0; place < 40; place++) {
      char text[40];
      memset (text, 'x', sizeof text);
      text[place] = (char) byte;

      g_autoptr (GString) json = g_string_new (NULL);
      json_string_append ((Text){ text, sizeof text }, json);
      g_autoptr (json_t) parsed = json_parse (text_of (json->str), NULL);
      Text back = json_string_text (parsed);
      g_assert_cmpmem (back.data, back.length, text, sizeof text);
    }
}

static Text
random_text (GRand *random, GStringChunk *texts)
{
  static const gunichar characters[] = { 0,   1,   '\n', 0x1b, '"',    '\\',   ',',    ']',
                                         'a', 'Z', ' ',  0xc9, 0x2028, 0x5199, 0x1f355 };
  if (g_rand_int_range (random, 0, 4) == 0)
    return text_of (
        g_string_chunk_insert (texts, TEST_HEX (test_pubkey (g_rand_int (random) % 4))));
  g_autoptr (GString) text = g_string_new (NULL);
  for (int left = g_rand_int_range (random, 0, 90); left > 0; left--)
    g_string_append_unichar (text, characters[g_rand_int (random) % G_N_ELEMENTS (characters)]);
  return (Text){ g_string_chunk_insert_len (texts, text->str, (gssize) text->len), text->len };
}

static void
test_random_round_trips (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autoptr (EventBuilder) builder = event_builder_new ();
  for (int round = 0; round < 1000; round++) {
    g_autoptr (GStringChunk) texts = g_string_chunk_new (1024);
    for (int tags = g_rand_int_range (random, 0, 5); tags > 0; tags--) {
      Text strings[] = { random_text (random, texts), random_text (random, texts),
                         random_text (random, texts) };
      event_builder_add_texts (builder, strings, g_rand_int_range (random, 0, 4));
    }
    g_autoptr (Event) event = event_builder_finish (builder, round % 8, g_rand_int (random),
                                                    test_pubkey (1), random_text (random, texts));
    assert_round_trip (event);
  }
}

static void
test_real_events_keep_their_ids (void)
{
  g_autoptr (GPtrArray) events = test_real_events ();
  for (unsigned i = 0; events != NULL && i < events->len; i++) {
    const Event *event = events->pdata[i];
    g_autoptr (GString) text = g_string_new (NULL);
    if (event_append_preimage (event, CONTROLS_ESCAPED, text))
      continue;
    g_autofree char *id = g_compute_checksum_for_string (G_CHECKSUM_SHA256, text->str, -1);
    g_assert_cmpstr (id, ==, TEST_HEX (&event->id));
    assert_round_trip (event);
  }
}

static void
assert_refused (const json_t *object, RoostError code, const char *cause)
{
  g_autoptr (GError) error = NULL;
  g_assert_null (event_from_json (object, &error));
  g_assert_error (error, ROOST_ERROR, (int) code);
  g_assert_nonnull (strstr (error->message, cause));
}

static void
test_faults_name_their_field (void)
{
  static const char *const faults[][2] = {
    { "id", "'abc'" },        { "id", "5" },          { "pubkey", "'" ZEROS "00'" },
    { "sig", "'" ZEROS "'" }, { "created_at", "-1" }, { "created_at", "1.0" },
    { "created_at", "'1'" },  { "kind", "65536" },    { "kind", "-1" },
    { "kind", "null" },       { "tags", "[1]" },      { "tags", "[['t',1]]" },
    { "tags", "[[['t']]]" },  { "tags", "{}" },       { "tags", "null" },
    { "content", "null" },    { "content", "['a']" },
  };
  g_autoptr (Event) event = test_event (KIND_NOTE, 1, 1, "hi", NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (faults); i++) {
    g_autoptr (json_t) object = as_object (event);
    g_autoptr (json_t) holder = test_json ("[%s]", faults[i][1]);
    json_object_set (object, faults[i][0], json_array_get (holder, 0));
    assert_refused (object, ROOST_ERROR_INVALID, faults[i][0]);
    json_object_del (object, faults[i][0]);
    assert_refused (object, ROOST_ERROR_INVALID, faults[i][0]);
  }
  assert_refused (json_null (), ROOST_ERROR_INVALID, "object");
}

static void
test_syntax_errors_do_not_quote (void)
{
  g_autoptr (GError) error = NULL;
  g_assert_null (event_parse (text_of ("{\"id\": secret}"), &error));
  g_assert_cmpstr (error->message, ==, "not valid JSON at byte 13: invalid token");
}

/* The limit counts JSON, in which a control character takes six bytes. */
static void
test_size_limit (void)
{
  g_autoptr (Event) empty = event_new (KIND_REACTION, 1, NULL, NULL, "");
  g_autofree char *frame = serialize (empty);
  size_t room = LIMIT_EVENT_BYTES - strlen (frame);

  for (const char *filler = "x\x01"; *filler != '\0'; filler++) {
    size_t fitting = *filler == 'x' ? room : room / 6;
    g_autofree char *content = g_strnfill (fitting + 1, *filler);
    g_autoptr (Event) fits = event_new (KIND_REACTION, 1, NULL, NULL, content + 1);
    g_autoptr (Event) too_long = event_new (KIND_REACTION, 1, NULL, NULL, content);
    assert_round_trip (fits);

    g_autoptr (json_t) object = as_object (too_long);
    assert_refused (object, ROOST_ERROR_LIMIT, "1 MiB");
    g_autofree char *text = serialize (too_long);
    g_autoptr (GError) error = NULL;
    g_assert_null (event_parse (text_of (text), &error));
    g_assert_error (error, ROOST_ERROR, ROOST_ERROR_LIMIT);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/event-json/wire-form", test_wire_form);
  g_test_add_func ("/event-json/preimage-forms", test_preimage_forms);
  g_test_add_func ("/event-json/every-byte", test_every_byte_at_every_place);
  g_test_add_func ("/event-json/random", test_random_round_trips);
  g_test_add_func ("/event-json/real", test_real_events_keep_their_ids);
  g_test_add_func ("/event-json/faults", test_faults_name_their_field);
  g_test_add_func ("/event-json/syntax-errors", test_syntax_errors_do_not_quote);
  g_test_add_func ("/event-json/size-limit", test_size_limit);
  return g_test_run ();
}
