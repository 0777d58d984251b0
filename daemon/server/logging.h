/* roostd's log: GLib's messages on stderr, a line each, with priorities for the journal. */
#pragma once

#include "daemon/config/settings.h"

typedef struct Logging Logging;

/* Once in a process. It lasts until the process ends. */
Logging *logging_start (void);

/* Any thread. */
void logging_set_level (Logging *logging, LogLevel level);
