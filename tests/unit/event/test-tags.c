#include "store/event/address.h"
#include "store/event/event-builder.h"
#include "store/event/event-json.h"
#include "store/event/kinds.h"
#include "store/event/search-text.h"
#include "store/event/tags.h"
#include "tests/support/support.h"

#define HEX "00112233445566778899aabbccddeeff0123456789abcdef0123456789abcdef"

static void
assert_text (Text text, const char *expected)
{
  g_assert_cmpmem (text.data, text.length, expected, strlen (expected));
}

static Tag
first_tag (const Event *event)
{
  TagIter tags = event_tags (event);
  Tag tag;
  g_assert_true (tag_iter_next (&tags, &tag));
  return tag;
}

static void
test_hex_takes_only_lower_case_digits (void)
{
  Bytes32 value;
  g_assert_true (bytes32_from_hex (HEX, 64, &value));
  g_assert_cmphex (value.bytes[10], ==, 0xaa);
  g_assert_cmpstr (bytes32_to_hex (&value).text, ==, HEX);
  g_assert_false (bytes32_from_hex (HEX, 63, &value));
  g_assert_false (bytes32_from_hex (HEX "0", 65, &value));

  for (size_t place = 0; place < 64; place++)
    for (int byte = 0; byte < 256; byte++) {
      char text[] = HEX;
      text[place] = (char) byte;
      bool is_digit = byte != 0 && strchr ("0123456789abcdef", byte) != NULL;
      g_assert_cmpint (bytes32_from_hex (text, 64, &value), ==, is_digit);
      if (is_digit)
        g_assert_cmpstr (bytes32_to_hex (&value).text, ==, text);
    }
}

static void
test_disk_format (void)
{
  g_autoptr (Event) event = event_new (KIND_REACTION, 5, NULL, "[[\"t\",\"hi\"],[]]", "+");
  static const char body[] = "+\0\x05\x02\x02t\x03hi\0\0\0\0\0\0";
  g_assert_cmpmem (event->body, event->head.size - sizeof *event, body, sizeof body);
  g_assert_cmpuint (event->head.type, ==, RECORD_EVENT);
  g_assert_cmpuint (event->head.version, ==, EVENT_VERSION);
  g_assert_cmpuint (event->tags_length, ==, 9);
  g_assert_cmpuint (event->tag_count, ==, 2);

  g_autoptr (Event) packed = event_new (KIND_REACTION, 5, NULL, "[[\"p\",\"" HEX "\"]]", "");
  g_assert_cmpuint (packed->tags_length, ==, 37);
  g_assert_cmpmem (event_tags (packed).next, 7, "\x23\x02\x02p\0\0\x11", 7);
}

static void
test_fields (void)
{
  g_autofree char *upper = g_ascii_strup (HEX, -1);
  g_autoptr (EventBuilder) builder = event_builder_new ();
  event_builder_add_tag (builder, "e", HEX, "", upper, NULL);
  g_autoptr (Event) event = event_builder_finish (builder, KIND_NOTE, 1, NULL, text_of (""));

  Tag tag = first_tag (event);
  Hex32 scratch;
  g_assert_cmpuint (tag.count, ==, 4);
  g_assert_cmpint (tag_letter (&tag), ==, 'e');
  g_assert_nonnull (tag_value_bytes32 (tag.value));
  assert_text (tag_value_text (tag.value, &scratch), HEX);
  g_assert_true (tag_value_is (tag_field (&tag, 1), HEX));
  g_assert_true (tag_value_is (tag_field (&tag, 2), ""));
  g_assert_null (tag_value_bytes32 (tag_field (&tag, 3)));
  g_assert_true (tag_value_is (tag_field (&tag, 3), upper));
  g_assert_cmpuint (tag_field (&tag, 4).length, ==, 0);
  g_assert_cmpuint (tag_field (&tag, UINT32_MAX).length, ==, 0);

  g_autoptr (Event) next = event_builder_finish (builder, KIND_NOTE, 1, NULL, text_of (""));
  g_assert_cmpuint (next->tag_count, ==, 0);
  g_assert_cmpuint (next->tags_length, ==, 0);
}

static void
test_packed_differs_from_its_bytes (void)
{
  const char *text = "0123456789abcdef0123456789abcdef";
  TagValue packed = { (const uint8_t *) text, 32, true };
  g_assert_false (tag_value_is (packed, text));
}

static void
test_lengths_around_each_varint_step (void)
{
  static const size_t lengths[] = {
    0, 1, 123, 124, 125, 126, 127, 128, 16378, 16382, 16383, 16384
  };
  for (size_t i = 0; i < G_N_ELEMENTS (lengths); i++) {
    g_autofree char *value = g_strnfill (lengths[i], 'x');
    g_autoptr (Event) event = test_event (KIND_NOTE, 1, 1, "", "[['d','%s'],['t','z']]", value);
    g_assert_true (tag_value_is (first_tag (event).value, value));

    TagIter tags = event_tags (event);
    Tag tag;
    g_assert_true (tag_iter_find (&tags, "t", &tag));
    g_assert_true (tag_value_is (tag.value, "z"));
    g_assert_false (tag_iter_next (&tags, &tag));
  }
}

static void
test_find_and_letter (void)
{
  g_autoptr (Event) event =
      test_event (KIND_NOTE, 1, 1, "", "[[],['t'],['T','a'],['tt','b'],['1','c'],['t','d']]");
  g_autoptr (GString) letters = g_string_new (NULL);
  Tag tag;
  for (TagIter tags = event_tags (event); tag_iter_next (&tags, &tag);)
    g_string_append_c (letters, tag_letter (&tag) != 0 ? tag_letter (&tag) : '-');
  g_assert_cmpstr (letters->str, ==, "--T--t");

  TagIter tags = event_tags (event);
  g_assert_true (tag_iter_find (&tags, "t", &tag));
  g_assert_true (tag_value_is (tag.value, "d"));
  g_assert_false (tag_iter_find (&tags, "t", &tag));
}

static void
test_damage_stays_in_bounds (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (Event) sound =
      test_event (KIND_NOTE, 1, 1, "", "[['e','" HEX "','','root'],['t','a'],['p','" HEX "']]");
  g_autoptr (GString) json = g_string_new (NULL);

  for (int round = 0; round < 20000; round++) {
    g_autoptr (Event) event = event_copy (sound);
    TagIter all = event_tags (event);
    for (int hit = 0; hit < 3; hit++)
      ((uint8_t *) all.next)[g_rand_int (random) % event->tags_length] = g_rand_int (random);

    Tag tag;
    for (TagIter tags = all; tag_iter_next (&tags, &tag);)
      for (uint32_t i = 0; i < tag.count; i++) {
        TagValue value = tag_field (&tag, i);
        g_assert_true (value.length == 0 ||
                       (value.data >= all.next && value.data + value.length <= all.end));
      }
    event_append_json (event, g_string_truncate (json, 0));
  }
}

static void
test_expiry (void)
{
  static const struct {
    const char *value;
    uint32_t expires_at;
  } cases[] = {
    { "1600000000", 1600000000 },
    { "0", 0 },
    { "4294967294", 4294967294 },
    { "4294967296", EVENT_NEVER_EXPIRES },
    { "18446744073709551617", EVENT_NEVER_EXPIRES },
    { "", EVENT_NEVER_EXPIRES },
    { "-5", EVENT_NEVER_EXPIRES },
    { "12.5", EVENT_NEVER_EXPIRES },
    { "soon", EVENT_NEVER_EXPIRES },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Event) event =
        test_event (KIND_NOTE, 1, 1, "", "[['expiration','%s']]", cases[i].value);
    g_assert_cmpuint (event->expires_at, ==, cases[i].expires_at);
  }
}

static void
test_search_text_lies_before_the_tags (void)
{
  g_autoptr (Event) event = test_event (KIND_NOTE, 1, 1, "École", "[['t','a']]");
  assert_text (event_content (event), "École");
  assert_text (event_search_text (event), "ecole");
  g_assert_true (tag_value_is (first_tag (event).value, "a"));
  g_assert_true (event_parts_fit (event));
}

static void
test_address_of_event (void)
{
  static const struct {
    uint16_t kind;
    const char *tags, *identifier;
  } cases[] = {
    { KIND_ARTICLE, "[['d','a:b'],['d','c']]", "a:b" },
    { KIND_ARTICLE, "[['d'],['d','c']]", "" },
    { KIND_ARTICLE, "[['d','" HEX "']]", HEX },
    { KIND_ARTICLE, "[]", "" },
    { KIND_MUTE_LIST, "[['d','a']]", "" },
    { KIND_NOTE, "[['d','a']]", NULL },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Event) event = test_event (cases[i].kind, 1, 1, "", "%s", cases[i].tags);
    Hex32 scratch;
    Address address, parsed;
    g_assert_cmpint (event_address (event, &scratch, &address), ==, cases[i].identifier != NULL);
    if (cases[i].identifier == NULL)
      continue;

    g_autoptr (GString) text = g_string_new (NULL);
    address_append (&address, text);
    g_assert_true (address_parse (text_of (text->str), &parsed));
    g_assert_cmpuint (parsed.kind, ==, cases[i].kind);
    g_assert_true (bytes32_equal (&parsed.pubkey, test_pubkey (1)));
    assert_text (parsed.identifier, cases[i].identifier);
  }
}

static void
test_malformed_addresses (void)
{
  static const char *const texts[] = {
    "",
    "30023",
    ":" HEX ":",
    "30023:abc:d",
    "1:" HEX ":",
    "0:" HEX ":d",
    "95559:" HEX ":d",
    "+0:" HEX ":",
    "0:" HEX "0:",
  };
  Address address;
  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    g_assert_false (address_parse (text_of (texts[i]), &address));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/bytes32/hex", test_hex_takes_only_lower_case_digits);
  g_test_add_func ("/tags/disk-format", test_disk_format);
  g_test_add_func ("/tags/fields", test_fields);
  g_test_add_func ("/tags/packed-differs-from-its-bytes", test_packed_differs_from_its_bytes);
  g_test_add_func ("/tags/varint-steps", test_lengths_around_each_varint_step);
  g_test_add_func ("/tags/find-and-letter", test_find_and_letter);
  g_test_add_func ("/tags/damage", test_damage_stays_in_bounds);
  g_test_add_func ("/builder/expiry", test_expiry);
  g_test_add_func ("/builder/search-text", test_search_text_lies_before_the_tags);
  g_test_add_func ("/address/of-event", test_address_of_event);
  g_test_add_func ("/address/malformed", test_malformed_addresses);
  return g_test_run ();
}
