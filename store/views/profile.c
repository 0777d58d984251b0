#include "store/views/profile.h"

#include "store/event/json-string.h"
#include "store/event/kinds.h"
#include "store/event/plain.h"
#include "store/event/reference.h"
#include "store/views/follow-sets.h"
#include "store/views/lookup.h"

enum {
  ADDRESS_BYTES = 2048,
  NPUB_HEAD = 10, /* characters kept at either end of a shortened npub */
  NPUB_TAIL = 4,
};

/* NIP-24 deprecates the spelling @old_key, but some profiles have nothing else. */
static char *
read_name (const json_t *fields, const char *key, const char *old_key)
{
  char *name =
      plain_one_line (json_string_text (json_object_get (fields, key)), PROFILE_NAME_CHARACTERS);
  if (name != NULL)
    return name;
  return plain_one_line (json_string_text (json_object_get (fields, old_key)),
                         PROFILE_NAME_CHARACTERS);
}

/* One that is too long is left out, since a part of it would lead somewhere else. */
static char *
read_address (const json_t *fields, const char *key)
{
  Text text = json_string_text (json_object_get (fields, key));
  return text.length > 0 && text.length <= ADDRESS_BYTES ? plain_one_line (text, ADDRESS_BYTES)
                                                         : NULL;
}

static char *
read_about (const json_t *fields)
{
  Text text = json_string_text (json_object_get (fields, "about"));
  return text.length > 0 ? g_utf8_make_valid (text.data, (gssize) text.length) : NULL;
}

static char *
choose_label (const Profile *profile)
{
  if (profile->display_name != NULL)
    return g_strdup (profile->display_name);
  if (profile->name != NULL)
    return g_strdup (profile->name);

  g_autofree char *npub = reference_encode_npub (&profile->pubkey);
  return g_strdup_printf ("%.*s…%s", NPUB_HEAD, npub, npub + strlen (npub) - NPUB_TAIL);
}

/* @fields may be NULL, or any JSON value. */
static Profile *
profile_new (const Pubkey *person, const json_t *fields)
{
  Profile *profile = g_new (Profile, 1);
  *profile = (Profile){
    .pubkey = *person,
    .name = read_name (fields, "name", "username"),
    .display_name = read_name (fields, "display_name", "displayName"),
    .about = read_about (fields),
    .picture = read_address (fields, "picture"),
    .banner = read_address (fields, "banner"),
    .website = read_address (fields, "website"),
    .nip05 = read_address (fields, "nip05"),
    .lud16 = read_address (fields, "lud16"),
  };
  profile->label = choose_label (profile);
  return profile;
}

Profile *
profile_from_event (const Event *event)
{
  g_autoptr (json_t) fields = json_parse (event_content (event), NULL);
  Profile *profile = profile_new (&event->pubkey, fields);
  profile->known = true;
  return profile;
}

Profile *
profile_load (Snapshot *snapshot, const Pubkey *person, GError **error)
{
  const Event *event = NULL;
  if (!snapshot_find_address (snapshot, KIND_PROFILE, person, text_of (""), &event, error))
    return NULL;
  return event != NULL ? profile_from_event (event) : profile_new (person, NULL);
}

void
profile_free (Profile *profile)
{
  if (profile == NULL)
    return;
  g_free (profile->label);
  g_free (profile->name);
  g_free (profile->display_name);
  g_free (profile->about);
  g_free (profile->picture);
  g_free (profile->banner);
  g_free (profile->website);
  g_free (profile->nip05);
  g_free (profile->lud16);
  g_free (profile);
}

static bool
count_follower (G_GNUC_UNUSED const Event *list, void *data)
{
  FollowCounts *counts = data;
  counts->followers++;
  return true;
}

bool
profile_count_follows (Snapshot *snapshot, const Pubkey *person, FollowCounts *out, GError **error)
{
  const Event *list = NULL;
  if (!snapshot_find_address (snapshot, KIND_FOLLOW_LIST, person, text_of (""), &list, error))
    return false;
  g_autoptr (KeySet) follows = follow_list_people (list);
  *out = (FollowCounts){ .follows = follows->count };

  static const uint16_t kinds[] = { KIND_FOLLOW_LIST };
  g_autoptr (Filter) filter = lookup_filter_new (kinds);
  filter_set_tag_keys (filter, 'p', person, 1);
  return query_run (filter, snapshot, count_follower, out, error);
}
