#include "daemon/cli/print/safe-text.h"

enum {
  DELETE = 0x7f,
  CONTROL_PICTURES = 0x2400,
  REPLACEMENT_CHARACTER = 0xfffd,
};

/* Unicode's Bidi_Control property. */
static bool
steers_direction (gunichar character)
{
  return character == 0x061c || character == 0x200e || character == 0x200f ||
         (character >= 0x202a && character <= 0x202e) ||
         (character >= 0x2066 && character <= 0x2069);
}

static bool
is_break (gunichar character)
{
  return character == '\t' || character == '\n' || character == '\r' || character == 0x2028 ||
         character == 0x2029;
}

/* Moves @text past its first character, or past one byte that begins none. */
static gunichar
take_character (Text *text)
{
  gunichar character = (uint8_t) text->data[0];
  size_t length = 1;
  if (character > DELETE) {
    character = g_utf8_get_char_validated (text->data, (gssize) text->length);
    if (g_unichar_validate (character))
      length = g_utf8_next_char (text->data) - text->data;
    else
      character = REPLACEMENT_CHARACTER;
  }
  *text = (Text){ text->data + length, text->length - length };
  return character;
}

void
safe_text_append (Text text, GString *out)
{
  while (text.length > 0) {
    gunichar character = take_character (&text);
    if (character >= ' ' && character < DELETE)
      g_string_append_c (out, (char) character);
    else if (is_break (character))
      g_string_append_c (out, ' ');
    else if (character < ' ')
      g_string_append_unichar (out, CONTROL_PICTURES + character);
    else if (g_unichar_iscntrl (character))
      g_string_append_unichar (out, REPLACEMENT_CHARACTER);
    else if (!steers_direction (character))
      g_string_append_unichar (out, character);
  }
}

void
safe_text_append_json (Text json, GString *out)
{
  while (json.length > 0) {
    gunichar character = take_character (&json);
    if (character != '\n' &&
        (g_unichar_iscntrl (character) || is_break (character) || steers_direction (character)))
      g_string_append_printf (out, "\\u%04x", character);
    else
      g_string_append_unichar (out, character);
  }
}
