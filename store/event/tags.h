/* Reading an event's tags in place. Everything returned borrows from the event, and no read leaves
 * its tag bytes, even when they are damaged. */
#pragma once

#include "store/event/event.h"

/* One string of a tag. A string of 64 lower-case hex digits is always held packed, as 32 bytes, so
 * two values are the same string exactly when their bytes and their `packed` agree. */
typedef struct {
  const uint8_t *data;
  uint32_t length;
  bool packed;
} TagValue;

typedef struct {
  uint32_t count; /* of its strings, the name included; may be 0 */
  TagValue name;  /* empty if count < 1 */
  TagValue value; /* empty if count < 2 */
  const uint8_t *rest, *end;
} Tag;

typedef struct {
  const uint8_t *next, *end;
} TagIter;

/*   Tag tag;
 *   for (TagIter tags = event_tags (event); tag_iter_next (&tags, &tag);) */
TagIter event_tags (const Event *event);
bool tag_iter_next (TagIter *tags, Tag *out);

/* Moves on to the next tag that is called @name and has a value. */
bool tag_iter_find (TagIter *tags, const char *name, Tag *out);

/* String number @index of @tag, where 0 is the name; empty past the end. */
TagValue tag_field (const Tag *tag, uint32_t index);

/* The letter under which NIP-01 indexes @tag, or 0 unless it is a-z or A-Z with a value. */
char tag_letter (const Tag *tag);

/* NULL unless @value is 64 lower-case hex digits. */
static inline const Bytes32 *
tag_value_bytes32 (TagValue value)
{
  return value.packed ? (const Bytes32 *) value.data : NULL;
}

/* The string itself, which for a packed value lies in @scratch. */
Text tag_value_text (TagValue value, Hex32 *scratch);

/* The reverse: @text as a tag would hold it, which for a packed value lies in @scratch. */
TagValue tag_value_from_text (Text text, Bytes32 *scratch);

bool tag_value_is (TagValue value, const char *text);

/* Finds the first tag that is called @name, whether or not it has a value. */
bool event_find_tag (const Event *event, const char *name, Tag *out);

/* The value of the first tag that is called @name and has one; otherwise empty. */
TagValue event_tag_value (const Event *event, const char *name);

/* Room for a value that is made from another. */
typedef struct {
  GString *text;
  Bytes32 packed;
} TagScratch;

static inline void
tag_scratch_clear (TagScratch *scratch)
{
  if (scratch->text != NULL)
    g_string_free (scratch->text, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TagScratch, tag_scratch_clear)

/* @value in lower case, whatever the locale. It may lie in @scratch, which starts as zeros. */
TagValue tag_value_lower (TagValue value, TagScratch *scratch);
