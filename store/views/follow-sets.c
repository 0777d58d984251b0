#include "store/views/follow-sets.h"

#include "store/event/kinds.h"
#include "store/event/plain.h"
#include "store/views/lookup.h"
#include "store/views/note.h"

enum {
  TITLE_CHARACTERS = 80,
};

void
follow_list_append_keys (const Event *list, const char *name, GArray *keys)
{
  if (list == NULL)
    return;
  Tag tag;
  for (TagIter tags = event_tags (list); tag_iter_find (&tags, name, &tag);)
    if (tag.value.packed)
      g_array_append_vals (keys, tag_value_bytes32 (tag.value), 1);
}

KeySet *
follow_list_people (const Event *list)
{
  g_autoptr (GArray) people = g_array_new (false, false, sizeof (Pubkey));
  follow_list_append_keys (list, "p", people);
  return key_set_new ((const Pubkey *) people->data, people->len);
}

static void
follow_set_free (void *data)
{
  FollowSet *set = data;
  g_string_free (set->identifier, true);
  g_free (set->title);
  g_free (set);
}

/* NIP-51: before kind 10000 there was a kind 30000 called "mute". Those are no people to read. */
static bool
is_old_mute_list (Text identifier)
{
  return plain_compare (identifier, text_of ("mute")) == 0;
}

static bool
add_set (const Event *event, void *data)
{
  Hex32 scratch;
  Address address;
  g_autoptr (KeySet) people = follow_list_people (event);
  if (people->count == 0 || !event_address (event, &scratch, &address) ||
      is_old_mute_list (address.identifier))
    return true;

  char *title = plain_one_line (note_title (event), TITLE_CHARACTERS);
  if (title == NULL)
    title = plain_one_line (address.identifier, TITLE_CHARACTERS);

  FollowSet *set = g_new (FollowSet, 1);
  set->identifier = g_string_new_len (address.identifier.data, (gssize) address.identifier.length);
  set->title = title != NULL ? title : g_strdup ("…");
  set->people = people->count;
  g_ptr_array_add (data, set);
  return true;
}

static int
compare_titles (const void *a, const void *b)
{
  g_autofree char *first = g_utf8_casefold ((*(FollowSet *const *) a)->title, -1);
  g_autofree char *second = g_utf8_casefold ((*(FollowSet *const *) b)->title, -1);
  return g_utf8_collate (first, second);
}

GPtrArray *
follow_sets_load (Snapshot *snapshot, const Pubkey *owner, GError **error)
{
  static const uint16_t kinds[] = { KIND_FOLLOW_SET };
  g_autoptr (Filter) filter = lookup_filter_new (kinds);
  filter_set_authors (filter, owner, 1);

  g_autoptr (GPtrArray) sets = g_ptr_array_new_with_free_func (follow_set_free);
  if (!query_run (filter, snapshot, add_set, sets, error))
    return NULL;
  g_ptr_array_sort (sets, compare_titles);
  return g_steal_pointer (&sets);
}
