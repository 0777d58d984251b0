/* Small things done to borrowed text. An empty text's data may be NULL. */
#pragma once

#include "store/event/tags.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline Text
plain_skip (Text text, size_t bytes)
{
  return (Text){ text.data + bytes, text.length - bytes };
}

/* A tag's string where it is meant as words or a URL, which 64 hex digits are not: those give an
 * empty text. */
static inline Text
plain_tag_text (TagValue value)
{
  return value.packed || value.length == 0 ? text_of ("")
                                           : (Text){ (const char *) value.data, value.length };
}

/* Some total order. */
int plain_compare (Text a, Text b);

/* Ignores ASCII case. */
bool plain_has_prefix (Text text, const char *prefix);

/* At most @bytes from the start of @text, in whole characters. */
Text plain_cut (Text text, size_t bytes);

/* A copy of @text, which is UTF-8, up to its first @characters. */
char *plain_shorten (const char *text, size_t characters);

/* Whether @c is not to be shown: a control character, a direction override, or one of a pile of
 * combining marks that would reach into other lines. @marks starts at 0 and keeps their count. */
bool plain_drops (gunichar c, unsigned *marks);

/* @text as a label: each run of white space is one space, none at either end, and all that
 * plain_drops() is gone. What is past @max_characters becomes an ellipsis.
 * NULL if nothing visible is left. */
char *plain_one_line (Text text, size_t max_characters);
