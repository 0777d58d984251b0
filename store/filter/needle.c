#include "store/filter/needle.h"

#include "store/event/fold.h"

enum {
  PROBE_MAX = 32, /* bounds the work at each place in a haystack that nearly matches everywhere */
  CASE_BIT = 0x20,
};

/* The compiler makes this SSE2 or NEON. */
typedef uint8_t Lanes __attribute__ ((vector_size (16)));

static Text
longest_word (Text text)
{
  Text longest = { text.data, 0 };
  for (size_t start = 0, at = 0; at <= text.length; at++) {
    if (at < text.length && text.data[at] != ' ')
      continue;
    if (at - start > longest.length)
      longest = (Text){ text.data + start, at - start };
    start = at + 1;
  }
  return longest;
}

Needle
needle_make (Text folded)
{
  Needle needle = { .text = folded, .probe = longest_word (folded) };
  needle.probe.length = MIN (needle.probe.length, PROBE_MAX);

  /* A whole script shares the leading bytes of its characters, so check the final one. */
  if (needle.probe.length > 4)
    needle.first_check = (size_t) (g_utf8_next_char (needle.probe.data) - needle.probe.data) - 1;
  return needle;
}

static inline bool
starts_with (const char *text, Text probe)
{
  for (size_t i = 0; i < probe.length; i++) {
    char c = text[i];
    if ((c >= 'A' && c <= 'Z' ? c | CASE_BIT : c) != probe.data[i])
      return false;
  }
  return true;
}

static inline Lanes
lanes_resembling (const char *text, char wanted)
{
  Lanes lanes;
  memcpy (&lanes, text, sizeof lanes);
  return (Lanes) ((lanes | CASE_BIT) == (uint8_t) (wanted | CASE_BIT));
}

/* Tries the 16 places from @text on. */
static inline bool
starts_in_lanes (const Needle *needle, const char *text)
{
  Text probe = needle->probe;
  size_t first = needle->first_check, last = probe.length - 1;
  Lanes hits = lanes_resembling (text + first, probe.data[first]) &
               lanes_resembling (text + last, probe.data[last]);
  uint64_t halves[2];
  memcpy (halves, &hits, sizeof halves);
  if ((halves[0] | halves[1]) == 0)
    return false;

  for (size_t half = 0; half < 2; half++)
    for (uint64_t bits = halves[half] & 0x0101010101010101; bits != 0; bits &= bits - 1)
      if (starts_with (text + half * 8 + __builtin_ctzll (bits) / 8, probe))
        return true;
  return false;
}

static bool
probe_occurs (const Needle *needle, Text haystack)
{
  if (haystack.length < needle->probe.length)
    return false;
  size_t places = haystack.length - needle->probe.length + 1;

  if (places < sizeof (Lanes)) {
    for (size_t at = 0; at < places; at++)
      if (starts_with (haystack.data + at, needle->probe))
        return true;
    return false;
  }
  for (size_t at = 0; at + sizeof (Lanes) < places; at += sizeof (Lanes))
    if (starts_in_lanes (needle, haystack.data + at))
      return true;
  return starts_in_lanes (needle, haystack.data + places - sizeof (Lanes));
}

bool
needle_occurs (const Needle *needle, Text haystack)
{
  if (!probe_occurs (needle, haystack))
    return false;
  if (needle->probe.length == needle->text.length)
    return true;

  g_autoptr (GString) folded = g_string_sized_new (haystack.length);
  fold_finish (haystack, folded);
  return memmem (folded->str, folded->len, needle->text.data, needle->text.length) != NULL;
}
