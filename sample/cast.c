#include "sample/cast-private.h"

#include "sample/pictures.h"
#include "store/event/json-string.h"
#include "store/event/kinds.h"

enum {
  LISTS_AGE_SECONDS = 4 * 24 * 60 * 60,
};

const Event *
cast_publish (Cast *cast, const Part *author, uint16_t kind, int64_t time, const char *content)
{
  Event *event = event_builder_finish (cast->builder, kind, time, NULL, text_of (content));
  event_sign (event, author->key);
  sample_relay_publish (cast->relay, event);
  return event;
}

const Part *
cast_get_account (const Cast *cast)
{
  return cast->people->pdata[0];
}

static void
publish_profile (Cast *cast, const Part *person, int64_t time)
{
  uint16_t port = sample_relay_get_port (cast->relay);
  g_autofree char *name = g_strconcat (part_text (person, "name"), " (sample)", NULL);
  g_autofree char *avatar = picture_url (port, PICTURE_AVATAR, person);
  g_autofree char *banner = picture_url (port, PICTURE_BANNER, person);
  g_autoptr (json_t) profile =
      json_pack ("{ss ss ss ss ss}", "name", person->name, "display_name", name, "about",
                 part_text (person, "about"), "picture", avatar, "banner", banner);
  g_autofree char *content = json_dumps (profile, JSON_COMPACT);
  cast_publish (cast, person, KIND_PROFILE, time, content);

  event_builder_add_tag (cast->builder, "r", sample_relay_get_url (cast->relay), NULL);
  cast_publish (cast, person, KIND_RELAY_LIST, time, "");
}

/* The account follows all but the strangers, and the others follow two in three. */
static void
publish_follows (Cast *cast, size_t follower, int64_t time)
{
  for (size_t i = 0; i < cast->people->len; i++) {
    const Part *person = cast->people->pdata[i];
    bool follows = follower == 0 ? part_text (person, "stranger") == NULL : (follower + i) % 3 != 0;
    if (follows && i != follower)
      event_builder_add_tag (cast->builder, "p", part_pubkey_hex (person).text, NULL);
  }
  cast_publish (cast, cast->people->pdata[follower], KIND_FOLLOW_LIST, time, "");
}

static void
publish_follow_sets (Cast *cast, int64_t time)
{
  g_autoptr (GPtrArray) sets = script_list (cast->script, "set");
  for (size_t i = 0; i < sets->len; i++) {
    const Part *set = sets->pdata[i];
    event_builder_add_tag (cast->builder, "d", set->name, NULL);
    event_builder_add_tag (cast->builder, "title", part_text (set, "title"), NULL);
    g_autoptr (GPtrArray) people = script_list_people (cast->script, set, "people");
    for (size_t j = 0; j < people->len; j++)
      event_builder_add_tag (cast->builder, "p", part_pubkey_hex (people->pdata[j]).text, NULL);
    cast_publish (cast, cast_get_account (cast), KIND_FOLLOW_SET, time, "");
  }
}

static void
publish_notes (Cast *cast, int64_t now)
{
  g_autoptr (GPtrArray) notes = script_list (cast->script, "note");
  for (size_t i = 0; i < notes->len; i++) {
    int64_t minutes = part_number (notes->pdata[i], "ago");
    if (minutes > 0)
      cast_post (cast, notes->pdata[i], now - 60 * minutes, now);
    else
      g_ptr_array_add (cast->live_notes, notes->pdata[i]);
  }

  for (size_t i = 0; i < notes->len; i++)
    if (part_text (notes->pdata[i], "bookmark") != NULL)
      cast_tag_event (cast, g_hash_table_lookup (cast->posted, notes->pdata[i]), false);
  cast_publish (cast, cast_get_account (cast), KIND_BOOKMARK_LIST, now, "");
}

Cast *
cast_new (const Script *script, SampleRelay *relay, int64_t now)
{
  Cast *cast = g_new (Cast, 1);
  *cast = (Cast){
    .script = script,
    .relay = relay,
    .builder = event_builder_new (),
    .people = script_list (script, "person"),
    .live_notes = g_ptr_array_new (),
    .posted = g_hash_table_new (NULL, NULL),
  };
  for (size_t i = 0; i < cast->people->len; i++) {
    publish_profile (cast, cast->people->pdata[i], now - LISTS_AGE_SECONDS);
    publish_follows (cast, i, now - LISTS_AGE_SECONDS);
  }
  publish_follow_sets (cast, now - LISTS_AGE_SECONDS);
  publish_notes (cast, now);
  return cast;
}

void
cast_free (Cast *cast)
{
  event_builder_free (cast->builder);
  g_ptr_array_unref (cast->people);
  g_ptr_array_unref (cast->live_notes);
  g_hash_table_unref (cast->posted);
  g_free (cast);
}

void
cast_post_next (Cast *cast, int64_t now)
{
  cast_post (cast, cast->live_notes->pdata[cast->live_posted++ % cast->live_notes->len], now, now);
}
