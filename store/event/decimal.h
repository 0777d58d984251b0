/* Numbers that tags hold as text. */
#pragma once

#include "store/event/event.h"

/* Takes nothing but digits, for a number up to @max. */
static inline bool
decimal_parse (Text text, uint32_t max, uint32_t *out)
{
  uint64_t value = 0;
  for (size_t i = 0; i < text.length; i++) {
    if (!g_ascii_isdigit (text.data[i]))
      return false;
    value = value * 10 + (uint64_t) (text.data[i] - '0');
    if (value > max)
      return false;
  }
  *out = (uint32_t) value;
  return text.length > 0;
}
