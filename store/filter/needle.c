#include "store/filter/needle.h"

#include "store/event/fold.h"

enum {
  /* So much of a needle is looked for in place. That bounds the work at each place in a haystack
   * that nearly matches everywhere. */
  PROBE_BYTES = 32,
  CASE_BIT = 0x20,
};

/* The compiler makes this SSE2 or NEON. */
typedef uint8_t Lanes __attribute__ ((vector_size (16)));

static ByteCheck
check_for (Text text, size_t place)
{
  uint8_t wanted = (uint8_t) text.data[place];
  return wanted == ' ' ? (ByteCheck){ (uint8_t) place, 0, '\t', ' ' - '\t' }
                       : (ByteCheck){ (uint8_t) place, CASE_BIT, wanted | CASE_BIT, 0 };
}

Needle
needle_make (Text folded)
{
  /* A space stands for a run of any length, so nothing after the first has a fixed place. */
  size_t last = 0;
  while (last + 1 < MIN (folded.length, PROBE_BYTES) && folded.data[last] != ' ')
    last++;

  /* A whole script shares the leading bytes of its characters, so check the final one. */
  size_t first = last >= 4 ? (size_t) (g_utf8_next_char (folded.data) - folded.data) - 1 : 0;
  return (Needle){ folded, check_for (folded, first), check_for (folded, last) };
}

static inline bool
starts_with_probe (const char *at, const char *end, const Needle *needle)
{
  for (size_t i = 0; i < MIN (needle->text.length, PROBE_BYTES); i++) {
    if (at == end || fold_byte (*at++) != needle->text.data[i])
      return false;
    while (needle->text.data[i] == ' ' && at != end && fold_byte (*at) == ' ')
      at++;
  }
  return true;
}

static inline Lanes
lanes_passing (const char *text, ByteCheck check)
{
  Lanes lanes;
  memcpy (&lanes, text + check.place, sizeof lanes);
  return (Lanes) ((Lanes) ((lanes | check.ignored_bits) - check.lowest) <= check.span);
}

/* Tries the 16 places from @text on. */
static inline bool
starts_in_lanes (const Needle *needle, const char *text, const char *end)
{
  Lanes hits = lanes_passing (text, needle->first) & lanes_passing (text, needle->last);
  uint64_t halves[2];
  memcpy (halves, &hits, sizeof halves);
  if (G_LIKELY ((halves[0] | halves[1]) == 0))
    return false;

  for (size_t half = 0; half < 2; half++)
    for (uint64_t bits = halves[half] & 0x0101010101010101; bits != 0; bits &= bits - 1)
      if (starts_with_probe (text + half * 8 + __builtin_ctzll (bits) / 8, end, needle))
        return true;
  return false;
}

static bool
probe_occurs (const Needle *needle, Text haystack)
{
  if (haystack.length < needle->text.length)
    return false;
  const char *end = haystack.data + haystack.length;
  size_t places = haystack.length - needle->last.place;

  if (places < sizeof (Lanes)) {
    for (size_t at = 0; at < places; at++)
      if (starts_with_probe (haystack.data + at, end, needle))
        return true;
    return false;
  }
  for (size_t at = 0;; at += sizeof (Lanes)) {
    if (starts_in_lanes (needle, haystack.data + MIN (at, places - sizeof (Lanes)), end))
      return true;
    if (at + sizeof (Lanes) >= places)
      return false;
  }
}

bool
needle_occurs (const Needle *needle, Text haystack)
{
  if (!probe_occurs (needle, haystack))
    return false;
  if (needle->text.length <= PROBE_BYTES)
    return true;

  g_autoptr (GString) folded = g_string_sized_new (haystack.length);
  fold_finish (haystack, folded);
  return memmem (folded->str, folded->len, needle->text.data, needle->text.length) != NULL;
}
