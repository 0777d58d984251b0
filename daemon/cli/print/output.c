#include "daemon/cli/print/output.h"

#include <errno.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "daemon/cli/print/safe-text.h"

static const char *const style_codes[] = {
  [STYLE_STRONG] = "\033[1m", [STYLE_FAINT] = "\033[2m", [STYLE_LINK] = "\033[36m",
  [STYLE_GOOD] = "\033[32m",  [STYLE_BAD] = "\033[31m",  [STYLE_MATCH] = "\033[1;33m",
};

static const char style_reset[] = "\033[m";

Output *
output_new (int fd)
{
  Output *output = g_new (Output, 1);
  *output = (Output){ .fd = fd, .is_terminal = isatty (fd), .buffer = g_string_new (NULL) };
  if (output->is_terminal) {
    const char *no_colour = g_getenv ("NO_COLOR");
    output->has_colour =
        (no_colour == NULL || *no_colour == '\0') && g_strcmp0 (g_getenv ("TERM"), "dumb") != 0;
    struct winsize size;
    output->width = ioctl (fd, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
  }
  return output;
}

void
output_free (Output *output)
{
  if (output == NULL)
    return;
  g_string_free (output->buffer, true);
  g_free (output);
}

void
output_text (Output *output, Style style, Text text)
{
  bool styled = output->has_colour && style != STYLE_PLAIN && text.length > 0;
  if (styled)
    g_string_append (output->buffer, style_codes[style]);
  safe_text_append (text, output->buffer);
  if (styled)
    g_string_append (output->buffer, style_reset);
}

G_GNUC_PRINTF (3, 0)
static void
output_vprintf (Output *output, Style style, const char *format, va_list values)
{
  g_autofree char *text = g_strdup_vprintf (format, values);
  output_text (output, style, text_of (text));
}

void
output_printf (Output *output, Style style, const char *format, ...)
{
  va_list values;
  va_start (values, format);
  output_vprintf (output, style, format, values);
  va_end (values);
}

void
output_line (Output *output, const char *format, ...)
{
  va_list values;
  va_start (values, format);
  output_vprintf (output, STYLE_PLAIN, format, values);
  va_end (values);
  output_end_line (output);
}

void
output_end_line (Output *output)
{
  g_string_append_c (output->buffer, '\n');
}

void
output_field (Output *output, const char *label, const char *format, ...)
{
  output_printf (output, STYLE_FAINT, "  %-13s ", label);
  va_list values;
  va_start (values, format);
  output_vprintf (output, STYLE_PLAIN, format, values);
  va_end (values);
  output_end_line (output);
}

void
output_json (Output *output, const json_t *value)
{
  output->is_json = true;
  g_autofree char *text = json_write (value);
  g_string_append (output->buffer, text != NULL ? text : "null");
  output_end_line (output);
}

static bool
write_all (Output *output, const GString *text, GError **error)
{
  for (size_t done = 0; done < text->len && !output->is_closed;) {
    ssize_t written = write (output->fd, text->str + done, text->len - done);
    if (written >= 0)
      done += written;
    else if (errno == EPIPE)
      output->is_closed = true;
    else if (errno == EAGAIN)
      poll (&(struct pollfd){ .fd = output->fd, .events = POLLOUT }, 1, -1);
    else if (errno != EINTR)
      return roost_fail_errno (error, errno, "cannot write the output");
  }
  return true;
}

bool
output_flush (Output *output, GError **error)
{
  g_autoptr (GString) escaped = NULL;
  if (output->is_json && output->is_terminal) {
    escaped = g_string_sized_new (output->buffer->len);
    safe_text_append_json ((Text){ output->buffer->str, output->buffer->len }, escaped);
  }
  bool written = write_all (output, escaped != NULL ? escaped : output->buffer, error);
  g_string_truncate (output->buffer, 0);
  return written;
}
