/* A message, read both as a client's and as a relay's. */
#include "tests/fuzz/fuzz.h"

#include "relay/wire/client-message.h"
#include "relay/wire/relay-message.h"

/* Whatever a client sends, our refusal is a message that names the same thing. */
static void
check_refusal (const ClientMessage *message, const GError *error)
{
  g_autoptr (GString) json = g_string_new (NULL);
  client_message_append_refusal (json, message, reason_from_error (error), error->message);
  g_assert_null (strchr (json->str, '\n'));

  g_auto (RelayMessage) refusal = { 0 };
  bool is_accepted = relay_message_parse ((Text){ json->str, json->len }, &refusal, NULL);
  g_assert_true (is_accepted || refusal.subscription != NULL);
  if (refusal.subscription != NULL)
    g_assert_cmpstr (refusal.subscription, ==, message->subscription);
  if (is_accepted)
    g_assert_cmpint (refusal.reason, ==, reason_from_error (error));
}

static void
check_frame (const char *subscription, GBytes *frame)
{
  g_autoptr (GString) json = g_string_new (NULL);
  client_message_append_neg_msg (json, subscription, frame);
  g_auto (RelayMessage) again = { 0 };
  g_assert_true (relay_message_parse ((Text){ json->str, json->len }, &again, NULL));
  g_assert_true (g_bytes_equal (again.frame, frame));
}

void
fuzz_one (Text input)
{
  g_autoptr (GError) error = NULL;
  g_auto (ClientMessage) up = { 0 };
  if (!client_message_parse (input, &up, &error))
    check_refusal (&up, error);
  if (up.event != NULL)
    fuzz_check_event (up.event);
  if (up.frame != NULL)
    check_frame (up.subscription, up.frame);
  for (unsigned i = 0; up.filters != NULL && i < up.filters->len; i++)
    fuzz_check_filter (up.filters->pdata[i]);

  g_auto (RelayMessage) down = { 0 };
  relay_message_parse (input, &down, NULL);
  if (down.event != NULL)
    fuzz_check_event (down.event);
  if (down.text != NULL)
    g_assert_true (g_utf8_validate (down.text, -1, NULL));
}
