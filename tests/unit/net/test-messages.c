#include "relay/wire/client-message.h"
#include "relay/wire/relay-message.h"
#include "store/event/event-json.h"
#include "store/stated-limits.h"
#include "tests/support/support.h"

#define ID "abababababababababababababababababababababababababababababababab"

/* In this file ' stands for ". */
static char *
quoted (const char *text)
{
  return g_strdelimit (g_strdup (text), "'", '"');
}

static void
assert_refusal (const char *request, const char *expected_start)
{
  g_autofree char *json = quoted (request);
  g_autofree char *start = quoted (expected_start);
  g_auto (ClientMessage) message = { 0 };
  g_autoptr (GError) error = NULL;
  g_assert_false (client_message_parse (text_of (json), &message, &error));

  g_autoptr (GString) answer = g_string_new (NULL);
  client_message_append_refusal (answer, &message, reason_from_error (error), error->message);
  g_assert_cmpstr (g_string_truncate (answer, strlen (start))->str, ==, start);
}

static RelayMessage
parse_from_relay (const char *text)
{
  g_autofree char *json = quoted (text);
  RelayMessage message;
  g_assert_true (relay_message_parse (text_of (json), &message, NULL));
  return message;
}

static void
test_refusals_keep_the_id (void)
{
  static const char *const cases[][2] = {
    { "nonsense", "['NOTICE','invalid: " },
    { "{}", "['NOTICE','invalid: " },
    { "['HELLO','a']", "['NOTICE','unsupported: " },
    { "['REQ\\u0000','a',{}]", "['NOTICE','unsupported: " },
    { "['REQ',1,{}]", "['NOTICE','invalid: " },
    { "['REQ','a\\u0000b',{}]", "['NOTICE','invalid: " },
    { "['REQ','',{}]", "['CLOSED','','invalid: " },
    { "['REQ','" ID "c',{}]", "['CLOSED','" ID "c','invalid: a subscription id has 1 to 64" },
    { "['REQ','a']", "['CLOSED','a','invalid: REQ needs a filter" },
    { "['COUNT','a\\n',{},{'kinds':'1'}]", "['CLOSED','a\\n','invalid: " },
    { "['CLOSE','']", "['NOTICE','invalid: " },
    { "['EVENT']", "['NOTICE','invalid: " },
    { "['EVENT',{'id':'" ID "'}]", "['OK','" ID "',false,'invalid: " },
    { "['AUTH',{'id':'short'}]", "['NOTICE','invalid: " },
    { "['NEG-OPEN','n']", "['NEG-ERR','n','invalid: " },
    { "['NEG-OPEN','n',{},'6']", "['NEG-ERR','n','invalid: " },
    { "['NEG-MSG','n','61zz']", "['NEG-ERR','n','invalid: " },
    { "['ROOST','r']", "['CLOSED','r','invalid: " },
    { "['ROOST','r','status',[]]", "['CLOSED','r','invalid: " },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_refusal (cases[i][0], cases[i][1]);
}

static void
test_limits (void)
{
  g_autoptr (GString) request = g_string_new ("[\"REQ\",\"" ID "\"");
  for (int i = 0; i < LIMIT_REQUEST_FILTERS; i++)
    g_string_append (request, ",{}");
  g_autofree char *fullest = g_strconcat (request->str, "]", NULL);
  g_auto (ClientMessage) message = { 0 };
  g_assert_true (client_message_parse (text_of (fullest), &message, NULL));
  g_assert_cmpuint (message.filters->len, ==, LIMIT_REQUEST_FILTERS);
  assert_refusal (g_string_append (request, ",{}]")->str,
                  "['CLOSED','" ID "','invalid: a request may have at most 64 filters");

  g_autofree char *huge = g_strnfill (LIMIT_MESSAGE_BYTES + 1, ' ');
  assert_refusal (huge, "['NOTICE','invalid: a message may have at most 4 MiB");
}

static void
test_events_pass_both_ways (void)
{
  g_autoptr (Event) event = test_event (1, 1, 100, "a\x1b\"ñ", "[['t','x']]");
  g_autoptr (GString) down = g_string_new (NULL);
  relay_message_append_event (down, "s\"", event);
  g_auto (RelayMessage) from_relay = { 0 };
  g_assert_true (relay_message_parse (text_of (down->str), &from_relay, NULL));
  g_assert_cmpstr (from_relay.subscription, ==, "s\"");

  g_autoptr (GString) up = g_string_new (NULL);
  client_message_append_auth (up, from_relay.event);
  g_auto (ClientMessage) from_client = { 0 };
  g_assert_true (client_message_parse (text_of (up->str), &from_client, NULL));
  g_assert_cmpint (from_client.type, ==, CLIENT_MESSAGE_AUTH);
  g_assert_cmpmem (from_client.event, from_client.event->head.size, event, event->head.size);
}

static void
test_exact_text (void)
{
  g_autoptr (Filter) filter = test_filter ("{'kinds':[1]}");
  g_autoptr (GBytes) frame = g_bytes_new_static ("\x61\x00\xfe", 3);
  g_autoptr (GString) out = g_string_new (NULL);

  client_message_append_req (out, "a", (Filter *[]){ filter, filter }, 2);
  client_message_append_close (out, "a");
  client_message_append_neg_open (out, "n", filter, frame);
  client_message_append_neg_close (out, "n");
  relay_message_append_eose (out, "a", EOSE_HINT_NONE);
  relay_message_append_eose (out, "a", EOSE_HINT_MORE);
  relay_message_append_count (out, "a", 7);
  relay_message_append_auth (out, "c");
  relay_message_append_notice (out, REASON_NONE, "bad \xff");

  g_autofree char *expected =
      quoted ("['REQ','a',{'kinds':[1]},{'kinds':[1]}]['CLOSE','a']"
              "['NEG-OPEN','n',{'kinds':[1]},'6100fe']['NEG-CLOSE','n']['EOSE','a']"
              "['EOSE','a',['more']]['COUNT','a',{'count':7}]['AUTH','c']['NOTICE','bad \uFFFD']");
  g_assert_cmpstr (out->str, ==, expected);
}

static void
test_reasons (void)
{
  static const struct {
    const char *message;
    Reason reason;
  } cases[] = {
    { "['CLOSED','a','rate-limited: slow down']", REASON_RATE_LIMITED },
    { "['CLOSED','a','ERROR: auth-required: who?']", REASON_AUTH_REQUIRED },
    { "['NOTICE','ERROR: too many concurrent REQs']", REASON_ERROR },
    { "['NEG-ERR','n','blocked: too big',1000]", REASON_BLOCKED },
    { "['OK','" ID "',true,'duplicate:']", REASON_DUPLICATE },
    { "['OK','" ID "',true]", REASON_NONE },
    { "['CLOSED','a','power: off']", REASON_NONE },
    { "['CLOSED','a']", REASON_NONE },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_auto (RelayMessage) message = parse_from_relay (cases[i].message);
    g_assert_cmpint (message.reason, ==, cases[i].reason);
    g_assert_nonnull (message.text);
  }
}

static void
test_hints (void)
{
  static const struct {
    const char *message;
    EoseHint hint;
  } cases[] = {
    { "['EOSE','a']", EOSE_HINT_NONE },
    { "['EOSE','a','finish']", EOSE_HINT_NONE },
    { "['EOSE','a',[1,'new','finish']]", EOSE_HINT_FINISH },
    { "['EOSE','a',['finish','more']]", EOSE_HINT_MORE },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_auto (RelayMessage) message = parse_from_relay (cases[i].message);
    g_assert_cmpint (message.hint, ==, cases[i].hint);
  }
}

static void
test_long_text_is_cut_between_characters (void)
{
  g_autofree char *notice = g_strdup_printf ("['NOTICE','%01023dñ']", 0);
  g_auto (RelayMessage) message = parse_from_relay (notice);
  g_assert_cmpuint (strlen (message.text), ==, 1023);
}

static void
test_bad_event_keeps_its_subscription (void)
{
  g_auto (RelayMessage) message = { 0 };
  g_assert_false (relay_message_parse (text_of ("[\"EVENT\",\"a\",{}]"), &message, NULL));
  g_assert_cmpint (message.type, ==, RELAY_MESSAGE_EVENT);
  g_assert_cmpstr (message.subscription, ==, "a");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/messages/refusals-keep-the-id", test_refusals_keep_the_id);
  g_test_add_func ("/messages/limits", test_limits);
  g_test_add_func ("/messages/events-pass-both-ways", test_events_pass_both_ways);
  g_test_add_func ("/messages/exact-text", test_exact_text);
  g_test_add_func ("/messages/reasons", test_reasons);
  g_test_add_func ("/messages/hints", test_hints);
  g_test_add_func ("/messages/long-text-is-cut", test_long_text_is_cut_between_characters);
  g_test_add_func ("/messages/bad-event", test_bad_event_keeps_its_subscription);
  return g_test_run ();
}
