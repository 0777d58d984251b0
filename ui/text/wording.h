/* Times, numbers and errors in the user's language. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* "now", "5m", "3h", "2d", and after a week the date. */
char *wording_age (int64_t time, int64_t now);

char *wording_date (int64_t time);
char *wording_date_and_time (int64_t time);

/* "999", "1.2K", "34K", "5.6M". */
char *wording_count (uint64_t count);

/* The message of @error as a sentence of its own. */
char *wording_error (const GError *error);

/* A NIP-05 address as it is shown: "_@host" is "host". Borrows from @address. */
const char *wording_nip05 (const char *address);
