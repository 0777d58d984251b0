#include "store/filter/needle.h"

#include "store/event/fold.h"

enum {
  /* So much of a needle is looked for in place. That bounds the work at each place in a haystack
   * that nearly matches everywhere. */
  PROBE_BYTES = 32,
  CASE_BIT = 0x20,
  SPACE_BITS = ' ' | '\t' | '\n' | '\v' | '\f' | '\r',
};

/* The compiler makes this SSE2 or NEON. */
typedef uint8_t Lanes __attribute__ ((vector_size (16)));
typedef uint64_t Halves __attribute__ ((vector_size (16)));

static ByteCheck
check_for (Text text, size_t place)
{
  uint8_t wanted = (uint8_t) text.data[place], ignored = wanted == ' ' ? SPACE_BITS : CASE_BIT;
  return (ByteCheck){ (uint8_t) place, ignored, wanted | ignored };
}

static Needle
needle_checking_up_to (Text folded, size_t last)
{
  /* A whole script shares the leading bytes of its characters, so check the final one. */
  size_t first = last >= 4 ? (size_t) (g_utf8_next_char (folded.data) - folded.data) - 1 : 0;
  return (Needle){ folded, check_for (folded, first), check_for (folded, (first + last) / 2),
                   check_for (folded, last) };
}

Needle
needle_make (Text folded)
{
  /* A space stands for a run of any length, so nothing after the first has a fixed place. */
  size_t last = 0;
  while (last + 1 < MIN (folded.length, PROBE_BYTES) && folded.data[last] != ' ')
    last++;
  return needle_checking_up_to (folded, last);
}

Needle
needle_make_for_finished (Text folded)
{
  return needle_checking_up_to (folded, MIN (folded.length, PROBE_BYTES) - 1);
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
  return (Lanes) ((lanes | check.ignored_bits) == check.wanted);
}

/* A byte of ones for each of the 16 places from @text on that passes the checks. */
static inline Lanes
check_places (const Needle *needle, const char *text)
{
  return lanes_passing (text, needle->first) & lanes_passing (text, needle->middle) &
         lanes_passing (text, needle->last);
}

/* The first of the 16 places from @text on at which the probe starts, or NULL. */
static inline const char *
find_among (Halves passed, const Needle *needle, const char *text, const char *end)
{
  for (size_t half = 0; half < 2; half++)
    for (uint64_t bits = passed[half] & 0x0101010101010101; bits != 0; bits &= bits - 1) {
      const char *place = text + half * 8 + __builtin_ctzll (bits) / 8;
      if (starts_with_probe (place, end, needle))
        return place;
    }
  return NULL;
}

const char *
needle_find_candidate (const Needle *needle, Text haystack)
{
  if (haystack.length < needle->text.length)
    return NULL;
  const char *at = haystack.data, *end = at + haystack.length, *stop = end - needle->last.place;

  if (stop - at < (ptrdiff_t) sizeof (Lanes)) {
    while (at < stop && !starts_with_probe (at, end, needle))
      at++;
    return at < stop ? at : NULL;
  }
  /* Two steps at a time, the last of which go back over others rather than past the end. */
  for (const char *last = stop - sizeof (Lanes); at < stop; at += 2 * sizeof (Lanes)) {
    const char *one = MIN (at, last), *other = MIN (at + sizeof (Lanes), last), *found;
    Halves first = (Halves) check_places (needle, one),
           second = (Halves) check_places (needle, other);
    Halves either = first | second;
    if (G_UNLIKELY ((either[0] | either[1]) != 0) &&
        ((found = find_among (first, needle, one, end)) != NULL ||
         (found = find_among (second, needle, other, end)) != NULL))
      return found;
  }
  return NULL;
}

bool
needle_occurs (const Needle *needle, Text haystack)
{
  if (needle_find_candidate (needle, haystack) == NULL)
    return false;
  if (needle->text.length <= PROBE_BYTES)
    return true;

  g_autoptr (GString) folded = g_string_sized_new (haystack.length);
  fold_finish (haystack, folded);
  return memmem (folded->str, folded->len, needle->text.data, needle->text.length) != NULL;
}
