/* Writing straight into a GString, for serializers where a call for each piece would cost more than
 * the piece. The string is not NUL-terminated until append_finish(). */
#pragma once

#include "store/event/bytes32.h"

#include <glib.h>

/* Where the next byte goes, with room for @count of them and a NUL. */
static inline char *
append_reserve (GString *out, size_t count)
{
  if (G_UNLIKELY (out->allocated_len - out->len <= count)) {
    size_t length = out->len;
    g_string_set_size (out, length + count);
    out->len = length;
  }
  return out->str + out->len;
}

static inline void
append_bytes (GString *out, const char *data, size_t count)
{
  memcpy (append_reserve (out, count), data, count);
  out->len += count;
}

#define append_literal(out, literal) append_bytes (out, "" literal, sizeof (literal) - 1)

static inline void
append_hex (GString *out, const Bytes32 *value)
{
  bytes32_write_hex (value, append_reserve (out, 2 * sizeof *value));
  out->len += 2 * sizeof *value;
}

static inline void
append_finish (GString *out)
{
  out->str[out->len] = '\0';
}
