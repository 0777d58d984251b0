#include "sample/cast-private.h"

#include "sample/pictures.h"
#include "store/event/event-json.h"
#include "store/event/kinds.h"
#include "store/text/tokenizer.h"

enum {
  ANSWER_GAP_SECONDS = 150,
};

static const Event *
get_posted (const Cast *cast, const char *name)
{
  const Event *event = g_hash_table_lookup (cast->posted, script_get (cast->script, "note", name));
  if (event == NULL)
    g_error ("the sample's script names [note %s] before it is posted", name);
  return event;
}

static void
tag_number (Cast *cast, const char *name, int64_t number)
{
  g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT, number);
  event_builder_add_tag (cast->builder, name, text, NULL);
}

void
cast_tag_event (Cast *cast, const Event *event, bool as_root)
{
  const char *relay = sample_relay_get_url (cast->relay);
  Hex32 scratch;
  Address address;
  if (event_address (event, &scratch, &address)) {
    g_autoptr (GString) text = g_string_new (NULL);
    address_append (&address, text);
    event_builder_add_tag (cast->builder, as_root ? "A" : "a", text->str, relay, NULL);
  } else {
    event_builder_add_tag (cast->builder, as_root ? "E" : "e", bytes32_to_hex (&event->id).text,
                           relay, NULL);
  }
}

/* As comments, reactions, reposts and zap receipts all name what they are about. */
static void
tag_subject (Cast *cast, const Event *event, bool as_root)
{
  cast_tag_event (cast, event, as_root);
  tag_number (cast, as_root ? "K" : "k", event->kind);
  event_builder_add_tag (cast->builder, as_root ? "P" : "p", bytes32_to_hex (&event->pubkey).text,
                         NULL);
}

static void
tag_marked (Cast *cast, const Event *event, const char *marker)
{
  Hex32 author = bytes32_to_hex (&event->pubkey);
  event_builder_add_tag (cast->builder, "e", bytes32_to_hex (&event->id).text,
                         sample_relay_get_url (cast->relay), marker, author.text, NULL);
  event_builder_add_tag (cast->builder, "p", author.text, NULL);
}

/* Returns the kind of the reply: NIP-10 below a note, and NIP-22 below an article. */
static uint16_t
tag_ancestors (Cast *cast, const char *parent_name)
{
  const char *root_name = parent_name;
  for (const char *name = parent_name; name != NULL;
       name = part_text (script_get (cast->script, "note", name), "reply-to"))
    root_name = name;
  const Event *root = get_posted (cast, root_name), *parent = get_posted (cast, parent_name);

  if (root->kind != KIND_NOTE) {
    tag_subject (cast, root, true);
    tag_subject (cast, parent, false);
    return KIND_COMMENT;
  }
  tag_marked (cast, root, "root");
  if (parent != root)
    tag_marked (cast, parent, "reply");
  return KIND_NOTE;
}

static char *
attach_picture (Cast *cast, const Part *picture)
{
  char *url = picture_url (sample_relay_get_port (cast->relay), PICTURE_PHOTO, picture);
  g_autofree char *url_field = g_strconcat ("url ", url, NULL);
  g_autofree char *alt_field = g_strconcat ("alt ", part_text (picture, "alt"), NULL);
  g_autofree char *dim_field =
      g_strconcat ("dim ", part_text (picture, "width"), "x", part_text (picture, "height"), NULL);
  event_builder_add_tag (cast->builder, "imeta", url_field, "m image/png", dim_field, alt_field,
                         NULL);
  return url;
}

static char *
attach_person (Cast *cast, const Part *person)
{
  event_builder_add_tag (cast->builder, "p", part_pubkey_hex (person).text, NULL);
  g_autofree char *npub = reference_encode_npub (signing_key_get_pubkey (person->key));
  return g_strconcat (REFERENCE_SCHEME, npub, NULL);
}

static char *
attach_quote (Cast *cast, const Event *quoted)
{
  event_builder_add_tag (cast->builder, "q", bytes32_to_hex (&quoted->id).text, NULL);
  g_autofree char *note = reference_encode_note (&quoted->id);
  return g_strconcat (REFERENCE_SCHEME, note, NULL);
}

static gboolean
fill_placeholder (const GMatchInfo *match, GString *text, void *data)
{
  Cast *cast = data;
  g_autofree char *type = g_match_info_fetch (match, 1);
  g_autofree char *name = g_match_info_fetch (match, 2);
  const Part *part = script_get (cast->script, type, name);
  g_autofree char *link = g_str_equal (type, "picture") ? attach_picture (cast, part)
                          : g_str_equal (type, "person")
                              ? attach_person (cast, part)
                              : attach_quote (cast, get_posted (cast, name));
  g_string_append (text, link);
  return false;
}

/* The content of @note. Adds the tags that go with it. */
static char *
compose (Cast *cast, const Part *note)
{
  g_autoptr (GRegex) placeholder = g_regex_new ("\\{(\\w+) ([\\w-]+)\\}", 0, 0, NULL);
  char *content = g_regex_replace_eval (placeholder, part_text (note, "text"), -1, 0, 0,
                                        fill_placeholder, cast, NULL);

  g_autoptr (Tokenizer) tokenizer = tokenizer_new (text_of (content), NULL);
  for (Token token; tokenizer_next (tokenizer, &token);)
    if (token.type == TOKEN_HASHTAG)
      event_builder_add_texts (cast->builder, (Text[]){ text_of ("t"), token.value }, 2);
  return content;
}

static void
tag_article (Cast *cast, const Part *note, int64_t time)
{
  const Part *picture = script_get (cast->script, "picture", part_text (note, "image"));
  g_autofree char *image = attach_picture (cast, picture);
  event_builder_add_tag (cast->builder, "d", note->name, NULL);
  event_builder_add_tag (cast->builder, "title", part_text (note, "title"), NULL);
  event_builder_add_tag (cast->builder, "summary", part_text (note, "summary"), NULL);
  event_builder_add_tag (cast->builder, "image", image, NULL);
  tag_number (cast, "published_at", time);
}

/* A real zap receipt is signed by a wallet and holds an invoice; no money moves in the sample. */
static void
publish_answers (Cast *cast, const Part *note, const Event *event, int64_t now)
{
  g_autoptr (GString) json = g_string_new (NULL);
  event_append_json (event, json);
  const struct {
    const char *list;
    uint16_t kind;
    const char *content;
  } answers[] = {
    { "likes", KIND_REACTION, "+" },
    { "reposts", KIND_REPOST, json->str },
    { "zaps", KIND_ZAP_RECEIPT, "" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (answers); i++) {
    g_autoptr (GPtrArray) people = script_list_people (cast->script, note, answers[i].list);
    for (int64_t j = 0; j < people->len; j++) {
      int64_t time = event->created_at + (j + 1) * ANSWER_GAP_SECONDS;
      tag_subject (cast, event, false);
      cast_publish (cast, people->pdata[j], answers[i].kind, MIN (time, now), answers[i].content);
    }
  }
}

void
cast_post (Cast *cast, const Part *note, int64_t time, int64_t now)
{
  uint16_t kind = KIND_NOTE;
  if (part_text (note, "reply-to") != NULL) {
    kind = tag_ancestors (cast, part_text (note, "reply-to"));
  } else if (part_text (note, "title") != NULL) {
    kind = KIND_ARTICLE;
    tag_article (cast, note, time);
  }
  if (part_text (note, "warning") != NULL)
    event_builder_add_tag (cast->builder, "content-warning", part_text (note, "warning"), NULL);

  g_autofree char *content = compose (cast, note);
  const Part *author = script_get (cast->script, "person", part_text (note, "by"));
  const Event *event = cast_publish (cast, author, kind, time, content);
  g_hash_table_insert (cast->posted, (void *) note, (void *) event);
  publish_answers (cast, note, event, now);
}
