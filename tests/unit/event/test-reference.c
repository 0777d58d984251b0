#include "store/event/bech32.h"
#include "store/event/reference.h"
#include "tests/support/support.h"

/* The examples of NIP-19. */
#define KEY_HEX "3bf0c63fcb93463407af97a5e5ee64fa883d107ef9e558472c4eb9aaaefa459d"
#define NPUB "npub180cvv07tjdrrgpa0j7j7tmnyl2yr6yr7l8j4s3evf6u64th6gkwsyjh6w6"
#define NSEC "nsec1vl029mgpspedva04g90vltkh6fvh240zqtv9k0t9af8935ke9laqsnlfe5"
#define NPROFILE                                                                                   \
  "nprofile1qqsrhuxx8l9ex335q7he0f09aej04zpazpl0ne2cgukyawd24mayt8gpp4mhxue69uhhytnc9e3k7mgpz4mhx" \
  "ue69uhkg6nzv9ejuumpv34kytnrdaksjlyr9p"

#define BYTES32 "0123456789abcdefghijklmnopqrstuv"
#define TLVS(literal) ((Text){ literal, sizeof (literal) - 1 })

static void
test_published_examples (void)
{
  g_autoptr (Reference) profile = reference_decode (text_of (NPROFILE), NULL);
  const char *relays[] = { "wss://r.x.com", "wss://djbas.sadkb.com", NULL };
  g_assert_cmpint (profile->type, ==, REFERENCE_PROFILE);
  g_assert_cmpstr (TEST_HEX (&profile->pubkey), ==, KEY_HEX);
  g_assert_true (g_strv_equal ((const char **) profile->relays, relays));

  g_autofree char *nprofile = reference_encode (profile);
  g_autofree char *npub = reference_encode_npub (&profile->pubkey);
  g_assert_cmpstr (nprofile, ==, NPROFILE);
  g_assert_cmpstr (npub, ==, NPUB);
}

static void
test_ways_to_type_a_key (void)
{
  static const char *const texts[] = { KEY_HEX, NPUB, NPROFILE, "nostr:" NPUB, " " NPUB "\r\n" };
  for (size_t i = 0; i < 2 * G_N_ELEMENTS (texts); i++) {
    g_autofree char *text = i % 2 ? g_ascii_strup (texts[i / 2], -1) : g_strdup (texts[i / 2]);
    Pubkey key;
    g_assert_true (reference_parse_pubkey (text, &key, NULL));
    g_assert_cmpstr (TEST_HEX (&key), ==, KEY_HEX);
  }
}

static void
test_people_and_events_are_not_confused (void)
{
  Bytes32 value;
  g_autofree char *note = reference_encode_note (test_pubkey (1));
  g_assert_false (reference_parse_pubkey (note, &value, NULL));
  g_assert_false (reference_parse_id (NPUB, &value, NULL));
  g_assert_true (reference_parse_id (note, &value, NULL));
  g_assert_true (bytes32_equal (&value, test_pubkey (1)));
}

static void
test_secrets_are_refused_unquoted (void)
{
  static const char *const texts[] = { NSEC,
                                       "nostr:" NSEC,
                                       " \"" NSEC "\"",
                                       NSEC "x",
                                       "-a" NSEC,
                                       "from:" NSEC,
                                       "NSEC1VL029MGPSPEDVA04G90VLTKH" };
  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++) {
    g_autoptr (GError) error = NULL;
    g_assert_true (reference_holds_secret (texts[i]));
    g_assert_null (reference_parse (texts[i], REFERENCE_PROFILE, &error));
    g_assert_error (error, ROOST_ERROR, ROOST_ERROR_DENIED);
    g_assert_null (strcasestr (error->message, "vl029"));
  }
  g_assert_null (reference_decode (text_of (NSEC), NULL));
  g_assert_false (reference_holds_secret ("never paste an nsec1 key"));
  g_assert_false (reference_holds_secret (NPROFILE));
}

static void
test_any_typing_slip_is_caught (void)
{
  for (size_t place = 0; place < strlen (NPUB); place++) {
    g_assert_null (reference_decode ((Text){ NPUB, place }, NULL));
    for (int byte = 0; byte < 256; byte++) {
      char text[] = NPUB;
      text[place] = (char) byte;
      g_autoptr (Reference) reference = reference_decode ((Text){ text, strlen (NPUB) }, NULL);
      g_assert_cmpint (reference != NULL, ==, byte == NPUB[place]);
    }
  }
}

static Reference *
decode_tlvs (const char *prefix, Text tlvs)
{
  g_autofree char *code = bech32_encode (prefix, (const uint8_t *) tlvs.data, tlvs.length);
  return reference_decode (text_of (code), NULL);
}

static void
test_tlvs_in_any_order (void)
{
  g_autoptr (Reference) address = decode_tlvs ("naddr", TLVS ("\3\4\0\0\x75\x47"
                                                              "\x09\2??"
                                                              "\2\x20" BYTES32 "\1\1\xff"
                                                              "\0\3a\0b"));
  g_assert_cmpuint (address->kind, ==, 30023);
  g_assert_cmpmem (address->pubkey.bytes, 32, BYTES32, 32);
  g_assert_cmpmem (address->identifier.data, address->identifier.length, "a\0b", 3);
  g_assert_null (address->relays[0]);

  g_autoptr (Reference) event = decode_tlvs ("nevent", TLVS ("\0\x20" BYTES32 "\2\1x"
                                                             "\3\4\1\0\0\1"));
  g_assert_cmpmem (event->id.bytes, 32, BYTES32, 32);
  g_assert_false (event->has_pubkey);
  g_assert_false (event->has_kind);
}

static void
test_malformed_payloads (void)
{
  g_assert_null (decode_tlvs ("npub", TLVS (BYTES32 "x")));
  g_assert_null (decode_tlvs ("note", TLVS ("")));
  g_assert_null (decode_tlvs ("nevent", TLVS ("\1\1x")));
  g_assert_null (decode_tlvs ("nevent", TLVS ("\0\x21" BYTES32)));
  g_assert_null (decode_tlvs ("nprofile", TLVS ("\0\x20" BYTES32 "\1")));
  g_assert_null (decode_tlvs ("naddr", TLVS ("\0\0\2\x20" BYTES32)));
  g_assert_null (decode_tlvs ("naddr", TLVS ("\0\0\3\4\0\0\0\0")));
  g_assert_null (decode_tlvs ("naddr", TLVS ("\0\1\xff\3\4\0\0\0\0\2\x20" BYTES32)));
}

static void
test_round_trips (void)
{
  char relay[] = "wss://relay.invalid";
  const Reference references[] = {
    { REFERENCE_EVENT, *test_pubkey (1), .identifier = text_of ("") },
    { REFERENCE_EVENT, *test_pubkey (1), *test_pubkey (2), 7, true, true, text_of (""),
      (char *[]){ relay, NULL } },
    { REFERENCE_ADDRESS, { { 0 } }, *test_pubkey (2), 30023, true, true, text_of ("a:é"), NULL },
    { REFERENCE_ADDRESS, { { 0 } }, *test_pubkey (2), 0, true, true, text_of (""), NULL },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (references); i++) {
    const Reference *given = &references[i];
    g_autofree char *code = reference_encode (given);
    g_autoptr (Reference) back = reference_decode (text_of (code), NULL);
    g_assert_cmpint (back->type, ==, given->type);
    g_assert_true (bytes32_equal (&back->id, &given->id));
    g_assert_true (bytes32_equal (&back->pubkey, &given->pubkey));
    g_assert_cmpuint (back->kind, ==, given->kind);
    g_assert_cmpint (back->has_kind, ==, given->has_kind);
    g_assert_cmpstr (back->identifier.data, ==, given->identifier.data);
    g_assert_cmpstr (back->relays[0], ==, given->relays != NULL ? relay : NULL);
  }
}

static void
test_length_limits (void)
{
  g_autofree char *filler = g_strnfill (256, 'x');
  g_assert_null (
      reference_encode (&(Reference){ .type = REFERENCE_ADDRESS, .identifier = text_of (filler) }));

  char *relays[40] = { filler };
  for (size_t i = 1; i + 1 < G_N_ELEMENTS (relays); i++)
    relays[i] = filler + 1;
  g_autofree char *code =
      reference_encode (&(Reference){ .type = REFERENCE_PROFILE, .relays = relays });
  g_autoptr (Reference) back = reference_decode (text_of (code), NULL);
  g_assert_cmpuint (g_strv_length (back->relays), ==, 11);

  g_autofree char *too_long = g_strconcat (code, code, NULL);
  g_autoptr (GError) error = NULL;
  g_assert_null (reference_decode (text_of (too_long), &error));
  g_assert_error (error, ROOST_ERROR, ROOST_ERROR_LIMIT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/reference/published-examples", test_published_examples);
  g_test_add_func ("/reference/ways-to-type-a-key", test_ways_to_type_a_key);
  g_test_add_func ("/reference/people-and-events", test_people_and_events_are_not_confused);
  g_test_add_func ("/reference/secrets", test_secrets_are_refused_unquoted);
  g_test_add_func ("/reference/typing-slips", test_any_typing_slip_is_caught);
  g_test_add_func ("/reference/tlvs", test_tlvs_in_any_order);
  g_test_add_func ("/reference/malformed", test_malformed_payloads);
  g_test_add_func ("/reference/round-trips", test_round_trips);
  g_test_add_func ("/reference/length-limits", test_length_limits);
  return g_test_run ();
}
