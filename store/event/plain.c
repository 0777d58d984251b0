#include "store/event/plain.h"

enum {
  MARKS_IN_A_ROW = 4,
};

int
plain_compare (Text a, Text b)
{
  if (a.length != b.length)
    return a.length < b.length ? -1 : 1;
  return a.length == 0 ? 0 : memcmp (a.data, b.data, a.length);
}

bool
plain_has_prefix (Text text, const char *prefix)
{
  size_t length = strlen (prefix);
  return text.length >= length && g_ascii_strncasecmp (text.data, prefix, length) == 0;
}

Text
plain_cut (Text text, size_t bytes)
{
  if (text.length <= bytes)
    return text;
  while (bytes > 0 && (text.data[bytes] & 0xc0) == 0x80)
    bytes--;
  return (Text){ text.data, bytes };
}

char *
plain_shorten (const char *text, size_t characters)
{
  return g_utf8_substring (text, 0, MIN (g_utf8_strlen (text, -1), (long) characters));
}

/* Embeddings, overrides and isolates, which can reorder the text around a label. */
static bool
changes_direction (gunichar c)
{
  return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

bool
plain_drops (gunichar c, unsigned *marks)
{
  if (g_unichar_iscntrl (c) || changes_direction (c))
    return true;
  *marks = g_unichar_ismark (c) ? *marks + 1 : 0;
  return *marks > MARKS_IN_A_ROW;
}

char *
plain_one_line (Text text, size_t max_characters)
{
  g_autoptr (GString) line = g_string_sized_new (32);
  size_t characters = 0;
  unsigned marks = 0;
  bool owes_space = false;
  bool is_visible = false;

  for (size_t at = 0; at < text.length; at += g_utf8_skip[(uint8_t) text.data[at]]) {
    gunichar c = g_utf8_get_char (text.data + at);
    if (g_unichar_isspace (c)) {
      owes_space = characters > 0;
      continue;
    }
    if (plain_drops (c, &marks))
      continue;

    characters += owes_space ? 2 : 1;
    if (characters > max_characters) {
      g_string_append (line, "…");
      break;
    }
    if (owes_space)
      g_string_append_c (line, ' ');
    g_string_append_unichar (line, c);
    owes_space = false;
    is_visible = is_visible || !g_unichar_iszerowidth (c);
  }
  return is_visible ? g_string_free (g_steal_pointer (&line), false) : NULL;
}
