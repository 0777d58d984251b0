/* The short runs of folded text that the skip filter records, and the rows that each one sets. This
 * is part of the disk format (docs/search.md).
 *
 * A gram starts at each character, and is the fewest whole characters that make three bytes: "abc"
 * has one, and so has a single CJK character. A three-letter word has nothing but its one gram to
 * be told by, and any row may be shared with "the", so a gram sets three. */
#pragma once

#include "store/event/event.h"

enum {
  GRAM_ROW_BITS = 10,
  GRAM_ROWS = 1 << GRAM_ROW_BITS,
  GRAM_MIN_BYTES = 3,
  GRAM_MAX_ROWS = 3,
  GRAM_PADDING = 16, /* readable bytes that must follow the text */
};

typedef struct {
  uint64_t hash;
  unsigned row_count;
} Gram;

static inline size_t
gram_character_length (const char *text)
{
  return (uint8_t) *text < 0x80 ? 1 : (size_t) MIN (g_utf8_skip[(uint8_t) *text], 4);
}

/* The gram that starts at @text, which has no rows unless it fits in @room bytes. One with a space
 * serves only phrases, and has a single row. */
static inline Gram
gram_at (const char *text, size_t room)
{
  size_t length = 0;
  while (length < GRAM_MIN_BYTES)
    length += gram_character_length (text + length);

  uint64_t bytes;
  memcpy (&bytes, text, sizeof bytes);
  bytes <<= 8 * (sizeof bytes - length);
  bool has_space = (text[0] == ' ') | (text[1] == ' ') | (text[2] == ' ');
  return (Gram){ (bytes ^ bytes >> 32) * 0x9e3779b97f4a7c15, length > room ? 0
                                                             : has_space   ? 1
                                                                           : GRAM_MAX_ROWS };
}

static inline uint16_t
gram_row (Gram gram, unsigned number)
{
  return (gram.hash >> (64 - GRAM_ROW_BITS * (number + 1))) % GRAM_ROWS;
}
