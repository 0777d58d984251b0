#include "relay/sync/link/envelope.h"

/* The lists of a filter are numbered: these, and then its tag conditions. */
enum {
  LIST_KINDS,
  LIST_AUTHORS,
  LIST_IDS,
  LIST_FIRST_TAG,
};

static size_t
list_length (const Filter *filter, size_t list)
{
  switch (list) {
  case LIST_KINDS:
    return filter->kinds != NULL ? filter->kinds->count : 0;
  case LIST_AUTHORS:
    return filter->authors != NULL ? filter->authors->count : 0;
  case LIST_IDS:
    return filter->ids != NULL ? filter->ids->count : 0;
  default:
    return filter->tags[list - LIST_FIRST_TAG].count;
  }
}

static size_t
longest_list (const Filter *filter)
{
  size_t longest = LIST_KINDS;
  for (size_t list = LIST_AUTHORS; list < LIST_FIRST_TAG + filter->tag_count; list++)
    if (list_length (filter, list) >= list_length (filter, longest))
      longest = list;
  return longest;
}

static Filter *
slice (const Filter *filter, size_t list, size_t start, size_t count)
{
  Filter *part = filter_copy (filter);
  if (list == LIST_KINDS) {
    filter_set_kinds (part, filter->kinds->items + start, count);
  } else if (list == LIST_AUTHORS) {
    filter_set_authors (part, filter->authors->items + start, count);
  } else if (list == LIST_IDS) {
    filter_set_ids (part, filter->ids->items + start, count);
  } else {
    const TagCondition *tag = &filter->tags[list - LIST_FIRST_TAG];
    filter_set_tag (part, tag->letter, tag->values + start, count);
  }
  return part;
}

void
envelope_fit (Filter *filter, GPtrArray *parts)
{
  size_t list = longest_list (filter);
  size_t length = list_length (filter, list);
  if (length <= ENVELOPE_VALUES) {
    g_ptr_array_add (parts, filter_ref (filter));
    return;
  }
  for (size_t start = 0; start < length; start += ENVELOPE_VALUES) {
    g_autoptr (Filter) part = slice (filter, list, start, MIN (ENVELOPE_VALUES, length - start));
    envelope_fit (part, parts);
  }
}

bool
envelope_halve (const Filter *filter, GPtrArray *parts)
{
  /* Most events are of one kind, so any other list divides them better. */
  size_t list = list_length (filter, LIST_AUTHORS) > 1 ? LIST_AUTHORS : longest_list (filter);
  size_t length = list_length (filter, list);
  if (length < 2)
    return false;
  g_ptr_array_add (parts, slice (filter, list, 0, length / 2));
  g_ptr_array_add (parts, slice (filter, list, length / 2, length - length / 2));
  return true;
}
