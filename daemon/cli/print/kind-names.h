/* The names of the kinds that Roost knows, in the plural. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* "" for a kind without a name. */
const char *kind_name (long long kind);

/* Takes a number, or a name in any case, in the singular too, with a space or - between words. */
bool kind_name_parse (const char *text, uint16_t *out);
