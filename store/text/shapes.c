#include "store/text/shapes.h"

#include "store/event/plain.h"
#include "store/event/reference.h"

enum {
  BARE_CODE_LENGTH = 63, /* of an npub or a note */
  MAX_NUMBER_DIGITS = 6,
  ZERO_WIDTH_NON_JOINER = 0x200c, /* stands inside Persian words */
};

static size_t
character_length (Text text, size_t at)
{
  return (size_t) g_utf8_skip[(uint8_t) text.data[at]];
}

static bool
is_word_character (gunichar c)
{
  if (c < 0x80)
    return g_ascii_isalnum ((char) c) || c == '_';
  return g_unichar_isalnum (c) || g_unichar_ismark (c) || c == ZERO_WIDTH_NON_JOINER;
}

bool
shape_is_inside_word (gunichar c)
{
  return (c == '_' || g_unichar_isalnum (c)) && !g_unichar_iswide (c);
}

typedef struct {
  size_t open_brackets;
  bool past_host;
  gunichar previous;
} UrlScan;

static bool
url_takes (UrlScan *scan, gunichar c)
{
  gunichar previous = scan->previous;
  scan->previous = c;

  if (c >= 0x80) {
    /* Chinese and Japanese go on without a space, as in "example.comです". */
    bool leaves_host = !scan->past_host && g_unichar_iswide (c) && shape_is_inside_word (previous);
    return !leaves_host && (g_unichar_isalnum (c) || g_unichar_ismark (c));
  }
  if (c == '/' || c == '?' || c == '#')
    scan->past_host = true;
  if (c == '(' || c == '[')
    scan->open_brackets++;
  if (c == ')' || c == ']')
    return scan->open_brackets-- > 0;
  return g_ascii_isgraph ((char) c) && strchr ("<>\"`\\", (int) c) == NULL;
}

size_t
shape_url (Text text)
{
  size_t host = plain_has_prefix (text, "https://")  ? 8
                : plain_has_prefix (text, "http://") ? 7
                                                     : 0;
  if (host == 0 || host == text.length)
    return 0;
  if (text.data[host] != '[' && !g_unichar_isalnum (g_utf8_get_char (text.data + host)))
    return 0;

  UrlScan scan = { 0 };
  size_t end = host;
  while (end < text.length && url_takes (&scan, g_utf8_get_char (text.data + end)))
    end += character_length (text, end);
  while (end > host && strchr (".,;:!?'*([", text.data[end - 1]) != NULL)
    end--;
  return end > host ? end : 0;
}

size_t
shape_hashtag (Text text)
{
  if (!plain_has_prefix (text, "#"))
    return 0;

  bool has_letter = false;
  size_t end = 1;
  for (; end < text.length; end += character_length (text, end)) {
    gunichar c = g_utf8_get_char (text.data + end);
    /* A mark straight after the # makes it a keycap emoji. */
    if (!is_word_character (c) || (end == 1 && g_unichar_ismark (c)))
      break;
    has_letter = has_letter || g_unichar_isalpha (c);
  }
  return has_letter ? end : 0;
}

size_t
shape_code (Text text)
{
  size_t limit = 0;
  if (plain_has_prefix (text, "npub1") || plain_has_prefix (text, "note1"))
    limit = BARE_CODE_LENGTH;
  else if (plain_has_prefix (text, "nevent1") || plain_has_prefix (text, "nprofile1") ||
           plain_has_prefix (text, "naddr1"))
    limit = REFERENCE_MAX_LENGTH;

  size_t end = 0;
  while (end < MIN (limit, text.length) && g_ascii_isalnum (text.data[end]))
    end++;
  return end >= BARE_CODE_LENGTH ? end : 0;
}

size_t
shape_tag_number (Text text, size_t *number)
{
  if (!plain_has_prefix (text, "#["))
    return 0;

  size_t end = 2;
  *number = 0;
  for (; end < MIN (text.length, 2 + MAX_NUMBER_DIGITS) && g_ascii_isdigit (text.data[end]); end++)
    *number = *number * 10 + (size_t) g_ascii_digit_value (text.data[end]);
  return end > 2 && end < text.length && text.data[end] == ']' ? end + 1 : 0;
}

size_t
shape_shortcode (Text text)
{
  if (!plain_has_prefix (text, ":"))
    return 0;

  size_t end = 1;
  while (end < text.length &&
         (g_ascii_isalnum (text.data[end]) || text.data[end] == '_' || text.data[end] == '-'))
    end++;
  return end > 1 && end < text.length && text.data[end] == ':' ? end + 1 : 0;
}
