#include "relay/net/url.h"

static void
test_relay_spellings (void)
{
  static const char *const cases[][2] = {
    { "wss://relay.invalid", "wss://relay.invalid" },
    { " WSS://Relay.INVALID.:443/ \n", "wss://relay.invalid" },
    { "ws://relay.invalid:80//", "ws://relay.invalid" },
    { "ws://relay.invalid:443", "ws://relay.invalid:443" },
    { "wss://relay.invalid//In///box/#top", "wss://relay.invalid/In/box" },
    { "wss://relay.invalid/a/../b?", "wss://relay.invalid/b" },
    { "wss://relay.invalid?key=a%26b", "wss://relay.invalid/?key=a%26b" },
    { "wss://bücher.invalid/é", "wss://xn--bcher-kva.invalid/%C3%A9" },
    { "ws://127.0.0.1:4869/", "ws://127.0.0.1:4869" },
    { "ws://[0:0:0:0:0:0:0:1]:7777", "ws://[::1]:7777" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    for (size_t form = 0; form < 2; form++) {
      g_autofree char *normal = url_normalize_relay (cases[i][form], NULL);
      g_assert_cmpstr (normal, ==, cases[i][1]);
    }
}

static void
test_malformed_relays (void)
{
  static const char *const cases[] = {
    "",
    "relay.invalid",
    "https://relay.invalid",
    "wss://",
    "wss:relay.invalid",
    "ws://+/run/socket",
    "wss://user:secret@relay.invalid",
    "wss://relay.invalid:0",
    "wss://relay.invalid:65536",
    "wss://a..invalid",
    "wss://a%0d%0a.invalid",
    "wss://a%00b.invalid",
    "wss://relay.invalid/\r\nHost: other",
    "wss://a.invalid/ wss://b.invalid",
    "wss://a.invalid/wss://b.invalid",
    "wss://relay.invalid/\xff",
    "ws://2130706433",
    "ws://0x7f.1",
    "ws://127.1",
    "ws://0177.0.0.1",
    "ws://[fe80::1%25eth0]",
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GError) error = NULL;
    g_autofree char *normal = url_normalize_relay (cases[i], &error);
    g_assert_cmpstr (normal, ==, NULL);
    g_assert_error (error, ROOST_ERROR, ROOST_ERROR_INVALID);
  }
}

static void
test_length (void)
{
  g_autofree char *longest = g_strdup_printf ("wss://a.invalid/%0239d", 0);
  g_autofree char *normal = url_normalize_relay (longest, NULL);
  g_assert_cmpstr (normal, ==, longest);

  g_autoptr (GError) error = NULL;
  g_autofree char *too_long = g_strconcat (longest, "0", NULL);
  g_assert_null (url_normalize_relay (too_long, &error));
  g_assert_error (error, ROOST_ERROR, ROOST_ERROR_LIMIT);
}

static void
test_web_keeps_its_path (void)
{
  g_autoptr (Url) url =
      url_parse ("https://[2001:DB8::1]:8443/a b//c/?u=http://x,y#z", URL_WEB, NULL);
  g_assert_true (url->secure);
  g_assert_cmpstr (url->host, ==, "2001:db8::1");
  g_assert_cmpuint (url->port, ==, 8443);
  g_assert_cmpstr (url->text, ==, "https://[2001:db8::1]:8443/a%20b//c/?u=http://x,y");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/url/relay-spellings", test_relay_spellings);
  g_test_add_func ("/url/malformed-relays", test_malformed_relays);
  g_test_add_func ("/url/length", test_length);
  g_test_add_func ("/url/web-keeps-its-path", test_web_keeps_its_path);
  return g_test_run ();
}
