/* Spreading a loop over the cores. */
#pragma once

#include <stddef.h>

/* Calls @func once for each index below @count, on as many threads as there are cores, and waits.
 */
void all_cores_for (size_t count, void (*func) (size_t index, void *data), void *data);
