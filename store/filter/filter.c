#include "store/filter/filter.h"

#include <stdlib.h>

#include "store/event/tag-format.h"
#include "store/filter/search-terms.h"

/* Sorts @items, drops the repeats and returns how many are left. */
static size_t
sort_unique (void *items, size_t count, size_t size, GCompareFunc compare)
{
  if (count < 2)
    return count;
  qsort (items, count, size, compare);

  char *base = items;
  size_t kept = 1;
  for (size_t i = 1; i < count; i++)
    if (compare (base + (kept - 1) * size, base + i * size) != 0)
      memmove (base + kept++ * size, base + i * size, size);
  return kept;
}

static int
compare_kinds (const void *a, const void *b)
{
  return *(const uint16_t *) a - *(const uint16_t *) b;
}

static inline int
compare_tag_values (const void *a, const void *b)
{
  const TagValue *left = a, *right = b;
  if (left->packed != right->packed)
    return left->packed - right->packed;
  if (left->length != right->length)
    return left->length < right->length ? -1 : 1;
  return memcmp (left->data, right->data, left->length);
}

/* One block, in which their bytes follow the values. */
static TagValue *
copy_tag_values (const TagValue *values, size_t count)
{
  size_t size = count * sizeof *values;
  for (size_t i = 0; i < count; i++)
    size += values[i].length;

  TagValue *copies = g_malloc (size + 1);
  uint8_t *bytes = (uint8_t *) (copies + count);
  for (size_t i = 0; i < count; i++) {
    copies[i] = (TagValue){ bytes, values[i].length, values[i].packed };
    if (values[i].length > 0)
      bytes = mempcpy (bytes, values[i].data, values[i].length);
  }
  return copies;
}

static void
set_condition (Filter *filter, TagCondition condition)
{
  TagValue *copies = copy_tag_values (condition.values, condition.count);
  condition.values = copies;
  condition.count = sort_unique (copies, condition.count, sizeof *copies, compare_tag_values);

  size_t index = 0;
  while (index < filter->tag_count && filter->tags[index].letter != condition.letter)
    index++;
  if (index < filter->tag_count)
    g_free ((TagValue *) filter->tags[index].values);
  else
    filter->tags = g_renew (TagCondition, filter->tags, ++filter->tag_count);
  filter->tags[index] = condition;
}

Filter *
filter_new (void)
{
  Filter *filter = g_atomic_rc_box_new0 (Filter);
  filter->until = INT64_MAX;
  filter->limit = FILTER_NO_LIMIT;
  return filter;
}

Filter *
filter_copy (const Filter *filter)
{
  Filter *copy = filter_new ();
  if (filter->ids != NULL)
    filter_set_ids (copy, filter->ids->items, filter->ids->count);
  if (filter->authors != NULL)
    filter_set_authors (copy, filter->authors->items, filter->authors->count);
  if (filter->kinds != NULL)
    filter_set_kinds (copy, filter->kinds->items, filter->kinds->count);
  for (size_t i = 0; i < filter->tag_count; i++)
    set_condition (copy, filter->tags[i]);
  if (filter->search != NULL)
    copy->search = search_terms_ref (filter->search);
  copy->since = filter->since;
  copy->until = filter->until;
  copy->limit = filter->limit;
  return copy;
}

Filter *
filter_ref (Filter *filter)
{
  return g_atomic_rc_box_acquire (filter);
}

static void
filter_clear (void *data)
{
  Filter *filter = data;
  key_set_free (filter->ids);
  key_set_free (filter->authors);
  g_free (filter->kinds);
  for (size_t i = 0; i < filter->tag_count; i++)
    g_free ((TagValue *) filter->tags[i].values);
  g_free (filter->tags);
  g_clear_pointer (&filter->search, search_terms_unref);
}

void
filter_unref (Filter *filter)
{
  if (filter != NULL)
    g_atomic_rc_box_release_full (filter, filter_clear);
}

/* The setters free the old condition last, since their input may lie within it. */

static void
replace_keys (KeySet **set, const Bytes32 *items, size_t count)
{
  KeySet *old = *set;
  *set = key_set_new (items, count);
  key_set_free (old);
}

void
filter_set_ids (Filter *filter, const EventId *ids, size_t count)
{
  replace_keys (&filter->ids, ids, count);
}

void
filter_set_authors (Filter *filter, const Pubkey *authors, size_t count)
{
  replace_keys (&filter->authors, authors, count);
}

void
filter_set_kinds (Filter *filter, const uint16_t *kinds, size_t count)
{
  KindSet *set = g_malloc (sizeof *set + count * sizeof *kinds);
  uint16_t *items = (uint16_t *) (set + 1);
  for (size_t i = 0; i < count; i++)
    items[i] = kinds[i];
  *set = (KindSet){ items, sort_unique (items, count, sizeof *items, compare_kinds) };
  g_free (filter->kinds);
  filter->kinds = set;
}

void
filter_set_tag (Filter *filter, char letter, const TagValue *values, size_t count)
{
  set_condition (filter, (TagCondition){ .letter = letter, .values = values, .count = count });
}

void
filter_set_hashtag (Filter *filter, Text hashtag)
{
  Bytes32 packed;
  g_auto (TagScratch) scratch = { 0 };
  TagValue lower = tag_value_lower (tag_value_from_text (hashtag, &packed), &scratch);
  set_condition (filter, (TagCondition){ 't', .ignores_case = true, &lower, 1 });
}

void
filter_set_tag_keys (Filter *filter, char letter, const Bytes32 *values, size_t count)
{
  g_autofree TagValue *packed = g_new (TagValue, count);
  for (size_t i = 0; i < count; i++)
    packed[i] = (TagValue){ values[i].bytes, sizeof values[i].bytes, true };
  filter_set_tag (filter, letter, packed, count);
}

bool
filter_set_search (Filter *filter, const char *words, GError **error)
{
  SearchTerms *terms = NULL;
  bool blank = words[strspn (words, " \t\r\n")] == '\0';
  if (!blank && (terms = search_terms_parse (words, error)) == NULL)
    return false;
  g_clear_pointer (&filter->search, search_terms_unref);
  filter->search = terms;
  return true;
}

static bool
has_value (const TagCondition *condition, TagValue value)
{
  g_auto (TagScratch) scratch = { 0 };
  if (condition->ignores_case)
    value = tag_value_lower (value, &scratch);
  return bsearch (&value, condition->values, condition->count, sizeof value, compare_tag_values) !=
         NULL;
}

/* Not inlined, since most filters have no use for its stack frame. */
G_GNUC_NO_INLINE static bool
tag_condition_holds (const TagCondition *condition, const Event *event)
{
  TagValue value;
  for (TagIter tags = event_tags (event);
       tag_take_value_of_letter (&tags, condition->letter, &value);)
    if (has_value (condition, value))
      return true;
  return false;
}

bool
filter_matches (const Filter *filter, const Event *event)
{
  if (event->created_at < filter->since || event->created_at > filter->until ||
      (filter->kinds != NULL && !kind_set_contains (filter->kinds, event->kind)) ||
      (filter->authors != NULL && !key_set_contains (filter->authors, &event->pubkey)) ||
      (filter->ids != NULL && !key_set_contains (filter->ids, &event->id)))
    return false;
  for (size_t i = 0; i < filter->tag_count; i++)
    if (!tag_condition_holds (&filter->tags[i], event))
      return false;
  return filter->search == NULL || search_terms_match (filter->search, event);
}

GPtrArray *
filter_list_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) filter_unref);
}

bool
filter_list_matches (const GPtrArray *filters, const Event *event)
{
  for (unsigned i = 0; i < filters->len; i++)
    if (filter_matches (filters->pdata[i], event))
      return true;
  return false;
}
