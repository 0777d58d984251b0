/* A note's tags as JSON on the first line, and its text after it. */
#include "tests/fuzz/fuzz.h"

#include "store/event/event-builder.h"
#include "store/event/json-string.h"
#include "store/event/kinds.h"
#include "store/event/plain.h"
#include "store/text/tokenizer.h"

static Event *
build_note (const char *tags_json, Text content)
{
  g_autoptr (EventBuilder) builder = event_builder_new ();
  g_autoptr (json_t) tags = json_parse (text_of (tags_json), NULL);
  for (size_t i = 0; i < json_array_size (tags); i++) {
    const json_t *tag = json_array_get (tags, i);
    g_autofree Text *strings = g_new (Text, json_array_size (tag));
    for (size_t at = 0; at < json_array_size (tag); at++)
      strings[at] = json_string_text (json_array_get (tag, at));
    event_builder_add_texts (builder, strings, json_array_size (tag));
  }
  return event_builder_finish (builder, KIND_NOTE, 1, NULL, content);
}

static void
check_token (const Token *token)
{
  g_assert_cmpuint (token->source.length, >, 0);
  g_assert_cmpint ((uint8_t) token->source.data[0] & 0xc0, !=, 0x80);
  if (token->type == TOKEN_LINK || token->type == TOKEN_MEDIA || token->type == TOKEN_EMOJI)
    g_assert_true (plain_has_prefix (token->value, "http://") ||
                   plain_has_prefix (token->value, "https://"));
  if (token->type == TOKEN_REFERENCE)
    g_assert_cmpint (token->pointer.type, !=, POINTER_NONE);
}

void
fuzz_one (Text input)
{
  g_autofree char *tags = fuzz_take_line (&input);
  g_autoptr (json_t) is_utf8 = json_stringn (input.data, input.length);
  if (is_utf8 == NULL)
    return;

  g_autoptr (Event) note = build_note (tags, input);
  g_autoptr (Tokenizer) tokenizer = tokenizer_new (input, note);
  const char *covered = input.data;
  for (Token token; tokenizer_next (tokenizer, &token); covered += token.source.length) {
    g_assert_true (token.source.data == covered);
    check_token (&token);
  }
  g_assert_true (covered == input.data + input.length);

  g_autofree char *label = plain_one_line (input, 20);
  g_assert_true (label == NULL || g_utf8_validate (label, -1, NULL));
}
