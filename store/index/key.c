#include "store/index/key.h"

#include <xxhash.h>

typedef struct {
  const char *name;
  uint8_t width; /* the sum of its fields' */
  KeyField fields[5];
} Layout;

static const uint8_t field_widths[KEY_FIELD_COUNT] = {
  [FIELD_DIGEST] = 8,      [FIELD_KIND] = 2, [FIELD_RANK] = 8,  [FIELD_OFFSET] = 5,
  [FIELD_AUTHOR_HINT] = 4, [FIELD_MARK] = 1, [FIELD_RELAY] = 4, [FIELD_REVERSED_ARRIVAL] = 8,
};

/* clang-format off */
static const Layout layouts[KEY_TABLE_COUNT] = {
  [KEYS_ID]      = { "id",      13, { FIELD_DIGEST, FIELD_OFFSET } },
  [KEYS_TIME]    = { "time",    19, { FIELD_RANK, FIELD_OFFSET, FIELD_KIND, FIELD_AUTHOR_HINT } },
  [KEYS_KIND]    = { "kind",    19, { FIELD_KIND, FIELD_RANK, FIELD_OFFSET, FIELD_AUTHOR_HINT } },
  [KEYS_AUTHOR]  = { "author",  23, { FIELD_DIGEST, FIELD_KIND, FIELD_RANK, FIELD_OFFSET } },
  [KEYS_TAG]     = { "tag",     27, { FIELD_DIGEST, FIELD_RANK, FIELD_OFFSET, FIELD_KIND,
                                      FIELD_AUTHOR_HINT } },
  [KEYS_DEAD]    = { "dead",     5, { FIELD_OFFSET } },
  [KEYS_MARK]    = { "mark",    10, { FIELD_OFFSET, FIELD_MARK, FIELD_RELAY } },
  [KEYS_ARRIVAL] = { "arrival", 13, { FIELD_REVERSED_ARRIVAL, FIELD_OFFSET } },
};
/* clang-format on */

const char *
key_table_name (KeyTable table)
{
  return layouts[table].name;
}

size_t
key_table_width (KeyTable table)
{
  return layouts[table].width;
}

KeySpan
key_table_span (KeyTable table, KeyField field)
{
  const KeyField *next = layouts[table].fields;
  for (uint8_t start = 0; start < layouts[table].width; start += field_widths[*next++])
    if (*next == field)
      return (KeySpan){ start, field_widths[field] };
  return (KeySpan){ 0, 0 };
}

Key
key_encode (KeyTable table, const KeyFields *fields)
{
  Key key = { { 0 } };
  const KeyField *next = layouts[table].fields;
  for (size_t start = 0; start < layouts[table].width; start += field_widths[*next++]) {
    uint64_t bytes = GUINT64_TO_BE (fields->of[*next] << (64 - 8 * field_widths[*next]));
    memcpy (key.bytes + start, &bytes, sizeof bytes);
  }
  return key;
}

uint64_t
key_digest_tag (uint64_t salt, char letter, TagValue value)
{
  return XXH3_64bits_withSeed (value.data, value.length, salt + (uint8_t) letter);
}

static void
emit (KeyTable table, const KeyFields *fields, KeyFunc func, void *data)
{
  Key key = key_encode (table, fields);
  func (table, &key, data);
}

void
key_foreach (const Event *event, uint64_t offset, uint64_t salt, KeyFunc func, void *data)
{
  KeyFields fields = { {
      [FIELD_DIGEST] = key_digest (&event->id),
      [FIELD_KIND] = event->kind,
      [FIELD_RANK] = key_rank (event->created_at, &event->id),
      [FIELD_OFFSET] = offset,
      [FIELD_AUTHOR_HINT] = bytes32_hint (&event->pubkey),
  } };
  emit (KEYS_ID, &fields, func, data);
  emit (KEYS_TIME, &fields, func, data);
  emit (KEYS_KIND, &fields, func, data);

  fields.of[FIELD_DIGEST] = key_digest (&event->pubkey);
  emit (KEYS_AUTHOR, &fields, func, data);

  Tag tag;
  for (TagIter tags = event_tags (event); tag_iter_next (&tags, &tag);) {
    char letter = tag_letter (&tag);
    if (letter == 0)
      continue;
    fields.of[FIELD_DIGEST] = key_digest_tag (salt, letter, tag.value);
    emit (KEYS_TAG, &fields, func, data);

    g_auto (TagScratch) scratch = { 0 };
    TagValue lower = letter == 't' ? tag_value_lower (tag.value, &scratch) : tag.value;
    if (lower.data != tag.value.data) {
      fields.of[FIELD_DIGEST] = key_digest_tag (salt, letter, lower);
      emit (KEYS_TAG, &fields, func, data);
    }
  }

  if (event->expires_at != EVENT_NEVER_EXPIRES) {
    fields.of[FIELD_DIGEST] = KEY_DIGEST_EXPIRY;
    fields.of[FIELD_RANK] = event->expires_at;
    emit (KEYS_TAG, &fields, func, data);
  }
}
