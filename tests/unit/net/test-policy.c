/* Decisions only: nothing here opens a socket or looks up a name. */
#include "relay/net/policy.h"

static bool
allows (PolicySettings settings, const char *text, NamedBy named_by)
{
  g_autoptr (Policy) policy = policy_new (&settings);
  g_autoptr (Url) url = url_parse (text, g_str_has_prefix (text, "ws") ? URL_RELAY : URL_WEB, NULL);
  g_assert_nonnull (url);

  g_autoptr (GError) error = NULL;
  if (policy_check_url (policy, url, named_by, &error))
    return true;
  g_assert_error (error, ROOST_ERROR, ROOST_ERROR_DENIED);
  return false;
}

static void
assert_scope (const char *list, bool is_public)
{
  g_autoptr (Policy) strict = policy_new (&(PolicySettings){ 0 });
  g_autoptr (Policy) lax = policy_new (&(PolicySettings){ .allow_private_hosts = true });
  g_auto (GStrv) addresses = g_strsplit (list, " ", -1);

  for (char **text = addresses; *text != NULL; text++) {
    g_test_message ("%s", *text);
    g_autoptr (GInetAddress) address = g_inet_address_new_from_string (*text);
    g_autofree char *url = g_strdup_printf (strchr (*text, ':') ? "ws://[%s]" : "ws://%s", *text);
    g_assert_true (policy_check_address (strict, address, NAMED_BY_FOLLOW, NULL) == is_public);
    g_assert_true (allows ((PolicySettings){ 0 }, url, NAMED_BY_FOLLOW) == is_public);
    g_assert_true (policy_check_address (strict, address, NAMED_BY_USER, NULL));
    g_assert_true (policy_check_address (lax, address, NAMED_BY_FOLLOW, NULL));
  }
}

static void
test_private_addresses (void)
{
  assert_scope ("0.0.0.0 10.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255 127.0.0.1 127.9.9.9 "
                "169.254.0.1 172.16.0.0 172.31.255.255 192.0.0.8 192.168.1.1 198.19.0.1 224.0.0.1 "
                "255.255.255.255 :: ::1 fe80::1 fec0::1 fc00::1 fd12::1 ff02::1 2001::1 "
                "2001:db8::1 ::10.0.0.1 ::ffff:127.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::192.168.0.1 "
                "64:ff9b:1::1 2002:a00:1::1",
                false);
}

/* The neighbours of the ranges above. */
static void
test_public_addresses (void)
{
  assert_scope ("9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 128.0.0.0 "
                "169.253.255.255 172.15.255.255 172.32.0.0 192.169.0.0 223.255.255.255 "
                "2001:200::1 2a00::1 ::ffff:11.0.0.0 64:ff9b::11.0.0.0 2002:b00::1",
                true);
}

static void
test_local_names (void)
{
  /* Behind a proxy, the name is all that there is to judge. */
  PolicySettings proxied = { .proxy = "proxy.invalid:8118" };
  static const char *const urls[] = { "ws://localhost", "ws://LOCALHOST.", "ws://a.localhost",
                                      "http://router",  "ws://nas.local",  "ws://a.home.arpa" };
  for (size_t i = 0; i < G_N_ELEMENTS (urls); i++) {
    g_assert_false (allows (proxied, urls[i], NAMED_BY_FOLLOW));
    g_assert_true (allows (proxied, urls[i], NAMED_BY_USER));
  }

  g_assert_true (allows (proxied, "ws://a.onion", NAMED_BY_FOLLOW));
  g_assert_false (allows ((PolicySettings){ 0 }, "ws://a.onion", NAMED_BY_USER));
}

static void
test_who_named_it (void)
{
  static const char url[] = "wss://a.invalid";
  g_assert_true (allows ((PolicySettings){ 0 }, url, NAMED_BY_FOLLOW));
  g_assert_false (allows ((PolicySettings){ .allow_private_hosts = true }, url, NAMED_BY_STRANGER));
  g_assert_false (allows ((PolicySettings){ .offline = true }, url, NAMED_BY_USER));
}

static void
test_no_discovery (void)
{
  const char *relays[] = { "nonsense", "wss://A.invalid/inbox", NULL };
  PolicySettings settings = { .no_discovery = true, .relays = relays };
  g_assert_true (allows (settings, "wss://a.invalid", NAMED_BY_FOLLOW));
  g_assert_true (allows (settings, "https://a.invalid/a.png", NAMED_BY_FOLLOW));
  g_assert_false (allows (settings, "wss://a.invalid:444", NAMED_BY_FOLLOW));
  g_assert_false (allows (settings, "wss://b.invalid", NAMED_BY_USER));

  settings.relays = NULL;
  g_assert_false (allows (settings, "wss://a.invalid", NAMED_BY_USER));
}

static void
test_unusable_proxy_closes_all (void)
{
  static const char *const proxies[] = { "socks5://p.invalid:9050", "https://p.invalid:1",
                                         "p.invalid:port", "user:secret@p.invalid:1", " " };
  for (size_t i = 0; i < G_N_ELEMENTS (proxies); i++)
    g_assert_false (
        allows ((PolicySettings){ .proxy = proxies[i] }, "wss://a.invalid", NAMED_BY_USER));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/policy/private-addresses", test_private_addresses);
  g_test_add_func ("/policy/public-addresses", test_public_addresses);
  g_test_add_func ("/policy/local-names", test_local_names);
  g_test_add_func ("/policy/who-named-it", test_who_named_it);
  g_test_add_func ("/policy/no-discovery", test_no_discovery);
  g_test_add_func ("/policy/unusable-proxy-closes-all", test_unusable_proxy_closes_all);
  return g_test_run ();
}
