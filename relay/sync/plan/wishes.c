#include "relay/sync/plan/wishes.h"

#include <stdlib.h>

#include "relay/net/url.h"
#include "relay/sync/link/envelope.h"

/* NIP-65 asks for two to four of each sort; lists of hundreds exist. */
enum {
  MAX_DECLARED = 10,
  MAX_BLOCKED = 1000,
};

GPtrArray *
url_list_new (void)
{
  return g_ptr_array_new_with_free_func (g_free);
}

bool
url_list_contains (const GPtrArray *list, const char *url)
{
  return g_ptr_array_find_with_equal_func ((GPtrArray *) list, url, g_str_equal, NULL);
}

/* NULL if @url is bad. */
static char *
normalize (Text url)
{
  if (url.length == 0 || memchr (url.data, '\0', url.length) != NULL)
    return NULL;
  g_autofree char *text = g_strndup (url.data, url.length);
  return url_normalize_relay (text, NULL);
}

static void
add_normal (GPtrArray *list, const char *normal)
{
  if (normal != NULL && !url_list_contains (list, normal))
    g_ptr_array_add (list, g_strdup (normal));
}

void
url_list_add (GPtrArray *list, Text url)
{
  g_autofree char *normal = normalize (url);
  add_normal (list, normal);
}

static void
add_tag_url (GPtrArray *list, TagValue url, unsigned most)
{
  Hex32 scratch;
  if (list->len < most)
    url_list_add (list, tag_value_text (url, &scratch));
}

Person *
person_new (const Pubkey *key, const Event *relay_list)
{
  Person *person = g_new (Person, 1);
  *person = (Person){ .key = *key,
                      .has_relay_list = relay_list != NULL,
                      .write = url_list_new (),
                      .read = url_list_new (),
                      .hints = url_list_new () };
  if (relay_list == NULL)
    return person;
  person->relay_list_id = relay_list->id;

  Tag tag;
  for (TagIter tags = event_tags (relay_list); tag_iter_find (&tags, "r", &tag);) {
    TagValue marker = tag_field (&tag, 2);
    bool writes = !tag_value_is (marker, "read") && person->write->len < MAX_DECLARED;
    bool reads = !tag_value_is (marker, "write") && person->read->len < MAX_DECLARED;
    Hex32 scratch;
    g_autofree char *url =
        writes || reads ? normalize (tag_value_text (tag.value, &scratch)) : NULL;
    if (writes)
      add_normal (person->write, url);
    if (reads)
      add_normal (person->read, url);
  }
  return person;
}

Person *
person_renew (const Person *before, const Event *relay_list)
{
  if (relay_list == NULL || !bytes32_equal (&relay_list->id, &before->relay_list_id))
    return person_new (&before->key, relay_list);

  Person *person = g_memdup2 (before, sizeof *before);
  g_ptr_array_ref (person->write);
  g_ptr_array_ref (person->read);
  person->hints = url_list_new ();
  return person;
}

void
person_free (Person *person)
{
  g_ptr_array_unref (person->write);
  g_ptr_array_unref (person->read);
  g_ptr_array_unref (person->hints);
  g_free (person);
}

Wishes *
wishes_new (void)
{
  Wishes *wishes = g_new (Wishes, 1);
  *wishes = (Wishes){ .people = g_ptr_array_new_with_free_func ((GDestroyNotify) person_free),
                      .mirrors = filter_list_new (),
                      .configured = url_list_new (),
                      .lookup = url_list_new (),
                      .fallback = url_list_new (),
                      .blocked = url_list_new (),
                      .reach = { HISTORY_UNLIMITED, 0 } };
  return wishes;
}

void
wishes_free (Wishes *wishes)
{
  g_ptr_array_unref (wishes->people);
  g_ptr_array_unref (wishes->mirrors);
  g_ptr_array_unref (wishes->configured);
  g_ptr_array_unref (wishes->lookup);
  g_ptr_array_unref (wishes->fallback);
  g_ptr_array_unref (wishes->blocked);
  g_free (wishes);
}

void
wishes_add_mirror (Wishes *wishes, const Filter *filter)
{
  g_autoptr (Filter) unlimited = filter_copy (filter);
  unlimited->limit = FILTER_NO_LIMIT;
  envelope_fit (unlimited, wishes->mirrors);
}

static int
compare_key_to_person (const void *key, const void *item)
{
  return bytes32_compare (key, &(*(Person *const *) item)->key);
}

Person *
wishes_find_person (const Wishes *wishes, const Pubkey *key)
{
  if (wishes->people->len == 0)
    return NULL;
  Person **found = bsearch (key, wishes->people->pdata, wishes->people->len, sizeof (Person *),
                            compare_key_to_person);
  return found != NULL ? *found : NULL;
}

void
wishes_read_hints (Wishes *wishes, const Event *follow_list)
{
  Tag tag;
  for (TagIter tags = event_tags (follow_list); tag_iter_find (&tags, "p", &tag);) {
    const Pubkey *key = tag_value_bytes32 (tag.value);
    Person *person = key != NULL ? wishes_find_person (wishes, key) : NULL;
    if (person != NULL)
      add_tag_url (person->hints, tag_field (&tag, 2), 1);
  }
}

void
wishes_read_blocked (Wishes *wishes, const Event *blocked_list)
{
  Tag tag;
  for (TagIter tags = event_tags (blocked_list); tag_iter_find (&tags, "relay", &tag);)
    add_tag_url (wishes->blocked, tag.value, MAX_BLOCKED);
}
