#include "store/views/json/render.h"

#include <inttypes.h>

#include "store/event/event-json.h"
#include "store/event/kinds.h"
#include "store/event/plain.h"
#include "store/filter/search-terms.h"
#include "store/text/tokenizer.h"
#include "store/views/counts.h"
#include "store/views/note.h"
#include "store/views/repost.h"

/* These keep an item within a small multiple of its event. */
enum {
  MAX_TOKENS = 500,
  MAX_MATCHES = 100,
  MAX_REPOSTERS = 20,
  MAX_HINT_BYTES = 512,
};

static void
separate (GString *json)
{
  char last = json->str[json->len - 1];
  if (last != '{' && last != '[')
    g_string_append_c (json, ',');
}

void
render_key (GString *json, const char *name)
{
  separate (json);
  g_string_append_c (json, '"');
  g_string_append (json, name);
  g_string_append_len (json, "\":", 2);
}

static void
open_member (GString *json, const char *name, char bracket)
{
  render_key (json, name);
  g_string_append_c (json, bracket);
}

void
render_number (GString *json, const char *name, uint64_t value)
{
  render_key (json, name);
  g_string_append_printf (json, "%" PRIu64, value);
}

void
render_switch (GString *json, const char *name, bool value)
{
  render_key (json, name);
  g_string_append (json, value ? "true" : "false");
}

static void
render_text (GString *json, const char *name, Text value)
{
  if (value.length == 0)
    return;
  render_key (json, name);
  json_string_append (value, json);
}

void
render_string (GString *json, const char *name, const char *value)
{
  if (value != NULL)
    render_text (json, name, text_of (value));
}

static void
render_bytes32 (GString *json, const char *name, const Bytes32 *value)
{
  render_key (json, name);
  json_string_append_bytes32 (value, json);
}

void
render_pointer (GString *json, const char *name, const Pointer *pointer)
{
  if (pointer->type == POINTER_NONE)
    return;
  open_member (json, name, '{');
  if (pointer->type == POINTER_EVENT)
    render_bytes32 (json, "id", &pointer->id);
  if (pointer->has_author)
    render_bytes32 (json, "pubkey", &pointer->author);
  if (pointer->type == POINTER_ADDRESS) {
    render_number (json, "kind", pointer->kind);
    render_key (json, "identifier");
    json_string_append (pointer->identifier, json);
  }
  if (pointer->relay.length <= MAX_HINT_BYTES)
    render_text (json, "relay", pointer->relay);
  g_string_append_c (json, '}');
}

static void
render_token (GString *json, const Token *token)
{
  static const char *const types[] = {
    [TOKEN_TEXT] = "text",   [TOKEN_LINK] = "link",           [TOKEN_HASHTAG] = "hashtag",
    [TOKEN_EMOJI] = "emoji", [TOKEN_REFERENCE] = "reference",
  };
  static const char *const media_types[] = {
    [MEDIA_IMAGE] = "image",
    [MEDIA_VIDEO] = "video",
    [MEDIA_AUDIO] = "audio",
  };
  separate (json);
  g_string_append_c (json, '{');
  render_string (json, "type",
                 token->type == TOKEN_MEDIA ? media_types[token->media.type] : types[token->type]);
  render_text (json, "text", token->source);
  if (token->type == TOKEN_EMOJI)
    render_text (json, "url", token->value);
  if (token->media.width > 0) {
    render_number (json, "width", token->media.width);
    render_number (json, "height", token->media.height);
  }
  render_text (json, "alt", token->media.description);
  if (token->pointer.identifier.length <= MAX_HINT_BYTES)
    render_pointer (json, "to", &token->pointer);
  g_string_append_c (json, '}');
}

static void
render_tokens (GString *json, const Event *event)
{
  Text content = event_content (event);
  g_autoptr (Tokenizer) tokenizer = tokenizer_new (content, event);
  open_member (json, "tokens", '[');
  Token token;
  for (size_t count = 0; count < MAX_TOKENS && tokenizer_next (tokenizer, &token); count++) {
    if (count == MAX_TOKENS - 1)
      token = (Token){ .type = TOKEN_TEXT,
                       .source = plain_skip (content, token.source.data - content.data) };
    render_token (json, &token);
  }
  g_string_append_c (json, ']');
}

static void
render_matches (GString *json, const SearchTerms *terms, const Event *event)
{
  g_autoptr (GArray) ranges = search_terms_find_ranges (terms, event_content (event));
  open_member (json, "matches", '[');
  for (size_t i = 0; i < MIN (ranges->len, MAX_MATCHES); i++) {
    const MatchRange *range = &g_array_index (ranges, MatchRange, i);
    separate (json);
    g_string_append_printf (json, "[%u,%u]", range->start, range->end);
  }
  g_string_append_c (json, ']');
}

static void
render_context (GString *json, const Event *event)
{
  NoteAncestry ancestry = note_ancestry (event);
  render_pointer (json, "parent", &ancestry.parent);
  render_pointer (json, "root", &ancestry.root);

  Text reason;
  if (note_content_warning (event, &reason)) {
    render_key (json, "content_warning");
    json_string_append (reason, json);
  }
  if (event->kind == KIND_ARTICLE) {
    Article article = note_article (event);
    open_member (json, "article", '{');
    render_text (json, "title", article.title);
    render_text (json, "summary", article.summary);
    render_text (json, "image", article.image);
    render_number (json, "published_at", (uint64_t) article.published_at);
    g_string_append_c (json, '}');
  }
}

static bool
render_counts (const Renderer *renderer, const Event *event, GError **error)
{
  NoteCounts counts;
  if (!note_counts_load (renderer->snapshot, event, &counts, error))
    return false;
  GString *json = renderer->json;
  open_member (json, "counts", '{');
  render_number (json, "replies", counts.replies);
  render_number (json, "reposts", counts.reposts);
  render_number (json, "reactions", counts.reactions);
  render_number (json, "dislikes", counts.dislikes);
  render_number (json, "zaps", counts.zaps);
  g_string_append_c (json, '}');
  return true;
}

static bool
render_event (const Renderer *renderer, const Event *event, GError **error)
{
  g_autoptr (Profile) author = profile_load (renderer->snapshot, &event->pubkey, error);
  if (author == NULL)
    return false;
  GString *json = renderer->json;
  render_key (json, "event");
  event_append_json (event, json);
  open_member (json, "author", '{');
  render_string (json, "label", author->label);
  render_string (json, "picture", author->picture);
  render_string (json, "nip05", author->nip05);
  g_string_append_c (json, '}');
  return true;
}

static bool
render_note (const Renderer *renderer, const Event *event, GError **error)
{
  if (!render_event (renderer, event, error) || !render_counts (renderer, event, error))
    return false;
  render_context (renderer->json, event);
  if (renderer->wants_tokens)
    render_tokens (renderer->json, event);

  const SearchTerms *terms =
      renderer->timeline != NULL ? timeline_get_search_terms (renderer->timeline) : NULL;
  if (terms != NULL)
    render_matches (renderer->json, terms, event);
  return true;
}

static bool
render_reposters (const Renderer *renderer, const Event *repost, GError **error)
{
  g_autoptr (GArray) people =
      timeline_list_reposters (renderer->timeline, renderer->snapshot, repost, error);
  if (people == NULL)
    return false;
  open_member (renderer->json, "reposted_by", '[');
  for (size_t i = 0; i < MIN (people->len, MAX_REPOSTERS); i++) {
    separate (renderer->json);
    json_string_append_bytes32 (&g_array_index (people, Pubkey, i), renderer->json);
  }
  g_string_append_c (renderer->json, ']');
  return true;
}

static bool
render_repost (const Renderer *renderer, const Event *repost, GError **error)
{
  g_autoptr (Event) note = NULL;
  if (!render_event (renderer, repost, error) ||
      !repost_load_target (renderer->snapshot, repost, &note, error))
    return false;
  if (renderer->timeline != NULL && !render_reposters (renderer, repost, error))
    return false;

  Pointer target = note_target (repost);
  render_pointer (renderer->json, "target", &target);
  if (note == NULL)
    return true;
  open_member (renderer->json, "reposted", '{');
  if (!render_note (renderer, note, error))
    return false;
  g_string_append_c (renderer->json, '}');
  return true;
}

bool
render_item (const Renderer *renderer, const Event *event, GError **error)
{
  return note_is_repost (event) ? render_repost (renderer, event, error)
                                : render_note (renderer, event, error);
}

void
render_person (const Renderer *renderer, const Profile *profile)
{
  GString *json = renderer->json;
  g_autofree char *npub = reference_encode_npub (&profile->pubkey);
  render_bytes32 (json, "pubkey", &profile->pubkey);
  render_string (json, "npub", npub);
  render_switch (json, "known", profile->known);
  render_string (json, "label", profile->label);
  render_string (json, "name", profile->name);
  render_string (json, "display_name", profile->display_name);
  render_string (json, "about", profile->about);
  render_string (json, "picture", profile->picture);
  render_string (json, "banner", profile->banner);
  render_string (json, "website", profile->website);
  render_string (json, "nip05", profile->nip05);
  render_string (json, "lud16", profile->lud16);
  render_switch (json, "followed", viewer_follows (renderer->viewer, &profile->pubkey));
  render_switch (json, "muted", viewer_mutes_person (renderer->viewer, &profile->pubkey));
}
