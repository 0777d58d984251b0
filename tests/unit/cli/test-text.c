#include "daemon/cli/print/flow.h"
#include "daemon/cli/print/safe-text.h"

static void
test_stand_ins (void)
{
  static const char hostile[] = "a\0\033[2J\r\n\x7f\xc2\x9b\xff\xe2\x80\xae"
                                "é写🍕\xe2\x80";
  g_autoptr (GString) safe = g_string_new (NULL);
  safe_text_append ((Text){ hostile, sizeof hostile - 1 }, safe);
  g_assert_cmpstr (safe->str, ==, "a␀␛[2J  ���é写🍕��");
}

static void
test_json_means_the_same (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  for (gunichar character = 0; character < 0x3000; character++)
    g_string_append_unichar (text, character);
  g_autoptr (GString) json = g_string_new (NULL);
  json_string_append ((Text){ text->str, text->len }, json);

  g_autoptr (GString) safe = g_string_new (NULL);
  safe_text_append_json (text_of (json->str), safe);
  g_autoptr (json_t) parsed = json_parse (text_of (safe->str), NULL);
  g_assert_cmpmem (json_string_value (parsed), json_string_length (parsed), text->str, text->len);

  g_autoptr (GString) filtered = g_string_new (NULL);
  safe_text_append (text_of (safe->str), filtered);
  g_assert_cmpstr (filtered->str, ==, safe->str);
}

static void
assert_flows (unsigned width, Style style, const char *text, const char *expected)
{
  g_autoptr (Output) output = output_new (-1);
  output->width = width;
  Flow flow = { .output = output, .indent = "> " };
  flow_text (&flow, style, text_of (text));
  flow_end_line (&flow);
  g_assert_cmpstr (output->buffer->str, ==, expected);
}

static void
test_flow (void)
{
  const char *words = "one two three four f ive\r\n\n  six";
  assert_flows (0, STYLE_PLAIN, words, "> one two three four f ive\n> \n>   six\n");
  assert_flows (22, STYLE_PLAIN, words, "> one two three four f\n> ive\n> \n>   six\n");
  assert_flows (22, STYLE_PLAIN, "写真写真写真写真写真写真", "> 写真写真写真写真写真\n> 写真\n");
  assert_flows (22, STYLE_LINK, "a https://long.invalid/path b",
                "> a\n> https://long.invalid/path\n> b\n");
  assert_flows (22, STYLE_PLAIN, "", "");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/safe-text/stand-ins", test_stand_ins);
  g_test_add_func ("/safe-text/json", test_json_means_the_same);
  g_test_add_func ("/flow/wrapping", test_flow);
  return g_test_run ();
}
