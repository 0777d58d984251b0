/* A relay URL or a web address. It is only parsed. */
#include "tests/fuzz/fuzz.h"

#include "relay/net/url.h"

static void
check (const char *text, UrlKind kind)
{
  g_autoptr (Url) url = url_parse (text, kind, NULL);
  if (url == NULL)
    return;

  for (const char *at = url->text; *at != '\0'; at++)
    g_assert_true (g_ascii_isgraph (*at) && *at != '#' && *at != '\\');
  g_assert_null (strpbrk (url->authority, "@/?%+"));

  g_autoptr (Url) again = url_parse (url->text, kind, NULL);
  g_assert_nonnull (again);
  g_assert_cmpstr (again->text, ==, url->text);
  g_assert_cmpstr (again->host, ==, url->host);
}

void
fuzz_one (Text input)
{
  check (input.data, URL_RELAY);
  check (input.data, URL_WEB);
}
