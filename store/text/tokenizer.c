#include "store/text/tokenizer.h"

#include "store/event/plain.h"
#include "store/text/shapes.h"
#include "store/text/tag-table.h"

struct Tokenizer {
  Text text;
  const Event *event;
  size_t position;      /* where the last token that was found ends */
  Token ahead;          /* found, but waiting behind the plain text before it; else empty */
  Reference *reference; /* behind the last token that was a code */
  TagTable *tags;       /* made on first use */
};

Tokenizer *
tokenizer_new (Text text, const Event *event)
{
  Tokenizer *tokenizer = g_new0 (Tokenizer, 1);
  tokenizer->text = text;
  tokenizer->event = event;
  return tokenizer;
}

void
tokenizer_free (Tokenizer *tokenizer)
{
  if (tokenizer == NULL)
    return;
  g_clear_pointer (&tokenizer->reference, reference_free);
  g_clear_pointer (&tokenizer->tags, tag_table_free);
  g_free (tokenizer);
}

static const TagTable *
get_tags (Tokenizer *tokenizer)
{
  if (tokenizer->tags == NULL)
    tokenizer->tags = tag_table_new (tokenizer->event);
  return tokenizer->tags;
}

/* The character before @rest, where the end of a token counts as a space. */
static gunichar
character_before (const Tokenizer *tokenizer, Text rest)
{
  if (rest.data == tokenizer->text.data + tokenizer->position)
    return ' ';
  return g_utf8_get_char (g_utf8_prev_char (rest.data));
}

/* Whether @rest starts a word, and is no part of a path or of an entity such as "&#x27;". */
static bool
starts_word (const Tokenizer *tokenizer, Text rest)
{
  gunichar before = character_before (tokenizer, rest);
  return !shape_is_inside_word (before) && before != '/' && before != '&';
}

static bool
match_link (Tokenizer *tokenizer, Text rest, Token *out)
{
  Text url = { rest.data, shape_url (rest) };
  if (url.length == 0)
    return false;

  Media media = tag_table_get_media (get_tags (tokenizer), url);
  if (media.type == MEDIA_UNKNOWN)
    *out = (Token){ .type = TOKEN_LINK, .source = url, .value = url };
  else
    *out = (Token){ .type = TOKEN_MEDIA, .source = url, .value = url, .media = media };
  return true;
}

static bool
match_hashtag (const Tokenizer *tokenizer, Text rest, Token *out)
{
  Text source = { rest.data, starts_word (tokenizer, rest) ? shape_hashtag (rest) : 0 };
  if (source.length == 0)
    return false;
  *out = (Token){ .type = TOKEN_HASHTAG, .source = source, .value = plain_skip (source, 1) };
  return true;
}

static bool
match_tag_number (Tokenizer *tokenizer, Text rest, Token *out)
{
  size_t number = 0;
  Text source = { rest.data, shape_tag_number (rest, &number) };
  if (source.length == 0)
    return false;

  Pointer pointer = tag_table_get_pointer (get_tags (tokenizer), number);
  if (pointer.type == POINTER_NONE)
    return false;
  *out = (Token){ .type = TOKEN_REFERENCE, .source = source, .pointer = pointer };
  return true;
}

static bool
match_code (Tokenizer *tokenizer, Text rest, Token *out)
{
  size_t start = rest.data[0] == '@' ? 1 : 0;
  bool has_scheme = plain_has_prefix (plain_skip (rest, start), REFERENCE_SCHEME);
  if (has_scheme)
    start += strlen (REFERENCE_SCHEME);
  else if (!starts_word (tokenizer, rest))
    return false;

  Text code = { rest.data + start, shape_code (plain_skip (rest, start)) };
  size_t end = start + code.length;
  bool is_mailbox = start == 0 && end < rest.length && rest.data[end] == '@';
  if (code.length == 0 || is_mailbox)
    return false;

  Reference *reference = reference_decode (code, NULL);
  if (reference == NULL)
    return false;
  g_clear_pointer (&tokenizer->reference, reference_free);
  tokenizer->reference = reference;
  *out = (Token){ .type = TOKEN_REFERENCE,
                  .source = { rest.data, end },
                  .pointer = pointer_from_reference (reference) };
  return true;
}

static bool
match_emoji (Tokenizer *tokenizer, Text rest, Token *out)
{
  Text source = { rest.data, shape_shortcode (rest) };
  if (source.length == 0)
    return false;

  Text url = tag_table_get_emoji (get_tags (tokenizer), (Text){ rest.data + 1, source.length - 2 });
  if (url.length == 0)
    return false;
  *out = (Token){ .type = TOKEN_EMOJI, .source = source, .value = url };
  return true;
}

/* Sets @out only if a token starts where @rest does. Each starts with an ASCII character. */
static bool
match (Tokenizer *tokenizer, Text rest, Token *out)
{
  switch (rest.data[0]) {
  case 'h':
  case 'H':
    return match_link (tokenizer, rest, out);
  case '#':
    return match_tag_number (tokenizer, rest, out) || match_hashtag (tokenizer, rest, out);
  case '@':
  case 'n':
  case 'N':
    return match_code (tokenizer, rest, out);
  case ':':
    return match_emoji (tokenizer, rest, out);
  default:
    return false;
  }
}

bool
tokenizer_next (Tokenizer *tokenizer, Token *out)
{
  Token *ahead = &tokenizer->ahead;
  if (ahead->source.length == 0) {
    if (tokenizer->position == tokenizer->text.length)
      return false;

    Text rest = plain_skip (tokenizer->text, tokenizer->position);
    size_t plain = 0;
    while (plain < rest.length && !match (tokenizer, plain_skip (rest, plain), ahead))
      plain++;
    tokenizer->position += plain + ahead->source.length;
    if (plain > 0) {
      *out = (Token){ .type = TOKEN_TEXT, .source = { rest.data, plain } };
      return true;
    }
  }
  *out = *ahead;
  ahead->source.length = 0;
  return true;
}
