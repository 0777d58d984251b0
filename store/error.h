/* The one error domain of Roost.
 *
 * Throughout the project a function that takes a GError ** returns false or NULL exactly when it
 * sets the error. Messages are for users: they name the cause, start in lower case and carry no
 * NIP-01 prefix. What is merely an outcome, such as a duplicate, is never an error. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define ROOST_ERROR (roost_error_quark ())

typedef enum {
  ROOST_ERROR_INVALID,     /* input that breaks its format */
  ROOST_ERROR_LIMIT,       /* input past a stated limit */
  ROOST_ERROR_UNSUPPORTED, /* well-formed, but not something we do; a newer stored format too */
  ROOST_ERROR_NOT_FOUND,
  ROOST_ERROR_DENIED, /* refused by a policy */
  ROOST_ERROR_BUSY,   /* another writer holds the store */
  ROOST_ERROR_NO_SPACE,
  ROOST_ERROR_IO,
  ROOST_ERROR_BAD_INDEX, /* the indexes are missing or unreadable; the log can rebuild them */
  ROOST_ERROR_CORRUPT,   /* bytes that were on disk have changed */
} RoostError;

GQuark roost_error_quark (void);

/* Whether @error is one that rebuilding the store mends. */
bool roost_error_is_damage (const GError *error);

void roost_set_error (GError **error, RoostError code, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* For a failed system call: ": " and the text of @errnum follow the message. */
void roost_set_errno (GError **error, int errnum, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* The same, as expressions that are false: `return roost_fail (error, ...)`. They are macros so
 * that the compiler and the analyser see which way the caller goes. */
#define roost_fail(...) (roost_set_error (__VA_ARGS__), false)
#define roost_fail_errno(...) (roost_set_errno (__VA_ARGS__), false)
