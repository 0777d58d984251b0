/* The results of `status` (docs/socket.md) and `why` (docs/sync.md), laid out for people. */
#pragma once

#include "daemon/cli/print/output.h"

void status_print (Output *output, const json_t *status, int64_t now);
void status_print_why (Output *output, const json_t *why);
