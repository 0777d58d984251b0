/* Folding: the form in which texts and search words are compared.
 *
 * It removes case, accents, compatibility forms (such as full-width letters), invisible characters
 * and the curl of quotation marks, and makes each run of white space one space. Marks that spell,
 * such as kana voicing and Indic vowel signs, stay. Folding twice changes nothing. Folded text is
 * stored, so these rules are part of the disk format. Any thread may call these functions. */
#pragma once

#include "store/event/event.h"

/* Appends @text folded; a byte that is not UTF-8 is copied. Returns whether more changed than ASCII
 * case and ASCII white space. */
bool fold_append (Text text, GString *out);

/* The same as a new string. */
char *fold_text (Text text);

/* A new folded text, and in @origins, for each of its bytes, the offset (uint32_t) in @text of the
 * character that it came from. */
GString *fold_with_origins (Text text, GArray *origins);

/* What fold_finish() does to each byte. */
static inline char
fold_byte (char c)
{
  return (char) (c >= '\t' && c <= '\r' ? ' ' : c >= 'A' && c <= 'Z' ? c | 0x20 : c);
}

/* Sets @out to @text with only its ASCII case and white space folded, which is all that an
 * event_search_text() still needs, and many times faster. */
void fold_finish (Text text, GString *out);

/* Whether @text is all ASCII, and so needs no folding before it is scanned. */
bool fold_is_trivial (Text text);
