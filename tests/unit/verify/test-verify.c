/* Ids, signing, and the checks of whole events. */
#include "store/event/event-builder.h"
#include "store/event/kinds.h"
#include "tests/support/support.h"

static void
assert_refused (const Event *event, const char *cause)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (event_verify (event, &error));
  g_assert_error (error, ROOST_ERROR, ROOST_ERROR_INVALID);
  g_assert_nonnull (strstr (error->message, cause));
}

static void
test_changed_fields (void)
{
  g_autoptr (Event) event = test_event (KIND_NOTE, 1, 100, "hello", "[['t','a']]");
  uint8_t *hashed[] = {
    (uint8_t *) &event->kind, (uint8_t *) &event->created_at,
    (uint8_t *) event->body,  (uint8_t *) event_tags (event).end - 1,
    event->pubkey.bytes,      event->id.bytes,
  };

  for (size_t i = 0; i < G_N_ELEMENTS (hashed); i++) {
    *hashed[i] ^= 2;
    assert_refused (event, "id");
    *hashed[i] ^= 2;
  }
  g_assert_true (verified_event_get (event_verify (event, NULL)) == event);

  event_set_author (event, test_pubkey (2));
  assert_refused (event, "signature");
}

/* The hash is GLib's, and the text is written out, so that neither is the code under test. */
static bool
id_is_accepted (const char *tag_as_hashed, const char *content_as_hashed)
{
  g_autoptr (Event) event = test_event (KIND_NOTE, 1, 100, "a\x1b\n", "[['t','\\u0001']]");
  g_autofree char *text =
      g_strdup_printf ("[0,\"%s\",100,1,[[\"t\",\"%s\"]],\"%s\"]", TEST_HEX (&event->pubkey),
                       tag_as_hashed, content_as_hashed);
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, text, -1);

  g_assert_true (bytes32_from_hex (digest, 64, &event->id));
  return event_verify_id (event, NULL) != NULL;
}

static void
test_control_forms (void)
{
  g_assert_true (id_is_accepted ("\\u0001", "a\\u001b\\n"));
  g_assert_true (id_is_accepted ("\x01", "a\x1b\\n"));
  g_assert_false (id_is_accepted ("\x01", "a\\u001b\\n"));
  g_assert_false (id_is_accepted ("\\u0001", "a\x1b\\n"));
  g_assert_false (id_is_accepted ("\\u0001", "a\\u001B\\n"));
  g_assert_false (id_is_accepted ("\x01", "a\x1b\n"));
}

static void
test_keys (void)
{
  g_autoptr (SigningKey) seeded = signing_key_new_from_seed ("seed");
  g_autoptr (SigningKey) again = signing_key_new_from_seed ("seed");
  g_autoptr (SigningKey) random = signing_key_new_random (NULL);
  g_autoptr (SigningKey) other = signing_key_new_random (NULL);
  g_autoptr (Event) event = event_new (KIND_AUTH, 100, NULL, NULL, "");

  g_assert_true (bytes32_equal (signing_key_get_pubkey (seeded), signing_key_get_pubkey (again)));
  g_assert_false (bytes32_equal (signing_key_get_pubkey (random), signing_key_get_pubkey (other)));
  event_sign (event, random);
  g_assert_true (bytes32_equal (&event->pubkey, signing_key_get_pubkey (random)));
  g_assert_nonnull (event_verify (event, NULL));
}

static void
test_each_event_of_a_batch_counts (void)
{
  g_autoptr (GPtrArray) events = event_list_new ();
  const HashedEvent *hashed[9];
  const VerifiedEvent *verified[G_N_ELEMENTS (hashed)] = { 0 };

  for (unsigned i = 0; i < G_N_ELEMENTS (hashed); i++) {
    g_ptr_array_add (events, test_event (KIND_NOTE, i % 3, i, "", NULL));
    hashed[i] = event_verify_id (events->pdata[i], NULL);
  }
  for (unsigned i = 0; i < events->len; i++) {
    Event *event = events->pdata[i];

    event->sig[63] ^= 1;
    g_assert_false (event_verify_batch (hashed, events->len, verified));
    g_assert_null (verified[i]);
    event->sig[63] ^= 1;
  }
  g_assert_true (event_verify_batch (hashed, events->len, verified));
}

static void
test_real_events_as_a_batch (void)
{
  g_autoptr (GPtrArray) events = test_real_events ();
  if (events == NULL)
    return;

  g_autofree const HashedEvent **hashed = g_new (const HashedEvent *, events->len);
  g_autofree const VerifiedEvent **verified = g_new0 (const VerifiedEvent *, events->len);
  for (unsigned i = 0; i < events->len; i++) {
    hashed[i] = event_verify_id (events->pdata[i], NULL);
    g_assert_nonnull (hashed[i]);
  }

  g_assert_true (event_verify_batch (hashed, events->len, verified));
  for (unsigned i = 0; i < events->len; i++)
    g_assert_true (verified_event_get (verified[i]) == events->pdata[i]);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/verify/changed-fields", test_changed_fields);
  g_test_add_func ("/verify/control-forms", test_control_forms);
  g_test_add_func ("/verify/keys", test_keys);
  g_test_add_func ("/verify/each-event-of-a-batch-counts", test_each_event_of_a_batch_counts);
  g_test_add_func ("/verify/real-events-as-a-batch", test_real_events_as_a_batch);
  return g_test_run ();
}
