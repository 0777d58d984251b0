/* The machine-readable prefixes of OK, CLOSED and NEG-ERR (NIP-01, 42 and 77). */
#pragma once

#include "store/error.h"

typedef enum {
  REASON_NONE, /* no prefix, or one that we do not know */
  REASON_AUTH_REQUIRED,
  REASON_BLOCKED,
  REASON_CLOSED,
  REASON_DUPLICATE,
  REASON_ERROR,
  REASON_INVALID,
  REASON_MUTE,
  REASON_POW,
  REASON_RATE_LIMITED,
  REASON_RESTRICTED,
  REASON_UNSUPPORTED,
} Reason;

/* Looks past the "ERROR: " that strfry puts first. */
Reason reason_from_text (const char *text);

/* How an error of ours is announced. */
Reason reason_from_error (const GError *error);

/* Without the colon; empty for REASON_NONE. */
const char *reason_prefix (Reason reason);
