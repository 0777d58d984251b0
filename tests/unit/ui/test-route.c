#include "ui/model/route.h"

#include "tests/support/support.h"

static void
test_only_the_web_opens_outside (void)
{
  static const char *const refused[] = {
    "file:///etc/hostname",  "javascript:alert(1)",
    "mailto:a@x.invalid",    "ftp://x.invalid/",
    "https:///path",         "https:x.invalid",
    "https://x.invalid/a b", "https://x.invalid/\n",
    "//x.invalid",           "",
  };
  for (size_t i = 0; i < G_N_ELEMENTS (refused); i++) {
    g_assert_false (route_is_linkable (refused[i]));
    g_assert_null (route_parse (refused[i], NULL));
  }
  g_assert_true (route_is_web ("HTTPS://x.invalid/写真?a=%"));
  g_assert_true (route_is_web ("http://[::1]:80/"));
  g_assert_false (route_is_linkable (ROUTE_NAME_RELAYS));
}

static void
test_words_round_trip (void)
{
  Text word = { "a/%\0写 ", 8 };
  g_autofree char *name = route_to_follow_set (word);
  g_autoptr (Route) route = route_parse (name, NULL);
  g_assert_cmpint (route->type, ==, ROUTE_FOLLOW_SET);
  g_assert_cmpmem (route->word->str, route->word->len, word.data, word.length);
}

static void
test_hints_do_not_matter (void)
{
  Pointer bare = pointer_to_event (test_pubkey (1)), hinted = bare;
  hinted.relay = text_of ("wss://relay.invalid");
  g_autofree char *bare_name = route_to_pointer (&bare);
  g_autofree char *hinted_name = route_to_pointer (&hinted);
  g_autofree char *reading_name = route_to_reading (&bare);
  g_autoptr (Route) thread = route_parse (bare_name, NULL);
  g_autoptr (Route) same = route_parse (hinted_name, NULL);
  g_autoptr (Route) reading = route_parse (reading_name, NULL);
  g_assert_cmpint (thread->type, ==, ROUTE_THREAD);
  g_assert_true (route_equal (thread, same));
  g_assert_false (route_equal (thread, reading));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/route/only-the-web-opens-outside", test_only_the_web_opens_outside);
  g_test_add_func ("/route/words-round-trip", test_words_round_trip);
  g_test_add_func ("/route/hints-do-not-matter", test_hints_do_not_matter);
  return g_test_run ();
}
