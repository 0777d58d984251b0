#include "store/event/event-builder.h"

#include "store/event/append.h"
#include "store/event/decimal.h"
#include "store/event/json-string.h"
#include "store/event/search-text.h"
#include "store/event/tag-format.h"

struct EventBuilder {
  GString *tags; /* as tag-format.h has them */
  uint32_t tag_count;
  size_t open_tag; /* where the strings of the tag being added begin */
  uint32_t open_count;
};

EventBuilder *
event_builder_new (void)
{
  EventBuilder *builder = g_new0 (EventBuilder, 1);
  builder->tags = g_string_sized_new (255);
  return builder;
}

void
event_builder_free (EventBuilder *builder)
{
  if (builder == NULL)
    return;
  g_string_free (builder->tags, true);
  g_free (builder);
}

static void
add_string (EventBuilder *builder, Text text)
{
  Bytes32 scratch;
  TagValue value = tag_value_from_text (text, &scratch);
  uint8_t *start = (uint8_t *) append_reserve (builder->tags, VARINT_MAX_BYTES + value.length);
  builder->tags->len += tag_string_put (value, start) - start;
  builder->open_count++;
}

/* Puts their size and count in front of the strings added since the last tag. */
static void
close_tag (EventBuilder *builder)
{
  GString *tags = builder->tags;
  size_t size = tags->len - builder->open_tag;
  uint8_t head[2 * VARINT_MAX_BYTES];
  size_t head_size = varint_put (builder->open_count, varint_put (size, head)) - head;

  char *strings = append_reserve (tags, head_size) - size;
  memmove (strings + head_size, strings, size);
  memcpy (strings, head, head_size);
  tags->len += head_size;

  builder->tag_count++;
  builder->open_tag = tags->len;
  builder->open_count = 0;
}

void
event_builder_add_tag (EventBuilder *builder, const char *name, ...)
{
  va_list strings;
  va_start (strings, name);
  for (const char *string = name; string != NULL; string = va_arg (strings, const char *))
    add_string (builder, text_of (string));
  va_end (strings);
  close_tag (builder);
}

void
event_builder_add_texts (EventBuilder *builder, const Text *strings, size_t count)
{
  for (size_t i = 0; i < count; i++)
    add_string (builder, strings[i]);
  close_tag (builder);
}

static bool
add_json_tag (EventBuilder *builder, const json_t *tag)
{
  bool valid = json_is_array (tag);
  for (size_t i = 0, count = json_array_size (tag); i < count; i++) {
    const json_t *string = json_array_get (tag, i);
    valid &= json_is_string (string);
    add_string (builder, json_string_text (string));
  }
  close_tag (builder);
  return valid;
}

bool
event_builder_add_json (EventBuilder *builder, const json_t *tags)
{
  for (size_t i = 0, count = json_array_size (tags); i < count; i++)
    if (!add_json_tag (builder, json_array_get (tags, i)))
      return false;
  return json_is_array (tags);
}

/* NIP-40. A time that is malformed, or too far off to hold, means never. */
static uint32_t
find_expiry (const Event *event)
{
  Hex32 scratch;
  Text text = tag_value_text (event_tag_value (event, "expiration"), &scratch);
  uint32_t time;
  return decimal_parse (text, EVENT_NEVER_EXPIRES, &time) ? time : EVENT_NEVER_EXPIRES;
}

static Event *
lay_out (const Event *fields, Text content, Text search_text, const GString *tags)
{
  size_t used = sizeof (Event) + content.length + 1 + search_text.length + tags->len;
  size_t size = record_align (used);

  Event *event = g_malloc (size);
  *event = *fields;
  event->head = (RecordHead){ .size = size, .type = RECORD_EVENT, .version = EVENT_VERSION };
  event->content_length = content.length;
  event->search_text_length = search_text.length;
  event->tags_length = tags->len;

  char *at = mempcpy (event->body, content.data, content.length);
  *at++ = '\0';
  at = mempcpy (at, search_text.data, search_text.length);
  at = mempcpy (at, tags->str, tags->len);
  memset (at, 0, size - used);
  return event;
}

/* The search text is made from a whole record, so an event that needs one is laid out again. */
static Event *
add_search_text (Event *event, const GString *tags)
{
  g_autoptr (GString) text = g_string_new (NULL);
  if (!search_text_build (event, text))
    return event;
  g_autoptr (Event) plain = event;
  plain->flags |= EVENT_FLAG_HAS_SEARCH_TEXT;
  return lay_out (plain, event_content (plain), (Text){ text->str, text->len }, tags);
}

Event *
event_builder_finish (EventBuilder *builder, uint16_t kind, int64_t created_at,
                      const Pubkey *pubkey, Text content)
{
  Event fields = { .kind = kind, .created_at = created_at, .tag_count = builder->tag_count };
  if (pubkey != NULL)
    fields.pubkey = *pubkey;

  Text none = text_of ("");
  Event *event = lay_out (&fields, content.length > 0 ? content : none, none, builder->tags);
  event->expires_at = find_expiry (event);
  if (kind_is_searched (kind))
    event = add_search_text (event, builder->tags);

  *builder = (EventBuilder){ .tags = g_string_truncate (builder->tags, 0) };
  return event;
}

Event *
event_new (uint16_t kind, int64_t created_at, const Pubkey *pubkey, const char *tags_json,
           const char *content)
{
  g_autoptr (EventBuilder) builder = event_builder_new ();
  g_autoptr (json_t) tags = json_parse (text_of (tags_json != NULL ? tags_json : "[]"), NULL);
  if (!event_builder_add_json (builder, tags))
    g_error ("not a list of tags: %s", tags_json);
  return event_builder_finish (builder, kind, created_at, pubkey, text_of (content));
}
