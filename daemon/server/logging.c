#include "daemon/server/logging.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

struct Logging {
  _Atomic LogLevel level;
  bool is_journal;
};

static const struct {
  const char *label;
  const char *priority; /* sd-daemon(3) */
} levels[] = {
  [LOG_ERROR] = { "error: ", "<3>" },
  [LOG_WARNING] = { "warning: ", "<4>" },
  [LOG_INFO] = { "", "<6>" },
  [LOG_DEBUG] = { "debug: ", "<7>" },
};

static LogLevel
level_of (GLogLevelFlags flags)
{
  if ((flags & (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL)) != 0)
    return LOG_ERROR;
  if ((flags & G_LOG_LEVEL_WARNING) != 0)
    return LOG_WARNING;
  return (flags & G_LOG_LEVEL_DEBUG) != 0 ? LOG_DEBUG : LOG_INFO;
}

static void
write_line (G_GNUC_UNUSED const char *domain, GLogLevelFlags flags, const char *message, void *data)
{
  Logging *logging = data;
  LogLevel level = level_of (flags);

  if (level > logging->level)
    return;

  /* Messages quote relays and clients, which must not forge lines or steer a terminal. */
  g_autoptr (GString) line =
      g_string_new (logging->is_journal ? levels[level].priority : "roostd: ");
  g_autofree char *valid = g_utf8_make_valid (message, -1);

  g_string_append (line, levels[level].label);
  for (const char *c = valid; *c != '\0'; c = g_utf8_next_char (c))
    g_string_append_unichar (line,
                             g_unichar_isprint (g_utf8_get_char (c)) ? g_utf8_get_char (c) : '?');
  fputs (g_string_append_c (line, '\n')->str, stderr);
}

Logging *
logging_start (void)
{
  Logging *logging = g_new (Logging, 1);

  logging->level = LOG_INFO;
  logging->is_journal = g_log_writer_is_journald (STDERR_FILENO);
  g_log_set_default_handler (write_line, logging);
  return logging;
}

void
logging_set_level (Logging *logging, LogLevel level)
{
  logging->level = level;
}
