#include "ui/text/prose.h"

#include "store/views/profile.h"
#include "ui/model/route.h"

enum {
  LINK_CHARACTERS = 44,
  NAME_CHARACTERS = 32,
  CODE_CHARACTERS = 16,
};

#define FIRST_STRONG_ISOLATE "\xe2\x81\xa8"
#define POP_ISOLATE "\xe2\x81\xa9"

static char *
short_name (Snapshot *snapshot, const Pubkey *person)
{
  g_autoptr (Profile) profile = profile_load (snapshot, person, NULL);
  return passage_plain_line (text_of (profile != NULL ? profile->label : "?"), NAME_CHARACTERS);
}

char *
prose_name (Snapshot *snapshot, const Pubkey *person)
{
  g_autofree char *name = short_name (snapshot, person);
  return g_str_is_ascii (name) ? g_steal_pointer (&name)
                               : g_strconcat (FIRST_STRONG_ISOLATE, name, POP_ISOLATE, NULL);
}

static void
append_link (PassageWriter *writer, Text url)
{
  g_autofree char *route = g_strndup (url.data, url.length);
  const char *separator = strstr (route, "://");
  g_autofree char *label =
      passage_plain_line (text_of (separator != NULL ? separator + 3 : route), LINK_CHARACTERS);
  passage_writer_append (writer, text_of (label), route);
}

static void
append_reference (PassageWriter *writer, Snapshot *snapshot, const Token *token)
{
  g_autofree char *route = route_to_pointer (&token->pointer);
  g_autofree char *label = NULL;
  if (route == NULL) {
    label = passage_plain_line (token->source, CODE_CHARACTERS);
  } else if (token->pointer.type == POINTER_PROFILE) {
    g_autofree char *name = short_name (snapshot, &token->pointer.author);
    label = g_strconcat ("@", name, NULL);
  } else {
    label = passage_plain_line (text_of (route + strlen (REFERENCE_SCHEME)), CODE_CHARACTERS);
  }
  passage_writer_append (writer, text_of (label), route);
}

void
prose_append_token (PassageWriter *writer, Snapshot *snapshot, const Token *token)
{
  if (passage_writer_is_cut (writer))
    return;

  switch (token->type) {
  case TOKEN_TEXT:
    passage_writer_append (writer, token->source, NULL);
    break;
  case TOKEN_LINK:
  case TOKEN_MEDIA:
    append_link (writer, token->value);
    break;
  case TOKEN_HASHTAG: {
    g_autofree char *route = route_to_hashtag (token->value);
    passage_writer_append (writer, token->source, route);
    break;
  }
  case TOKEN_REFERENCE:
    append_reference (writer, snapshot, token);
    break;
  case TOKEN_EMOJI:
    passage_writer_append_emoji (writer, token->source, token->value);
    break;
  }
}

void
prose_append (PassageWriter *writer, Snapshot *snapshot, Text text, const Event *event)
{
  g_autoptr (Tokenizer) tokenizer = tokenizer_new (text, event);
  for (Token token; !passage_writer_is_cut (writer) && tokenizer_next (tokenizer, &token);)
    prose_append_token (writer, snapshot, &token);
}
