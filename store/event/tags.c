#include "store/event/tags.h"

#include "store/event/tag-format.h"

static const TagValue empty_value = { (const uint8_t *) "", 0, false };

TagIter
event_tags (const Event *event)
{
  const uint8_t *start =
      (const uint8_t *) event->body + event->content_length + 1 + event->search_text_length;
  return (TagIter){ start, start + event->tags_length };
}

bool
tag_iter_next (TagIter *tags, Tag *out)
{
  const uint8_t *at;
  if (!tag_take (tags, &out->count, &at))
    return false;
  out->name = out->value = empty_value;
  if ((out->count > 0 && !tag_string_take (&at, tags->next, &out->name)) ||
      (out->count > 1 && !tag_string_take (&at, tags->next, &out->value)))
    return false;
  out->rest = at;
  out->end = tags->next;
  return true;
}

static bool
tag_value_equal (TagValue a, TagValue b)
{
  /* The first byte settles most names without a call. */
  return a.length == b.length && a.packed == b.packed &&
         (a.length == 0 || (a.data[0] == b.data[0] && memcmp (a.data, b.data, a.length) == 0));
}

bool
tag_iter_find (TagIter *tags, const char *name, Tag *out)
{
  Bytes32 scratch;
  TagValue wanted = tag_value_from_text (text_of (name), &scratch);
  for (;;) {
    TagIter before = *tags;
    uint32_t count;
    const uint8_t *at;
    TagValue found;
    if (!tag_take (tags, &count, &at))
      return false;
    if (count > 1 && tag_string_take (&at, tags->next, &found) && tag_value_equal (found, wanted))
      return tag_iter_next (&before, out);
  }
}

bool
event_find_tag (const Event *event, const char *name, Tag *out)
{
  for (TagIter tags = event_tags (event); tag_iter_next (&tags, out);)
    if (tag_value_is (out->name, name))
      return true;
  return false;
}

TagValue
event_tag_value (const Event *event, const char *name)
{
  TagIter tags = event_tags (event);
  Tag tag;
  return tag_iter_find (&tags, name, &tag) ? tag.value : empty_value;
}

TagValue
tag_field (const Tag *tag, uint32_t index)
{
  if (index < 2)
    return index == 0 ? tag->name : tag->value;

  TagValue value = empty_value;
  const uint8_t *at = tag->rest;
  for (uint32_t i = 2; i <= index; i++)
    if (i >= tag->count || !tag_string_take (&at, tag->end, &value))
      return empty_value;
  return value;
}

char
tag_letter (const Tag *tag)
{
  if (tag->count < 2 || tag->name.length != 1 || !g_ascii_isalpha (tag->name.data[0]))
    return 0;
  return (char) tag->name.data[0];
}

Text
tag_value_text (TagValue value, Hex32 *scratch)
{
  if (!value.packed)
    return (Text){ (const char *) value.data, value.length };
  *scratch = bytes32_to_hex (tag_value_bytes32 (value));
  return (Text){ scratch->text, sizeof scratch->text - 1 };
}

TagValue
tag_value_from_text (Text text, Bytes32 *scratch)
{
  if (bytes32_from_hex (text.data, text.length, scratch))
    return (TagValue){ scratch->bytes, sizeof scratch->bytes, true };
  return (TagValue){ (const uint8_t *) text.data, (uint32_t) text.length, false };
}

bool
tag_value_is (TagValue value, const char *text)
{
  Bytes32 scratch;
  return tag_value_equal (value, tag_value_from_text (text_of (text), &scratch));
}

TagValue
tag_value_lower (TagValue value, TagScratch *scratch)
{
  const char *text = (const char *) value.data, *end = text + value.length;
  if (value.packed || !g_utf8_validate_len (text, value.length, NULL))
    return value;

  GString *lower = NULL;
  for (const char *at = text; at < end; at = g_utf8_next_char (at)) {
    /* By way of upper case, so that both forms of a small sigma agree. */
    gunichar letter = g_utf8_get_char (at), small = g_unichar_tolower (g_unichar_toupper (letter));
    if (lower == NULL && small != letter)
      lower = g_string_new_len (text, at - text);
    if (lower != NULL)
      g_string_append_unichar (lower, small);
  }
  scratch->text = lower;
  return lower != NULL ? tag_value_from_text ((Text){ lower->str, lower->len }, &scratch->packed)
                       : value;
}
