#include "relay/wire/reason.h"

#include <string.h>

static const char *const prefixes[] = {
  [REASON_NONE] = "",
  [REASON_AUTH_REQUIRED] = "auth-required",
  [REASON_BLOCKED] = "blocked",
  [REASON_CLOSED] = "closed",
  [REASON_DUPLICATE] = "duplicate",
  [REASON_ERROR] = "error",
  [REASON_INVALID] = "invalid",
  [REASON_MUTE] = "mute",
  [REASON_POW] = "pow",
  [REASON_RATE_LIMITED] = "rate-limited",
  [REASON_RESTRICTED] = "restricted",
  [REASON_UNSUPPORTED] = "unsupported",
};

Reason
reason_from_text (const char *text)
{
  static const char strfry_lead[] = "ERROR: ";
  Reason otherwise = REASON_NONE;
  if (g_str_has_prefix (text, strfry_lead)) {
    text += strlen (strfry_lead);
    otherwise = REASON_ERROR;
  }

  for (Reason reason = REASON_NONE + 1; reason < G_N_ELEMENTS (prefixes); reason++)
    if (g_str_has_prefix (text, prefixes[reason]) && text[strlen (prefixes[reason])] == ':')
      return reason;
  return otherwise;
}

Reason
reason_from_error (const GError *error)
{
  if (error->domain != ROOST_ERROR)
    return REASON_ERROR;

  switch (error->code) {
  case ROOST_ERROR_INVALID:
  case ROOST_ERROR_LIMIT:
    return REASON_INVALID;
  case ROOST_ERROR_UNSUPPORTED:
    return REASON_UNSUPPORTED;
  case ROOST_ERROR_DENIED:
    return REASON_BLOCKED;
  default:
    return REASON_ERROR;
  }
}

const char *
reason_prefix (Reason reason)
{
  return prefixes[reason];
}
