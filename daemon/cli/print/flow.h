/* Running text, indented, and on a terminal wrapped between words. Since every line is indented,
 * no text can pose as the heading of another note. */
#pragma once

#include "daemon/cli/print/output.h"

/* Begins as `{ output, indent }`. */
typedef struct {
  Output *output;
  const char *indent;
  size_t column; /* past the indent */
  size_t spaces; /* that are due before the next word */
  bool in_line;
} Flow;

/* @text is UTF-8. A link is never broken, so that it can be clicked and copied. */
void flow_text (Flow *flow, Style style, Text text);
void flow_printf (Flow *flow, Style style, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* Ends the line, if one is begun. */
void flow_end_line (Flow *flow);
