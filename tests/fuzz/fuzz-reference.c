/* NIP-19 and bech32. The input is tried as text, and also as the payload of each kind of entity,
 * since a fuzzer does not get past a checksum by itself. */
#include "tests/fuzz/fuzz.h"

#include "store/event/bech32.h"
#include "store/event/reference.h"

static void
check_round_trip (const Reference *reference)
{
  g_autofree char *text = reference_encode (reference);
  g_assert_nonnull (text);
  g_autoptr (Reference) again = reference_decode (text_of (text), NULL);
  g_assert_nonnull (again);

  g_assert_cmpint (again->type, ==, reference->type);
  g_assert_true (bytes32_equal (&again->id, &reference->id));
  g_assert_true (bytes32_equal (&again->pubkey, &reference->pubkey));
  g_assert_cmpmem (again->identifier.data, again->identifier.length, reference->identifier.data,
                   reference->identifier.length);
  if (reference->type == REFERENCE_ADDRESS)
    g_assert_cmpuint (again->kind, ==, reference->kind);
}

static void
check_as_payload (const char *prefix, Text payload)
{
  g_autofree char *text = bech32_encode (prefix, (const uint8_t *) payload.data, payload.length);
  g_autofree uint8_t *decoded = g_malloc (strlen (text));
  size_t length;
  g_assert_true (bech32_decode (text_of (text), strlen (prefix), decoded, &length, NULL));
  g_assert_cmpmem (decoded, length, payload.data, payload.length);

  g_autoptr (Reference) reference = reference_decode (text_of (text), NULL);
  if (reference != NULL) {
    g_assert_cmpstr (prefix, !=, "nsec");
    check_round_trip (reference);
  }
}

void
fuzz_one (Text input)
{
  g_autoptr (Reference) typed = reference_parse (input.data, REFERENCE_EVENT, NULL);
  if (typed != NULL)
    check_round_trip (typed);
  reference_holds_secret (input.data);

  static const char *const prefixes[] = { "npub", "note", "nprofile", "nevent", "naddr", "nsec" };
  for (size_t i = 0; i < G_N_ELEMENTS (prefixes); i++)
    check_as_payload (prefixes[i], input);
}
