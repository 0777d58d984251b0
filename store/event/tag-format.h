/* How a record holds its tags. This is part of the disk format, at EVENT_VERSION 1.
 *
 *   tags   = tag*                      Event.tag_count of them, in Event.tags_length bytes
 *   tag    = varint(size) varint(count) string*
 *                                      `count` strings in `size` bytes, so a tag is skipped unread
 *   string = 0x00 byte{32}             64 lower-case hex digits, which are always packed like this
 *          | varint(n + 1) byte{n}     any other UTF-8
 *
 * A varint is unsigned LEB128 of at most 32 bits: seven bits a byte, the lowest first, with the top
 * bit set on all bytes but the last. So ["t","hi"] is 05 02 02 74 03 68 69, and [] is 00 00. */
#pragma once

#include "store/event/tags.h"

enum {
  VARINT_MAX_BYTES = 5,
  TAG_STRING_PACKED = 0,
};

/* Each `put` returns the place after what it wrote. */
static inline uint8_t *
varint_put (uint32_t value, uint8_t *at)
{
  for (; value >= 0x80; value >>= 7)
    *at++ = value | 0x80;
  *at++ = value;
  return at;
}

/* Needs room for the value and a varint. */
static inline uint8_t *
tag_string_put (TagValue value, uint8_t *at)
{
  at = varint_put (value.packed ? TAG_STRING_PACKED : value.length + 1, at);
  return value.length > 0 ? mempcpy (at, value.data, value.length) : at;
}

/* Each `take` moves @at on, and is false if what it reads would reach past @end. */
static inline bool
varint_take (const uint8_t **at, const uint8_t *end, uint32_t *out)
{
  uint32_t value = 0;
  for (unsigned shift = 0; *at < end && shift < 32; shift += 7) {
    uint8_t byte = *(*at)++;
    value |= (uint32_t) (byte & 0x7f) << shift;
    if (G_LIKELY (byte < 0x80)) {
      *out = value;
      return true;
    }
  }
  return false;
}

static inline bool
tag_string_take (const uint8_t **at, const uint8_t *end, TagValue *out)
{
  uint32_t head;
  if (!varint_take (at, end, &head))
    return false;
  bool packed = head == TAG_STRING_PACKED;
  uint32_t length = packed ? sizeof (Bytes32) : head - 1;
  if (length > (size_t) (end - *at))
    return false;
  *out = (TagValue){ *at, length, packed };
  *at += length;
  return true;
}

/* Steps over one tag. Its strings lie from @strings up to the new `tags->next`. */
static inline bool
tag_take (TagIter *tags, uint32_t *count, const uint8_t **strings)
{
  const uint8_t *at = tags->next;
  uint32_t size;
  if (!varint_take (&at, tags->end, &size) || !varint_take (&at, tags->end, count) ||
      size > (size_t) (tags->end - at) || *count > size)
    return false;
  *strings = at;
  tags->next = at + size;
  return true;
}

/* Moves on to the next tag that is called @letter and has a value, and takes that. */
static inline bool
tag_take_value_of_letter (TagIter *tags, char letter, TagValue *out)
{
  uint32_t count;
  for (const uint8_t *at; tag_take (tags, &count, &at);)
    if (count > 1 && at[0] == sizeof letter + 1 && at[1] == (uint8_t) letter) {
      at += 2;
      return tag_string_take (&at, tags->next, out);
    }
  return false;
}
