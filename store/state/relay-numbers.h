/* The numbers by which the log names relays. They count from 1, and never change or go away. */
#pragma once

#include "store/state/state.h"

/* The number of @url, which should be normalised. A new one is on disk when this returns. */
bool relay_number_assign (State *state, const char *url, uint32_t *out, GError **error);

/* Never writes: sets @out to 0 if @url has no number. */
bool relay_number_find (State *state, const char *url, uint32_t *out, GError **error);

/* Sets @out to a new string, or to NULL if no relay has @number. */
bool relay_number_get_url (State *state, uint32_t number, char **out, GError **error);
