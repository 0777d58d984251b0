#include "daemon/cli/print/flow.h"

enum {
  MIN_COLUMNS = 20,
  MAX_COLUMNS = 100,
};

static size_t
count_columns (const Flow *flow)
{
  if (flow->output->width == 0)
    return SIZE_MAX;
  long columns = (long) flow->output->width - g_utf8_strlen (flow->indent, -1);
  return CLAMP (columns, MIN_COLUMNS, MAX_COLUMNS);
}

static bool
is_space (char byte)
{
  return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

/* The word with which @text begins, or as much of it as fits in @columns. */
static Text
first_word (Text text, size_t columns, size_t *width)
{
  size_t length = 0;
  for (*width = 0; length < text.length && !is_space (text.data[length]);) {
    gunichar character = g_utf8_get_char (text.data + length);
    size_t cells = g_unichar_iszerowidth (character) ? 0 : g_unichar_iswide (character) ? 2 : 1;
    if (*width + cells > columns)
      break;
    *width += cells;
    length = g_utf8_next_char (text.data + length) - text.data;
  }
  return (Text){ text.data, MIN (length, text.length) };
}

static void
begin_line (Flow *flow)
{
  if (!flow->in_line)
    output_text (flow->output, STYLE_FAINT, text_of (flow->indent));
  flow->in_line = true;
}

static size_t
put_word (Flow *flow, Style style, Text text, size_t columns)
{
  size_t width;
  Text word = first_word (text, style == STYLE_LINK ? SIZE_MAX : columns, &width);
  if (flow->column + flow->spaces + width > columns)
    flow_end_line (flow);

  begin_line (flow);
  flow->column += flow->spaces + width;
  for (; flow->spaces > 0; flow->spaces--)
    g_string_append_c (flow->output->buffer, ' ');
  output_text (flow->output, style, word);
  return word.length;
}

void
flow_text (Flow *flow, Style style, Text text)
{
  size_t columns = count_columns (flow);
  for (size_t at = 0; at < text.length;) {
    char byte = text.data[at];
    if (!is_space (byte)) {
      at += put_word (flow, style, (Text){ text.data + at, text.length - at }, columns);
      continue;
    }
    at++;
    flow->spaces += byte != '\r';
    if (byte == '\n') {
      begin_line (flow);
      flow_end_line (flow);
    }
  }
}

void
flow_printf (Flow *flow, Style style, const char *format, ...)
{
  va_list values;
  va_start (values, format);
  g_autofree char *text = g_strdup_vprintf (format, values);
  va_end (values);
  flow_text (flow, style, text_of (text));
}

void
flow_end_line (Flow *flow)
{
  if (flow->in_line)
    output_end_line (flow->output);
  *flow = (Flow){ .output = flow->output, .indent = flow->indent };
}
