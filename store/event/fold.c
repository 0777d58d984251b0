#include "store/event/fold.h"

#include <utf8proc.h>

enum {
  LONGEST_EXPANSION = 18, /* U+FDFA, a whole phrase in one code point */
};

typedef struct {
  GString *out;
  size_t start;    /* where this text begins in out */
  GArray *origins; /* may be NULL */
  uint32_t origin;
} Folder;

/* The marks that writers leave out at will. */
static bool
is_accent (int32_t c)
{
  if (utf8proc_category (c) == UTF8PROC_CATEGORY_ME)
    return true;
  if (utf8proc_category (c) != UTF8PROC_CATEGORY_MN || c == 0x0338) /* the stroke of U+2260 */
    return false;
  return c <= 0x05c7 /* Latin, Greek, Cyrillic, Hebrew */ ||
         (c >= 0x064b && c <= 0x0670) /* Arabic */ || (c >= 0x1ab0 && c <= 0x1aff) ||
         (c >= 0x1dc0 && c <= 0x20ff) || (c >= 0xfe20 && c <= 0xfe2f);
}

/* What people type for the characters that Unicode does not take apart, or NULL. */
static const char *
plain_spelling (int32_t c)
{
  switch (c) {
  case 0x00e6:
    return "ae";
  case 0x00f8:
    return "o";
  case 0x0111:
    return "d";
  case 0x0127:
    return "h";
  case 0x0131:
    return "i";
  case 0x0142:
    return "l";
  case 0x0153:
    return "oe";
  case 0x0085:
  case 0x2028:
  case 0x2029:
    return " ";
  case 0x2010:
    return "-";
  case 0x02bc:
  case 0x2018:
  case 0x2019:
    return "'";
  case 0x201c:
  case 0x201d:
  case 0x201e:
    return "\"";
  default:
    return NULL;
  }
}

/* Whether @c may join the character before it: a mark, or the rest of a Hangul syllable. */
static bool
may_compose (int32_t c, const utf8proc_property_t *property)
{
  return property->category == UTF8PROC_CATEGORY_MN || property->category == UTF8PROC_CATEGORY_MC ||
         property->category == UTF8PROC_CATEGORY_ME || (c >= 0x1161 && c <= 0x11c2);
}

/* Whether @c is sure to fold to itself, as nearly all of CJK, emoji and lower case does. */
static bool
is_settled (int32_t c)
{
  const utf8proc_property_t *property = utf8proc_get_property (c);
  return property->decomp_seqindex == UINT16_MAX && property->casefold_seqindex == UINT16_MAX &&
         !property->ignorable && !may_compose (c, property) && plain_spelling (c) == NULL;
}

static void
note_origin (Folder *folder)
{
  while (folder->origins != NULL && folder->origins->len < folder->out->len)
    g_array_append_val (folder->origins, folder->origin);
}

static inline void
put_ascii (Folder *folder, char c)
{
  GString *out = folder->out;
  c = fold_byte (c);
  if (c != ' ' || out->len == folder->start || out->str[out->len - 1] != ' ')
    g_string_append_c (out, c);
}

/* Puts back together what decomposing took apart, so that U+304B does not match U+304C. */
static bool
compose_with_last (Folder *folder, int32_t c)
{
  GString *out = folder->out;
  const char *last = g_utf8_find_prev_char (out->str + folder->start, out->str + out->len);
  if (last == NULL)
    return false;

  int32_t pair[2] = { 0, c };
  utf8proc_ssize_t length = out->str + out->len - last;
  if (utf8proc_iterate ((const uint8_t *) last, length, &pair[0]) != length ||
      utf8proc_normalize_utf32 (pair, 2, UTF8PROC_COMPOSE | UTF8PROC_STABLE) != 1)
    return false;

  g_string_truncate (out, (size_t) (last - out->str));
  g_string_append_unichar (out, (gunichar) pair[0]);
  while (folder->origins != NULL && folder->origins->len < out->len) {
    uint32_t origin = g_array_index (folder->origins, uint32_t, folder->origins->len - 1);
    g_array_append_val (folder->origins, origin);
  }
  return true;
}

static void
put_part (Folder *folder, int32_t c)
{
  const char *spelling = plain_spelling (c);
  if (c < 0x80) {
    put_ascii (folder, (char) c);
  } else if (spelling != NULL) {
    while (*spelling != '\0')
      put_ascii (folder, *spelling++);
  } else if (!is_accent (c) &&
             !(may_compose (c, utf8proc_get_property (c)) && compose_with_last (folder, c))) {
    g_string_append_unichar (folder->out, (gunichar) c);
  }
  note_origin (folder);
}

/* Folds the character that @text begins with, which is not ASCII, and returns its length. */
static size_t
put_character (Folder *folder, Text text, bool *changed)
{
  GString *out = folder->out;
  int32_t c;
  utf8proc_ssize_t length =
      utf8proc_iterate ((const uint8_t *) text.data, (utf8proc_ssize_t) text.length, &c);
  if (length < 0 || is_settled (c)) {
    length = MAX (length, 1);
    for (utf8proc_ssize_t i = 0; i < length; i++)
      g_string_append_c (out, text.data[i]);
    return (size_t) length;
  }

  size_t before = out->len;
  int32_t parts[LONGEST_EXPANSION];
  utf8proc_ssize_t count = utf8proc_decompose_char (
      c, parts, LONGEST_EXPANSION,
      UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE, NULL);
  for (utf8proc_ssize_t i = 0; i < MIN (count, LONGEST_EXPANSION); i++)
    put_part (folder, parts[i]);

  if (out->len != before + (size_t) length ||
      memcmp (out->str + before, text.data, (size_t) length) != 0)
    *changed = true;
  return (size_t) length;
}

static bool
fold (Text text, GString *out, GArray *origins)
{
  Folder folder = { .out = out, .start = out->len, .origins = origins };
  bool changed = false;
  for (size_t at = 0; at < text.length;) {
    folder.origin = (uint32_t) at;
    if ((uint8_t) text.data[at] < 0x80)
      put_ascii (&folder, text.data[at++]);
    else
      at += put_character (&folder, (Text){ text.data + at, text.length - at }, &changed);
    note_origin (&folder);
  }
  return changed;
}

bool
fold_append (Text text, GString *out)
{
  return fold (text, out, NULL);
}

char *
fold_text (Text text)
{
  GString *out = g_string_sized_new (text.length);
  fold (text, out, NULL);
  return g_string_free (out, false);
}

GString *
fold_with_origins (Text text, GArray *origins)
{
  GString *out = g_string_sized_new (text.length);
  g_array_set_size (origins, 0);
  fold (text, out, origins);
  return out;
}

void
fold_finish (Text text, GString *out)
{
  char *start = g_string_set_size (out, text.length)->str, *end = start;
  bool after_space = false;
  for (size_t i = 0; i < text.length; i++) {
    char c = fold_byte (text.data[i]);
    *end = c;
    end += !(after_space & (c == ' '));
    after_space = c == ' ';
  }
  g_string_truncate (out, (size_t) (end - start));
}

bool
fold_is_trivial (Text text)
{
  uint64_t seen = 0;
  size_t at = 0;
  for (uint64_t word; at + sizeof word <= text.length; at += sizeof word) {
    memcpy (&word, text.data + at, sizeof word);
    seen |= word;
  }
  for (; at < text.length; at++)
    seen |= (uint8_t) text.data[at];
  return (seen & 0x8080808080808080) == 0;
}
