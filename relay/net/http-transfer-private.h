/* The blocking part of an HTTP request, and all that touches libcurl. */
#pragma once

#include "relay/net/policy.h"

typedef struct {
  Policy *policy;
  Url *url;
  NamedBy named_by;
  char *accept;
  size_t max_bytes;
  bool follow_redirects;
  unsigned patience_ms;
  GCancellable *cancellable; /* noticed within a second */
} HttpTransfer;

/* The body of a 200 answer. Every redirect passes the policy afresh. */
GBytes *http_transfer_run (const HttpTransfer *transfer, GError **error);
