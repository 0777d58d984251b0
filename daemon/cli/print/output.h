/* Standard output or standard error: buffered, and safe for a terminal.
 *
 * Nothing is written before output_flush(), which blocks for as long as the reader likes. So let go
 * of any snapshot first. */
#pragma once

#include "store/event/json-string.h"

typedef enum {
  STYLE_PLAIN,
  STYLE_STRONG,
  STYLE_FAINT,
  STYLE_LINK,
  STYLE_GOOD,
  STYLE_BAD,
  STYLE_MATCH,
} Style;

typedef struct {
  int fd;
  bool is_terminal;
  bool has_colour;
  unsigned width;  /* of a terminal; otherwise 0 */
  GString *buffer; /* may be appended to directly, with nothing but the program's own text */
  bool is_json;    /* set this to append JSON Lines to the buffer, whatever their strings hold */
  bool is_closed;  /* nobody reads any more, which is no error but a reason to stop */
} Output;

Output *output_new (int fd);
void output_free (Output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Output, output_free)

/* These two take any text, and keep it to one line (safe-text.h). */
void output_text (Output *output, Style style, Text text);
void output_printf (Output *output, Style style, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* output_printf() in plain style, and then the end of the line. */
void output_line (Output *output, const char *format, ...) G_GNUC_PRINTF (2, 3);
void output_end_line (Output *output);

/* A line of a table with two columns. */
void output_field (Output *output, const char *label, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* @value on a line of its own. */
void output_json (Output *output, const json_t *value);

/* Whether enough is gathered to be worth a write. */
static inline bool
output_is_full (const Output *output)
{
  return output->buffer->len >= 60 << 10;
}

bool output_flush (Output *output, GError **error);
